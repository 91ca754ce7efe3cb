"""What to compare in each kind of source."""

from collections.abc import Callable, Iterator
from typing import Any

from refsync.diff.changes import Difference, added, identity, remarks, removed, requirement, transition
from refsync.diff.commands import Entry, compare_command
from refsync.diff.graph import Root
from refsync.model.dataset import Source

Found = Iterator[Difference | Root]

_NO_FIELDS = {"type": "object"}


def _entries(
    old: list[Entry],
    new: list[Entry],
    inside: Callable[[Entry, Entry], Found],
    key: str = "name",
    stem: str = "",
) -> Found:
    before, after = ({stem + entry[key]: entry for entry in side} for side in (old, new))
    yield from (removed(name) for name in before if name not in after)
    for name, entry in after.items():
        if name not in before:
            yield added(name, required=entry.get("required", False) and "alias_of" not in entry)
        else:
            found = (*remarks(before[name], entry), *inside(before[name], entry))
            yield from (each._replace(name=name + each.name) for each in found)


def _noted(old: Entry, new: Entry, *keys: str) -> Found:
    return (Difference("changed", detail) for key in keys if (detail := transition(key, old, new)))


def _config(old: Source, new: Source) -> Found:
    yield Root("", old.get("schema", True), new.get("schema", True))


def _env(old: Source, new: Source) -> Found:
    def variable(before: Entry, after: Entry) -> Found:
        yield from requirement(before.get("required", False), after.get("required", False))
        yield from _noted(before, after, "secret")
        if "schema" in before and "schema" in after:  # a scan does not always find a type
            yield Root("", before["schema"], after["schema"])

    return _entries(old["entries"], new["entries"], variable)


def _events(old: Source, new: Source) -> Found:
    def event(before: Entry, after: Entry) -> Found:
        yield Root("", before.get("schema", _NO_FIELDS), after.get("schema", _NO_FIELDS), is_output=True)

    if detail := transition("tag", old, new):
        yield Difference("changed", detail, breaks_output="tag" in old)
    yield from _entries(old["entries"], new["entries"], event)


def _mcp(old: Source, new: Source) -> Found:
    def tool(before: Entry, after: Entry) -> Found:
        yield Root("", before.get("input", _NO_FIELDS), after.get("input", _NO_FIELDS))
        if "output" in before and "output" in after:
            yield Root("()", before["output"], after["output"], is_output=True)
        elif "output" in before or "output" in after:
            yield (removed if "output" in before else added)("()")._replace(detail="its structured result")
        hints = before.get("annotations", {}), after.get("annotations", {})
        yield from _noted(*hints, *hints[0], *hints[1])

    def resource(before: Entry, after: Entry) -> Found:
        if detail := transition("mime_type", before, after):
            yield Difference("unclassified", detail)

    if old.get("instructions", "").split() != new.get("instructions", "").split():
        yield Difference("changed", "instructions reworded")
    yield from _entries(old["entries"], new["entries"], tool)
    yield from _entries(old.get("prompts", []), new.get("prompts", []), tool, stem="prompt ")
    for group in ("resources", "templates"):
        yield from _entries(old.get(group, []), new.get(group, []), resource, key="uri")


def _cli(old: Source, new: Source) -> Found:
    spellings = {
        f"{entry['name'].rpartition(' ')[0]} {alias}": entry["name"]
        for entry in new["entries"]
        for alias in entry.get("aliases", ())
    }
    for each in _entries(old["entries"], new["entries"], compare_command):
        if isinstance(each, Difference) and each.change == "removed" and each.name in spellings:
            yield Difference(
                "renamed", f"now `{spellings[each.name]}`; the old name still works", name=each.name
            )
        else:
            yield each


def _data(old: Source, new: Source) -> Found:
    """Nothing says who gives or receives a value, so no change to it is known to break."""
    pairs = [("", old.get("value"), new.get("value"))]
    for name, before, after in pairs:  # grows as it goes
        had, has = _members(before), _members(after)
        if had is not None and has is not None:
            yield from (Difference("removed", name=f"{name}.{key}") for key in had if key not in has)
            yield from (Difference("added", name=f"{name}.{key}") for key in has if key not in had)
            pairs += [(f"{name}.{key}", had[key], has[key]) for key in had if key in has]
        elif identity(before) != identity(after):
            yield Difference(
                "unclassified", transition("value", {"value": before}, {"value": after}), name=name
            )


def _members(value: Any) -> dict[str, Any] | None:
    if isinstance(value, list) and all(isinstance(item, dict) and "name" in item for item in value):
        by_name = {str(item["name"]): item for item in value}
        return by_name if len(by_name) == len(value) else None
    return value if isinstance(value, dict) else None


KINDS = {"config": _config, "env": _env, "events": _events, "mcp": _mcp, "cli": _cli, "data": _data}
