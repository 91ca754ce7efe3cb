"""What each name in the scanned source is bound to, across its modules."""

from __future__ import annotations

import ast
from typing import NamedTuple

from .files import File

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Binding(NamedTuple):
    how: str
    """`value`, `item` (of a loop), `parameter`, `definition`, `import` or `unknown`."""
    node: ast.AST
    path: tuple[int, ...] = ()
    """The position within an unpacked target."""
    dotted: str = ""
    """What an import names, with a leading dot for each level."""
    loop: ast.AST | None = None


class Project:
    """The scanned files. A file is indexed when it is first opened."""

    def __init__(self, files: list[File]) -> None:
        self.files = files
        self.parent: dict[ast.AST, ast.AST] = {}
        self._packages = {file.parts for file in files if file.parts == file.folder}
        self._by_last_part: dict[tuple[str, ...], list[File]] = {}
        for file in files:
            self._by_last_part.setdefault(file.parts[-1:], []).append(file)
        self._file: dict[ast.AST, File] = {}
        self._nodes: dict[File, list[ast.AST]] = {}
        self._names: dict[ast.AST, dict[str, list[Binding]]] = {}

    def nodes(self, file: File) -> list[ast.AST]:
        if file not in self._nodes:
            nodes = self._nodes[file] = [file.tree]
            self._file[file.tree] = file
            for node in nodes:
                for child in ast.iter_child_nodes(node):
                    self.parent[child] = node
                    nodes.append(child)
                self._bind(node)
        return self._nodes[file]

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        found = []
        while node in self.parent:
            node = self.parent[node]
            found.append(node)
        return found

    def file_of(self, node: ast.AST) -> File:
        return self._file[[node, *self.ancestors(node)][-1]]

    def members(self, scope: ast.AST, name: str) -> list[Binding]:
        """What a module or a class binds to a name."""
        names = self._names.get(scope, {})
        starred = [each._replace(dotted=each.dotted[:-1] + name) for each in names.get("*", ())]
        return names.get(name) or starred

    def lookup(self, use: ast.Name) -> list[Binding]:
        ancestors = self.ancestors(use)
        in_function = False
        for scope in ancestors:
            if not (in_function and isinstance(scope, ast.ClassDef)) and (
                found := self.members(scope, use.id)
            ):
                # Within a loop, its variable is its own, whatever else the name is used for.
                return [each for each in found if each.loop in ancestors][-1:] or found
            in_function = in_function or isinstance(scope, FUNCTIONS)
        return []

    def module(self, dotted: str, importer: ast.AST) -> ast.Module | None:
        """The scanned module that an import names. Of several, the nearest."""
        name, folder = dotted.lstrip("."), self.file_of(importer).folder
        parts, level = tuple(filter(None, name.split("."))), len(dotted) - len(name)
        wanted = folder[: len(folder) - level + 1] + parts if level else parts
        found = [
            file
            for file in self._by_last_part.get(wanted[-1:], ())
            if file.parts[-len(wanted) :] == wanted and file.parts[: -len(wanted)] not in self._packages
        ]
        if not found:
            return None
        nearest = max(found, key=lambda file: file.folder == folder)
        self.nodes(nearest)
        return nearest.tree

    def _bind(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign):
            for target in node.targets:
                self._bind_target(target, node, Binding("value", node.value))
        elif isinstance(node, (ast.AnnAssign, ast.NamedExpr)) and node.value:
            self._bind_target(node.target, node, Binding("value", node.value))
        elif isinstance(node, (ast.For, ast.AsyncFor, ast.comprehension)):
            loop = self.parent[node] if isinstance(node, ast.comprehension) else node
            self._bind_target(node.target, node, Binding("item", node.iter, loop=loop))
        elif isinstance(node, ast.AugAssign):
            self._bind_target(node.target, node, Binding("unknown", node))
        elif isinstance(node, ast.withitem) and node.optional_vars:
            self._bind_target(node.optional_vars, node, Binding("unknown", node))
        elif isinstance(node, ast.arg):
            self._add(self._scope(node), node.arg, Binding("parameter", node))
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            self._add(self._scope(node), node.name, Binding("definition", node))
        elif isinstance(node, ast.Import):
            for alias in node.names:
                dotted = alias.name if alias.asname else alias.name.partition(".")[0]
                self._add(self._scope(node), alias.asname or dotted, Binding("import", node, dotted=dotted))
        elif isinstance(node, ast.ImportFrom):
            stem = "." * node.level + (f"{node.module}." if node.module else "")
            for alias in node.names:
                binding = Binding("import", node, dotted=stem + alias.name)
                self._add(self._scope(node), alias.asname or alias.name, binding)

    def _bind_target(self, target: ast.AST, statement: ast.AST, binding: Binding) -> None:
        if isinstance(target, ast.Name):
            self._add(self._scope(statement), target.id, binding)
        elif isinstance(target, (ast.Tuple, ast.List)):
            for index, member in enumerate(target.elts):
                self._bind_target(member, statement, binding._replace(path=(*binding.path, index)))
        elif isinstance(target, ast.Starred):
            self._bind_target(target.value, statement, Binding("unknown", target))
        elif isinstance(target, ast.Attribute) and getattr(target.value, "id", "") in ("self", "cls"):
            for owner in [each for each in self.ancestors(statement) if isinstance(each, ast.ClassDef)][:1]:
                self._add(owner, target.attr, binding)

    def _scope(self, node: ast.AST) -> ast.AST:
        kinds = (
            ast.Module,
            ast.ClassDef,
            *FUNCTIONS,
            *(() if isinstance(node, ast.NamedExpr) else _COMPREHENSIONS),
        )
        return next(each for each in self.ancestors(node) if isinstance(each, kinds))

    def _add(self, scope: ast.AST, name: str, binding: Binding) -> None:
        self._names.setdefault(scope, {}).setdefault(name, []).append(binding)
