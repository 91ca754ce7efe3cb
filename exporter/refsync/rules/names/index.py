"""Every name that a dataset knows."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from refsync.model.contents import Contents
from refsync.model.dataset import Dataset, Source
from refsync.schema.keywords import walk

_STEP = re.compile(r"\"[^\"]*\"|<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|[^.\[\]]+")


class Trail(NamedTuple):
    """How far a dotted name leads into a schema."""

    slot: Contents
    """Where it stopped."""
    known: list[str]
    rest: list[str]
    named: bool
    """Its last known step is a key of the schema's own, not one that a user chooses."""


def steps(dotted: str) -> list[str]:
    """The keys of `a[].b`, `a.<name>.b` or `a."b.c"`. A list's items are where the list is."""
    return [step.strip('"') for step in _STEP.findall(dotted) if step[0] != "["]


def follow(slot: Contents, path: Sequence[str]) -> Trail:
    index, named = 0, False
    while index < len(path):
        if not slot.named and not slot.child(path[index]):
            slot = slot.item(0) or slot
            if path[index].isdigit() or path[index] == "*":
                index += 1
                continue
        # Some schemas have dots in their keys.
        end = next(
            (n for n in range(len(path), index, -1) if ".".join(path[index:n]) in slot.named), index + 1
        )
        key = ".".join(path[index:end])
        child = slot.child(key) or ((items := slot.item(0)) and items.child(key))
        if not child:
            break
        slot, index, named = child, end, key in slot.named
    return Trail(slot, list(path[:index]), list(path[index:]), named)


class Index:
    """`exported` holds the variables that the subject sets for others, which no dataset lists."""

    def __init__(self, dataset: Dataset, exported: Container[str] = ()) -> None:
        self.exported = exported
        self.sources: dict[str, Source] = dataset["sources"]
        self.configs = {
            name: Contents.of(source.get("schema", True), source)
            for name, source in self.sources.items()
            if source["kind"] == "config"
        }
        self.tools = self._entries("mcp")
        self.events = self._entries("events")
        self.commands = {name: entry for name, (entry, _) in self._entries("cli").items()}
        self.settable = {name.upper(): found for name, found in self._entries("env").items()}
        parameters = [
            p for c in self.commands.values() for p in (*c.get("options", ()), *c.get("arguments", ()))
        ]
        self.variables = {*self.settable, *(name for each in parameters for name in each.get("env", ()))}
        self.flags = {flag for each in parameters for flag in each.get("flags", ())}
        self.prefixes = tuple(
            p.upper() for source in self.sources.values() for p in source.get("prefixes", ())
        )
        self.renamed = {
            former: name
            for source in self.sources.values()
            for name, note in source.get("notes", {}).items()
            for former in note.get("formerly", ())
        }
        """The present name for each former one."""

    def _entries(self, kind: str) -> dict[str, tuple[dict[str, Any], Source]]:
        sources = [source for source in self.sources.values() if source["kind"] == kind]
        return {entry["name"]: (entry, source) for source in sources for entry in source["entries"]}

    def fields(self, name: str) -> Contents | None:
        """A tool's parameters and results, or an event's fields."""
        entry, source = self.tools.get(name) or self.events.get(name) or ({}, {})
        slots = [Contents.of(entry[key], source) for key in ("input", "output", "schema") if key in entry]
        return Contents([shape for slot in slots for shape in slot.shapes]) if slots else None

    def trails(self, path: Sequence[str]) -> Iterator[Trail]:
        """A dotted name, read as a setting and as a member of a tool or an event."""
        yield from (follow(root, path) for root in self.configs.values())
        for length in range(1, len(path)):
            if slot := self.fields(".".join(path[:length])):
                trail = follow(slot, path[length:])
                yield trail._replace(known=[*path[:length], *trail.known])

    def has(self, name: str) -> bool:
        """Whether this is the full name of something."""
        if any(
            name in names for names in (self.variables, self.tools, self.events, self.commands, self.others)
        ):
            return True
        return any(trail.named and not trail.rest for trail in self.trails(steps(name)))

    def ends_a_name(self, path: Sequence[str]) -> bool:
        """Whether this is the tail of a longer key, whose start a sentence may well leave out."""
        for source in self.sources.values():
            for node in walk(source.get("schema", True), *source.get("shapes", {}).values()):
                if path[0] in node.get("properties", ()) and not follow(Contents.of(node, source), path).rest:
                    return True
        return False

    @cached_property
    def others(self) -> set[str]:
        """Prompts, resources and the keys of data."""
        groups = [
            source.get(key, ())
            for source in self.sources.values()
            for key in (["entries"] if source["kind"] == "data" else ["prompts", "resources", "templates"])
        ]
        return {entry["name"] for group in groups for entry in group}

    @cached_property
    def members(self) -> set[str]:
        """The last part of the name of each key, parameter and field."""
        return {key for node in self._nodes for key in node.get("properties", ())}

    @cached_property
    def words(self) -> set[str]:
        """All that may rightly stand alone in code: names, their last parts, and values."""
        values = [
            v for node in self._nodes for v in (*node.get("enum", ()), node.get("const"), node.get("default"))
        ]
        values += [source["value"] for source in self.sources.values() if "value" in source]
        for value in values:  # grows as it goes
            values += (
                [*value, *value.values()]
                if isinstance(value, dict)
                else value
                if isinstance(value, list)
                else ()
            )
        names = {*self.tools, *self.events, *self.variables, *self.others, *self.members}
        names |= {word for command in self.commands for word in command.split()}
        return names | {value for value in values if isinstance(value, str)}

    @cached_property
    def _nodes(self) -> list[dict[str, Any]]:
        roots = []
        for source in self.sources.values():
            holders = [source, *source["entries"], *source.get("prompts", ())]
            roots += [each[key] for each in holders for key in ("schema", "input", "output") if key in each]
            roots += source.get("shapes", {}).values()
        return list(walk(*roots))
