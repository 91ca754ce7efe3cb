"""The calls to a function that reads whichever variable it is given."""

from __future__ import annotations

import ast
from typing import Any

from .constants import Evaluator
from .scopes import Project

Passed = dict[ast.AST, ast.AST]


def defaults_of(signature: Any) -> Passed:
    positional = [*signature.posonlyargs, *signature.args]
    first = len(positional) - len(signature.defaults)
    found = {positional[first + index]: default for index, default in enumerate(signature.defaults)}
    return found | {signature.kwonlyargs[i]: d for i, d in enumerate(signature.kw_defaults) if d}


def calls_to(parameter: ast.AST, project: Project) -> list[tuple[ast.expr, Passed]]:
    """Each scanned call to the parameter's function, with what it passes. A default counts as one."""
    signature = project.parent[parameter]
    function = project.parent[signature]
    if not isinstance(function, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return []
    owner = project.parent[function]
    called = owner if isinstance(owner, ast.ClassDef) and function.name == "__init__" else function
    found: list[tuple[ast.expr, Passed]] = []
    for file in project.files:
        nodes = project.nodes(file) if called.name.encode() in file.source else []
        renamed = (each.asname for each in nodes if isinstance(each, ast.alias) and each.name == called.name)
        spellings = {called.name, *renamed}
        for node in nodes:
            if not isinstance(node, ast.Call):
                continue
            may_be = getattr(node.func, "attr", getattr(node.func, "id", "")) in spellings
            if may_be and called in Evaluator(project).values(node.func):
                found.append((node, _passed(node, signature)))
    default: Any = defaults_of(signature).get(parameter)
    return found or ([(default, defaults_of(signature))] if default and getattr(default, "value", 1) else [])


def _passed(call: ast.Call, signature: Any) -> Passed:
    positional = [
        each for each in (*signature.posonlyargs, *signature.args) if each.arg not in ("self", "cls")
    ]
    by_name = {each.arg: each for each in (*positional, *signature.kwonlyargs)}
    passed = defaults_of(signature)
    passed.update({positional[index]: value for index, value in enumerate(call.args[: len(positional)])})
    passed.update({by_name[each.arg]: each.value for each in call.keywords if each.arg in by_name})
    if signature.vararg:
        passed[signature.vararg] = ast.Tuple(call.args[len(positional) :])
    return passed
