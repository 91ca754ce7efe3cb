"""The values that an expression can have, as far as the source alone tells."""

from __future__ import annotations

import ast
from itertools import islice, product
from typing import Any, NamedTuple

from ..ambient import UNKNOWN
from .scopes import Binding, Project

_MOST_VALUES = 500
_MAX_DEPTH = 40
_TEXT_METHODS = ("upper", "lower", "strip", "replace", "format", "removeprefix", "removesuffix", "encode")
_COPIES = ("tuple", "list", "set", "frozenset", "sorted", "reversed", "dict", "str")


class Imported(NamedTuple):
    """A dotted name that was imported: a module, or something from outside the scan."""

    dotted: str
    importer: ast.AST


class Evaluator:
    """Values are scalars, displays and definitions (as their nodes), lists of nodes, Imported or UNKNOWN.

    `arguments` holds the expression that one call passes for each parameter. A parameter without one is
    unknown, and is added to `wanted`. With `only_environment`, an import is followed into its module only
    if its name could be one for `os.environ`, which spares most files from being parsed.
    """

    def __init__(
        self,
        project: Project,
        arguments: dict[ast.AST, ast.AST] | None = None,
        *,
        only_environment: bool = False,
    ) -> None:
        self.project, self.arguments, self.only_environment = project, arguments or {}, only_environment
        self.wanted: list[ast.AST] = []
        self._open: list[ast.AST] = []
        self._steps = 0

    def values(self, node: ast.AST) -> list[Any]:
        self._steps += 1
        if node in self._open or len(self._open) > _MAX_DEPTH or self._steps > 20_000:
            return [UNKNOWN]
        self._open.append(node)
        found = self._values(node) or [UNKNOWN]
        self._open.pop()
        return found if len(found) <= _MOST_VALUES else [UNKNOWN]

    def _values(self, node: ast.AST) -> list[Any]:
        if isinstance(node, ast.Constant):
            return [node.value]
        if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
            return [list(node.elts)]
        if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            return [[node.elt]]
        if isinstance(node, ast.Dict):
            return [node]
        if isinstance(node, ast.Name):
            if node.id in ("self", "cls"):
                return [each for each in self.project.ancestors(node) if isinstance(each, ast.ClassDef)][:1]
            return self._bound(self.project.lookup(node))
        if isinstance(node, ast.Attribute):
            return [each for owner in self.values(node.value) for each in self._member(owner, node.attr)]
        if isinstance(node, (ast.IfExp, ast.BoolOp)):
            options = node.values if isinstance(node, ast.BoolOp) else [node.body, node.orelse]
            return [each for option in options for each in self.values(option)]
        if isinstance(node, ast.NamedExpr) or (isinstance(node, ast.FormattedValue) and not node.format_spec):
            return self.values(node.value)
        if isinstance(node, ast.JoinedStr):
            return self._combined(node.values, lambda *parts: "".join(map(str, parts)))
        if isinstance(node, ast.BinOp):
            return self._operation(node)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return self._combined([node.operand], lambda number: -number)
        if isinstance(node, ast.Subscript):
            return [each for holder in self.values(node.value) for each in self._picked(holder, node.slice)]
        return self._call(node) if isinstance(node, ast.Call) else []

    def _bound(self, bindings: list[Binding]) -> list[Any]:
        found: list[Any] = []
        for how, node, path, dotted, _ in bindings:
            if how == "parameter":
                if node not in self.arguments:
                    self.wanted.append(node)
                values = self.values(self.arguments[node]) if node in self.arguments else [UNKNOWN]
            elif how == "import":
                values = self._imported(dotted, node)
            elif how == "item":
                values = [each for holder in self.values(node) for each in self._items(holder)]
            else:
                values = self.values(node) if how == "value" else [node if how == "definition" else UNKNOWN]
            for index in path:
                values = [each for holder in values for each in self._picked(holder, ast.Constant(index))]
            found += values
        return found

    def _imported(self, dotted: str, importer: ast.AST) -> list[Any]:
        if self.only_environment and "env" not in dotted.rpartition(".")[2].lower():
            return [Imported(dotted, importer)]
        stem, dot, name = dotted.rpartition(".")
        module = self.project.module(stem if stem.strip(".") else stem + dot, importer) if dot else None
        bindings = self.project.members(module, name) if module else []
        if not bindings or importer in self._open or self.project.module(dotted, importer):
            return [Imported(dotted, importer)]
        self._open.append(importer)
        found = self._bound(bindings)
        self._open.pop()
        return found

    def _member(self, owner: Any, name: str) -> list[Any]:
        if isinstance(owner, Imported):
            return self._imported(f"{owner.dotted}.{name}", owner.importer)
        if isinstance(owner, ast.ClassDef):
            if own := self._bound(self.project.members(owner, name)):
                return own
            bases = [b for base in owner.bases for b in self.values(base) if isinstance(b, ast.ClassDef)]
            return [
                each for base in bases if base.lineno != owner.lineno for each in self._member(base, name)
            ] or [UNKNOWN]
        return [owner] if isinstance(owner, str) and name == "value" else [UNKNOWN]  # an enum's member

    def _items(self, holder: Any) -> list[Any]:
        if isinstance(holder, ast.Dict):
            holder = [key or ast.Starred(holder.values[index]) for index, key in enumerate(holder.keys)]
        if isinstance(holder, ast.ClassDef):  # an enum
            holder = [each.value for each in holder.body if isinstance(each, ast.Assign)]
        if not isinstance(holder, list):
            return [UNKNOWN]
        found: list[Any] = []
        for node in holder:
            spread = isinstance(node, ast.Starred)
            found += (
                [e for inner in self.values(node.value) for e in self._items(inner)]
                if spread and node not in self._open
                else self.values(node)
            )
        return found

    def _picked(self, holder: Any, index: ast.AST) -> list[Any]:
        """With an index that is not a literal, any member."""
        key = index.value if isinstance(index, ast.Constant) else UNKNOWN
        if isinstance(holder, ast.Dict):
            named = [holder.values[i] for i, k in enumerate(holder.keys) if getattr(k, "value", None) == key]
            return self._items(named or holder.values)
        if isinstance(holder, list) and isinstance(key, int) and key < len(holder):
            return self.values(holder[key])
        return [holder] if isinstance(index, ast.Slice) and isinstance(holder, list) else self._items(holder)

    def _operation(self, node: ast.BinOp) -> list[Any]:
        if isinstance(node.op, ast.Mod):
            filling = node.right.elts if isinstance(node.right, ast.Tuple) else [node.right]
            return self._combined([node.left, *filling], lambda text, *parts: text % parts)
        if isinstance(node.op, ast.Mult):
            return self._combined([node.left, node.right], lambda a, b: (a + 0) * (b + 0))
        if not isinstance(node.op, (ast.Add, ast.BitOr)):
            return []
        if all(isinstance(each, (list, ast.Dict)) for each in self.values(node.left)):
            return [[ast.Starred(node.left), ast.Starred(node.right)]]
        return (
            self._combined([node.left, node.right], lambda a, b: a + b)
            if isinstance(node.op, ast.Add)
            else []
        )

    def _call(self, node: ast.Call) -> list[Any]:
        called = node.func
        if isinstance(called, ast.Name):
            return self.values(node.args[0]) if called.id in _COPIES and len(node.args) == 1 else []
        if not isinstance(called, ast.Attribute):
            return []
        if called.attr in _TEXT_METHODS and not node.keywords:
            method = str if called.attr == "encode" else getattr(str, called.attr)
            return self._combined([called.value, *(() if method is str else node.args)], method)
        if called.attr not in ("keys", "values", "items", "copy", "get"):
            return []
        found: list[Any] = []
        for holder in self.values(called.value):
            if called.attr in ("keys", "copy"):
                found.append(holder)
            elif not isinstance(holder, ast.Dict) or None in holder.keys:
                found.append(UNKNOWN)
            elif called.attr == "get":
                found += self._picked(holder, node.args[0]) if node.args else []
            else:
                pairs = [ast.Tuple([key, holder.values[i]]) for i, key in enumerate(holder.keys) if key]
                found.append(pairs if called.attr == "items" else holder.values)
        return found

    def _combined(self, nodes: list[ast.expr], combine: Any) -> list[Any]:
        found = []
        for parts in islice(product(*map(self.values, nodes)), _MOST_VALUES + 1):
            try:
                found.append(
                    combine(*parts) if all(isinstance(p, (str, int, float)) for p in parts) else UNKNOWN
                )
            except (TypeError, ValueError, LookupError, AttributeError):
                found.append(UNKNOWN)
        return found
