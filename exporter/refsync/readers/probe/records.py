"""The fields of a dataclass, a TypedDict, a named tuple or an attrs class."""

from __future__ import annotations

import dataclasses
import typing
from typing import Any, NamedTuple, get_args, get_origin

from .evaluation import hints_of
from .host import UNKNOWN, factory_default

_RECORD_ATTRIBUTES = (
    "__dataclass_fields__",
    "__total__",
    "_field_defaults",
    "__attrs_attrs__",
    "schema_json",
    "__struct_fields__",
)


class Field(NamedTuple):
    name: str
    annotation: Any
    required: bool
    default: Any = UNKNOWN
    description: str = ""


def is_record(cls: Any) -> bool:
    return isinstance(cls, type) and any(hasattr(cls, mark) for mark in _RECORD_ATTRIBUTES)


def fields_of(cls: Any) -> list[Field]:
    hints = hints_of(cls)
    if hasattr(cls, "__total__"):
        return [Field(name, hint, _is_required(cls, name, hint)) for name, hint in hints.items()]
    if hasattr(cls, "_field_defaults"):
        given = cls._field_defaults
        return [Field(n, hints.get(n, Any), n not in given, given.get(n, UNKNOWN)) for n in cls._fields]
    declared = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else cls.__attrs_attrs__
    fields = [_field(each, hints.get(each.name, Any)) for each in declared if not each.name.startswith("_")]
    # A dataclass often keeps its tag in a class variable.
    tags = [
        Field(name, typing.Literal[getattr(cls, name)], True)
        for name, hint in hints.items()
        if name in ("type", "kind", "event", "event_type") and get_origin(hint) is typing.ClassVar
        if isinstance(getattr(cls, name, None), str)
    ]
    return tags + fields


def _field(field: Any, hint: Any) -> Field:
    factory = getattr(field.default, "factory", getattr(field, "default_factory", dataclasses.MISSING))
    absent = field.default is dataclasses.MISSING or type(field.default).__name__ == "_Nothing"
    if factory is not dataclasses.MISSING:
        # A section's own fields carry its defaults.
        default, absent = UNKNOWN if is_record(factory) else factory_default(factory), False
    else:
        default = UNKNOWN if absent else field.default
    if dataclasses.is_dataclass(default) and not isinstance(default, type):
        default = set_fields(default) or UNKNOWN
    texts = (field.metadata.get(key) for key in ("description", "help", "doc"))
    text = next((each for each in (getattr(field, "doc", None), *texts) if isinstance(each, str)), "")
    return Field(field.name, hint, absent and field.init, default, text)


def set_fields(instance: Any) -> dict[str, Any]:
    """What a dataclass instance holds beyond its defaults. What a factory may have made is left out."""
    return {
        field.name: getattr(instance, field.name)
        for field in dataclasses.fields(instance)
        if field.default_factory is dataclasses.MISSING and getattr(instance, field.name) != field.default
    }


def _is_required(cls: Any, name: str, hint: Any) -> bool:
    """With postponed annotations, `__required_keys__` does not see Required and NotRequired."""
    while (origin := get_origin(hint)) is not None:
        mark = getattr(origin, "_name", "")
        if mark in ("Required", "NotRequired"):
            return mark == "Required"
        if origin is not typing.Annotated and mark != "ReadOnly":
            break
        hint = get_args(hint)[0]
    return name in cls.__required_keys__
