"""The places that read the environment, and the names that each can read."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..ambient import UNKNOWN
from .calls import calls_to, defaults_of
from .constants import Evaluator, Imported
from .scopes import Project
from .usage import Usage

_MENTION = re.compile(rb"environ|getenv|expandvars")
_EXPANDED = re.compile(r"\$\{?([A-Za-z_]\w*)")
_MAPPINGS = ("os.environ", "os.environb")
_GETTERS = (
    "os.getenv",
    "os.getenvb",
    *(f"{m}.{verb}" for m in _MAPPINGS for verb in ("get", "pop", "setdefault")),
)
_MOST_WRAPPERS = 3


class Site(NamedTuple):
    node: ast.expr
    key: ast.expr
    default: ast.expr | None = None
    shown: ast.expr | None = None
    """What stands in the source, where `key` does not."""


def find_reads(project: Project) -> tuple[list[dict[str, Any]], list[dict[str, str]]]:
    """The reads whose names are known, and the keys that cannot be."""
    reads: list[dict[str, Any]] = []
    dynamic: list[dict[str, str]] = []
    places: dict[ast.AST, list[dict[str, Any]]] = {}
    for file in project.files:
        for node in project.nodes(file) if _MENTION.search(file.source) else ():
            dynamic += [{"file": file.shown, "key": key} for key in _searched_prefixes(node, project)]
            if (site := _site(node, project) or _indirect_site(node, project)) is None:
                continue
            for name, chain, evaluator in _names(site.key, project, {}, [site.node]):
                place = project.file_of(chain[-1])
                if name is UNKNOWN:
                    dynamic.append({"file": file.shown, "key": ast.unparse(site.shown or site.key)})
                else:
                    facts = Usage(project, evaluator).facts(name, chain, site.default)
                    reads.append({"name": name, "file": place.shown, "path": place.path, **facts})
                    places.setdefault(chain[-1], []).append(reads[-1])
    _link_alternatives(places, project)
    return reads, dynamic


def _site(node: ast.AST, project: Project) -> Site | None:
    if isinstance(node, ast.Call) and (node.args or node.keywords):
        verb = getattr(node.func, "attr", "")
        if verb and verb not in ("get", "pop", "setdefault", "getenv", "getenvb"):
            return None
        if verb == "pop" and isinstance(project.parent[node], ast.Expr):  # only removes it
            return None
        given: dict[Any, ast.expr] = {each.arg: each.value for each in node.keywords}
        given.update(enumerate(node.args))
        key = given.get(0) or given.get("key")
        if key and _is(node.func, _GETTERS, project):
            return Site(node, key, given.get(1) or given.get("default"))
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        if _is(node.value, _MAPPINGS, project):
            return Site(node, node.slice)
    elif isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.In, ast.NotIn)):
        return Site(node, node.left) if _is(node.comparators[0], _MAPPINGS, project) else None
    return None


def _indirect_site(node: ast.AST, project: Project) -> Site | None:
    """`map(os.getenv, names)`, and `expandvars` of a literal."""
    if not isinstance(node, ast.Call) or not node.args:
        return None
    called, first = getattr(node.func, "attr", getattr(node.func, "id", "")), node.args[0]
    if called in ("map", "filter") and len(node.args) == 2 and _is(first, _GETTERS, project):
        return Site(node, _any_of([ast.Starred(node.args[1])]), shown=node)
    if called == "expandvars" and isinstance(first, ast.Constant):
        names = _EXPANDED.findall(str(first.value))
        return Site(node, _any_of([ast.Constant(name) for name in names])) if names else None
    return None


def _any_of(items: list[ast.expr]) -> ast.expr:
    return ast.Subscript(ast.List(items), ast.Constant(...))


def _searched_prefixes(node: ast.AST, project: Project) -> Iterator[str]:
    """`PREFIX*`, where a loop over the environment picks the names that start with it."""
    if not isinstance(node, (ast.For, ast.comprehension)):
        return
    looped: Any = node.iter
    while isinstance(looped, ast.Call) and (looped.args or isinstance(looped.func, ast.Attribute)):
        looped = looped.args[0] if looped.args else getattr(looped.func, "value", None)
    if not _is(looped, _MAPPINGS, project):
        return
    key = ast.unparse(getattr(node.target, "elts", [node.target])[0])
    for call in ast.walk(node):
        if not isinstance(call, ast.Call) or not call.args:
            continue
        is_test = re.fullmatch(rf"{re.escape(key)}(\.\w+\(\))?\.startswith", ast.unparse(call.func))
        # A comprehension with `not` only passes the rest on. A loop may `continue` with it.
        leaves_out = isinstance(node, ast.comprehension) and isinstance(project.parent[call], ast.UnaryOp)
        if is_test and not leaves_out:
            values = Evaluator(project).values(call.args[0])
            yield from (f"{v if isinstance(v, str) else f'<{ast.unparse(call.args[0])}>'}*" for v in values)


def _is(node: ast.AST, names: tuple[str, ...], project: Project) -> bool:
    evaluator = Evaluator(project, only_environment=True)
    values = evaluator.values(node)
    # `def load(environ=os.environ)` reads the environment unless a test passes another.
    defaults = {p: d for each in evaluator.wanted for p, d in defaults_of(project.parent[each]).items()}
    values += Evaluator(project, defaults, only_environment=True).values(node) if defaults else []
    return any(isinstance(value, Imported) and value.dotted in names for value in values)


def _names(
    key: ast.expr, project: Project, arguments: dict[ast.AST, ast.AST], chain: list[ast.expr]
) -> Iterator[tuple[Any, list[ast.expr], Evaluator]]:
    """Each name that a key can be. Where a parameter decides it, `chain` grows by the call that passes it."""
    evaluator = Evaluator(project, arguments)
    values = evaluator.values(key)
    calls = (
        calls_to(evaluator.wanted[0], project) if evaluator.wanted and len(chain) <= _MOST_WRAPPERS else []
    )
    for call, passed in calls:
        yield from _names(key, project, {**passed, **arguments}, [*chain, call])
    for value in () if calls else values:
        value = value.decode(errors="replace") if isinstance(value, bytes) else value
        if value is not None and value != "":
            yield value if isinstance(value, str) else UNKNOWN, chain, evaluator


def _link_alternatives(places: dict[ast.AST, list[dict[str, Any]]], project: Project) -> None:
    """In `A or B` and in `get(A, get(B))`, B is read `after` A."""
    for node, reads in places.items():
        first = node
        while True:
            parent = project.parent[first]
            if (
                isinstance(parent, ast.BoolOp)
                and isinstance(parent.op, ast.Or)
                and parent.values[0] is not first
            ):
                earlier: ast.AST = parent.values[0]
            else:
                earlier = parent if isinstance(parent, ast.Call) and parent.args[1:2] == [first] else first
            if earlier is first or len(places.get(earlier, ())) != 1 or isinstance(earlier, ast.Compare):
                break
            first = earlier
        if first is not node and len(reads) == 1 and not _is_condition(first, project):
            reads[0]["after"] = places[first][0]["name"]


def _is_condition(node: ast.AST, project: Project) -> bool:
    """`if A or B:` asks whether either is set, and does not make them one value."""
    chain = project.parent[node]
    return getattr(project.parent.get(chain), "test", None) is chain
