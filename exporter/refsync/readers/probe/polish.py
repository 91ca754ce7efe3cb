"""Finishing touches to a schema, whichever library it was derived with."""

from __future__ import annotations

from typing import Any

from .ambient import sounds_secret
from .declarations import class_description, declarations


def describe_members(node: dict[str, Any], cls: Any) -> dict[str, Any]:
    """An enum's schema, with the docstring of each member."""
    declared = declarations(cls)
    names = {member.value: member.name for member in cls if isinstance(member.value, (str, int))}
    texts = [
        declared[names[value]].description
        if isinstance(value, (str, int)) and names.get(value) in declared
        else ""
        for value in node.get("enum", ())
    ]
    # A bare number says nothing, so its member's name stands in for a docstring.
    texts = [
        text or (f"`{names[value]}`" if isinstance(value, int) and value in names else "")
        for text, value in zip(texts, node.get("enum", ()))  # noqa: B905
    ]
    if any(texts):
        node.setdefault("enumDescriptions", texts)
    if not class_description(cls):
        node.pop("description", None)
    return node


def is_secret(name: str, node: dict[str, Any]) -> bool:
    options = [node, *(each for each in node.get("anyOf", ()) if isinstance(each, dict))]
    if any(each.get("writeOnly") or each.get("format") == "password" for each in options):
        return True
    return sounds_secret(name) and any(
        each.get("type") == "string" and "enum" not in each for each in options
    )


def drop_secret_default(name: str, node: Any) -> None:
    if isinstance(node, dict) and node.get("default") and is_secret(name, node):
        del node["default"]
