"""Asks a pydantic-settings class what it does with a variable, since its rules change between releases."""

from __future__ import annotations

import contextlib
import json
from functools import cache
from typing import Any, NamedTuple

from .host import UNKNOWN

Path = tuple[Any, ...]
"""The keys and indexes under which pydantic looks for a field."""

_SEPARATORS = (",", ";", ":", "|", " ")


class Route(NamedTuple):
    """A name that may lead to a field."""

    reader: Any
    """The settings class that would read it."""
    name: str
    levels: tuple[list[Path], ...] = ()
    """The paths of each field on the way, from the outermost."""
    within: Path = ()
    """Where the field stands in the JSON that the variable holds."""


def paths_of(name: str, field: Any, config: dict[str, Any]) -> list[tuple[Path, bool]]:
    """In the order in which they are tried, and whether each is an alias."""
    alias = field.validation_alias if config.get("validate_by_alias", True) else None
    choices = getattr(alias, "choices", [alias] if alias else [])
    aliases = [(tuple(getattr(choice, "path", [choice])), True) for choice in choices]
    by_name = config.get("populate_by_name") or config.get("validate_by_name")
    return [*aliases, ((name,), False)] if by_name or not aliases else aliases


def reaches_field(route: Route, *, as_json: bool) -> bool:
    """Whether the variable's value reaches the field, and with `as_json`, is decoded on the way."""
    if len(route.levels) == len(route.levels[0]) == 1 and not route.within:
        return True  # asking costs a pass over all the fields
    value: Any = ["x"]
    for step in reversed(route.within):
        value = {step: value} if isinstance(step, str) else [value] * (abs(step) + 1)
    source = _source(route.reader)
    source.env_vars = {route.name if source.case_sensitive else route.name.lower(): json.dumps(value)}
    try:
        found = source()
    except Exception:
        return False
    for paths in route.levels:
        found = next((each for each in (_at(found, path) for path in paths) if each is not UNKNOWN), UNKNOWN)
    return found == ["x"] or (found == '["x"]' and not as_json)


def is_decoded(field: Any, config: dict[str, Any]) -> bool:
    """False if a list or a mapping reaches the field's own validator as text."""
    marks = {getattr(each, "__name__", "") for each in field.metadata}
    return "NoDecode" not in marks and ("ForceDecode" in marks or config.get("enable_decoding") is not False)


def separator_of(cls: Any, name: str, default: Any) -> str | None:
    """What a field's validator splits text at. None if it takes JSON, and empty if neither is found."""

    def validated(value: Any) -> Any:
        instance = cls.model_construct()
        # A rule for the whole model may miss the other fields, after this one has been taken.
        with contextlib.suppress(Exception):
            cls.__pydantic_validator__.validate_assignment(instance, name, value)
        return getattr(instance, name) if name in instance.model_fields_set else UNKNOWN

    items = default * 2 if default and isinstance(default, list) else default or ["1", "2"]
    if not hasattr(cls, "model_construct") or (wanted := validated(items)) is UNKNOWN:
        return ""
    found = (each for each in _SEPARATORS if validated(each.join(map(str, items))) == wanted)
    return next(found, None if validated(json.dumps(items)) == wanted else "")


@cache
def _source(reader: Any) -> Any:
    from pydantic_settings import EnvSettingsSource

    return EnvSettingsSource(reader)


def _at(value: Any, path: Path) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return UNKNOWN
    return value
