"""What the code around a read says of the variable: its type, its default and whether it must be set."""

from __future__ import annotations

import ast
import re
from typing import Any

from ..ambient import UNKNOWN, sounds_secret, without_password
from ..declarations import docstring_after
from .constants import Evaluator
from .scopes import Project

_TYPE_WORDS = {
    "boolean": {"bool", "boolean", "true", "truthy", "flag", "strtobool", "str2bool", "asbool"},
    "integer": {"int", "integer"},
    "number": {"float"},
}
_TRUE, _FALSE = {"1", "true", "yes", "on"}, {"0", "false", "no", "off"}
_CLEANERS = ("lower", "upper", "strip", "casefold")


class Usage:
    def __init__(self, project: Project, evaluator: Evaluator) -> None:
        self.project, self.evaluator = project, evaluator

    def facts(self, name: str, chain: list[ast.expr], default: ast.expr | None) -> dict[str, Any]:
        """`chain` is the read, then each call that passed the name on to it."""
        kind, value = None, self._literal(default)
        for node in chain:
            hinted, fallback = self._surroundings(node)
            kind = kind or hinted or (_type_of_call(node) if node is not chain[0] else None)
            value = fallback if value is UNKNOWN else value
        facts = {
            "line": chain[-1].lineno,
            "type": kind,
            "secret": kind is None and sounds_secret(name),
            "required": isinstance(chain[-1], ast.Subscript) and self._always_runs(chain[-1]),
            "description": self._description(chain[-1]),
        }
        facts = {key: fact for key, fact in facts.items() if fact}
        return facts if value is UNKNOWN else {**facts, "default": _typed(value, kind)}

    def _surroundings(self, node: ast.AST) -> tuple[str | None, Any]:
        """The type and the fallback that the enclosing expression gives."""
        kind, fallback = None, UNKNOWN
        while True:
            parent = self.project.parent[node]
            if isinstance(parent, ast.BoolOp) and isinstance(parent.op, ast.Or):
                if fallback is UNKNOWN and parent.values[-1] is not node:
                    fallback = self._literal(parent.values[-1])
            elif isinstance(parent, ast.Attribute) and parent.attr in _CLEANERS:
                parent = self.project.parent[parent]
            elif isinstance(parent, ast.Call) and parent.args[:1] == [node] and _type_of_call(parent):
                kind = kind or _type_of_call(parent)
            elif isinstance(parent, ast.Compare) and parent.left is node:
                return kind or self._type_of_comparison(parent), fallback
            else:
                return kind, fallback
            node = parent

    def _type_of_comparison(self, comparison: ast.Compare) -> str | None:
        values = self.evaluator.values(comparison.comparators[0])
        values = [v for e in values for v in (map(self._literal, e) if isinstance(e, list) else [e])]
        words = {str(value).lower() for value in values}
        return (
            "boolean"
            if words & (_TRUE | _FALSE) and words <= _TRUE | _FALSE | {"", "y", "n", "t", "f"}
            else None
        )

    def _literal(self, node: ast.AST | None) -> Any:
        values = self.evaluator.values(node) if node else []
        known = len(values) == 1 and isinstance(values[0], (str, int, float)) and values[0] != ""
        return values[0] if known else UNKNOWN

    def _always_runs(self, node: ast.AST) -> bool:
        """At import, under no condition. A guard that exits earlier requires the variable too."""
        plain = (
            ast.Module,
            ast.ClassDef,
            ast.Assign,
            ast.AnnAssign,
            ast.Call,
            ast.keyword,
            ast.Attribute,
            ast.Dict,
        )
        return all(isinstance(each, plain) for each in self.project.ancestors(node))

    def _description(self, node: ast.AST) -> str:
        """The docstring of the constant that holds the value."""
        statement = next(each for each in self.project.ancestors(node) if isinstance(each, ast.stmt))
        body = getattr(self.project.parent[statement], "body", [])
        is_constant = isinstance(statement, (ast.Assign, ast.AnnAssign)) and statement in body
        return docstring_after(body, body.index(statement)) if is_constant else ""


def _type_of_call(node: ast.AST) -> str | None:
    called = getattr(node, "func", None)
    words = set(re.split(r"_|(?<=[a-z])(?=[A-Z])", getattr(called, "attr", getattr(called, "id", ""))))
    return next(
        (kind for kind, hints in _TYPE_WORDS.items() if hints & {word.lower() for word in words}), None
    )


def _typed(value: Any, kind: str | None) -> Any:
    text = str(value).lower()
    if kind == "boolean" and text in _TRUE | _FALSE:
        return text in _TRUE
    if kind in ("integer", "number") and re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    return without_password(value) if isinstance(value, str) else value
