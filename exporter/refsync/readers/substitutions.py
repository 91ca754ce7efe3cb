"""Text that is swapped in every string of a value."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from refsync.schema import keywords

# These say what a source or an entry is, and are not the subject's words.
_OWN_KEYS = ("kind", "syntax", "type")
_SCHEMA_KEYS = ("schema", "input", "output")
_SCHEMA_STRUCTURE = keywords.SCHEMA_LISTS | keywords.SCHEMA_SLOTS | {"$ref", "type"}


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value with each string changed, keys included."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [map_strings(item, change) for item in value]
    if isinstance(value, dict):
        return {change(key): map_strings(item, change) for key, item in value.items()}
    return value


def apply_replacements(source: dict[str, Any], rules: Sequence[Mapping[str, str]]) -> dict[str, Any]:
    """The source after the manifest's `replace`. Its own keys and its schemas' keywords are kept."""
    if not rules:
        return source

    def change(text: str) -> str:
        for rule in rules:
            pattern = rule.get("pattern") or re.escape(rule["text"])
            text = re.sub(pattern, rule["with"].replace("\\", r"\\"), text)
        return text

    replaced = {key: _part(key, part, change) for key, part in source.items()}
    if not isinstance(source.get("value"), list):
        replaced["entries"].sort(key=lambda entry: entry["name"])
    return replaced


def _part(key: str, part: Any, change: Callable[[str], str]) -> Any:
    if key in _OWN_KEYS:
        return part
    if key in _SCHEMA_KEYS:
        return _schema(part, change)
    if key == "shapes":
        return {name: _schema(shape, change) for name, shape in part.items()}
    if key in ("value", "default") or not isinstance(part, dict | list):
        return map_strings(part, change)
    if isinstance(part, list):
        return [_part("", item, change) for item in part]
    return {inner: _part(inner, item, change) for inner, item in part.items()}


def _schema(node: Any, change: Callable[[str], str]) -> Any:
    if isinstance(node, list):
        return [_schema(item, change) for item in node]
    if not isinstance(node, dict):
        return node
    return {keyword: _keyword(keyword, value, change) for keyword, value in node.items()}


def _keyword(keyword: str, value: Any, change: Callable[[str], str]) -> Any:
    if keyword in keywords.SCHEMA_MAPS:
        return {change(name): _schema(inner, change) for name, inner in value.items()}
    return _schema(value, change) if keyword in _SCHEMA_STRUCTURE else map_strings(value, change)
