"""The facts of an item that no schema gives: those that every item has, and those of some kinds."""

from collections.abc import Iterator, Mapping
from typing import Any

from refsync.diff.changes import (
    Difference,
    harmless_changes,
    listed,
    narrowed,
    required_change,
    value_change,
    widened,
)
from refsync.kinds.cli import Parameter
from refsync.model.items import Item
from refsync.model.names import Name
from refsync.schema.shape import MISSING

# Each type takes all that the types before it in a chain take.
_WIDER = (("integer", "number", "string"), ("int", "float", "str"), ("integer", "float", "text"))


def compare_facts(old: Item, new: Item) -> Iterator[Difference]:
    yield from required_change(old.required, new.required)
    had, has = ({each.value for each in item.choices or ()} for item in (old, new))
    # Release 0.1 gave the numbers of an enum's members, where users type their names.
    now_named = (
        isinstance(old, Parameter)
        and old.stated_type != "integer"  # then users did type the numbers
        and len(had) == len(has) > 0
        and all(str(v).isdigit() == (v in had) for v in had | has)
        and had.isdisjoint(has)
    )
    for each in (*harmless_changes(old, new), *_values(old, new, had, has)):
        yield each._replace(newly_read=True) if now_named else each


def _values(old: Item, new: Item, had: set[Any], has: set[Any]) -> Iterator[Difference]:
    if had and has:
        if had - has:
            yield narrowed(f"can no longer be {listed(had - has)}")
        if has - had:
            yield widened(f"can now be {listed(has - had)}")
    elif has:
        yield narrowed(f"now limited to {listed(has)}")
    elif had:
        yield widened(f"no longer limited to {listed(had)}")
    elif detail := value_change("type", old.stated_type or MISSING, new.stated_type or MISSING):
        chain = next((chain for chain in _WIDER if {old.stated_type, new.stated_type} <= set(chain)), None)
        if chain is None:
            yield Difference("unclassified", detail, newly_read=not old.stated_type)
        elif chain.index(old.stated_type) < chain.index(new.stated_type):
            yield widened(detail)
        else:
            yield narrowed(detail)


def compare_hints(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Difference]:
    details = (value_change(key, old.get(key, MISSING), new.get(key, MISSING)) for key in {*old, *new})
    return (Difference("changed", detail) for detail in details if detail)


def compare_data(old: Any, new: Any) -> Iterator[Difference]:
    """Nothing says who gives or receives a value, so no change to it is known to break."""
    pairs = [(Name(), old, new)]
    for name, before, after in pairs:  # grows as it goes
        had, has = _members(before), _members(after)
        if had is not None and has is not None:
            yield from (Difference("removed", name=name.key(key)) for key in had if key not in has)
            yield from (Difference("added", name=name.key(key)) for key in has if key not in had)
            pairs += [(name.key(key), had[key], has[key]) for key in had if key in has]
        elif detail := value_change("value", before, after):
            yield Difference("unclassified", detail, name=name)


def _members(value: Any) -> dict[str, Any] | None:
    if isinstance(value, list) and all(isinstance(item, dict) and "name" in item for item in value):
        by_name = {str(item["name"]): item for item in value}
        return by_name if len(by_name) == len(value) else None
    return value if isinstance(value, dict) else None
