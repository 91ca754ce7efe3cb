"""The outlines of events and of MCP servers: named entries, each with schemas of its own."""

from typing import Any

from refsync.markdown import inline
from refsync.model.dataset import Source
from refsync.outline.items import Anchors, Fact, Item, Outline, entry_item
from refsync.outline.keys import KeyWalk
from refsync.schema.keywords import Node

_HINTS = {
    "readOnlyHint": ("read-only", "can make changes"),
    "destructiveHint": ("can destroy data", "destroys nothing"),
    "idempotentHint": ("safe to repeat", "not safe to repeat"),
    "openWorldHint": ("reaches outside systems", "reaches no outside system"),
}


class _Groups:
    """Gives items their groups of fields, with the shapes that they share shown once."""

    def __init__(self, source: Source, anchors: Anchors) -> None:
        owners = [*source["entries"], *source.get("prompts", ())]
        roots = [owner[key] for owner in owners for key in ("schema", "input", "output") if key in owner]
        self._keys = KeyWalk(roots, source.get("shapes", {}), anchors)
        self._anchors = anchors
        self._owners: list[Item] = []

    def add(self, item: Item, label: str, node: Node | None, kind: str, stem: str = "") -> None:
        """The fields' names start with `stem`, which is by default the item's name."""
        if node is not None:
            stem = stem or item.name
            item.groups.append(group := Item(stem, "group", self._anchors(stem), label))
            self._keys.add(group, node, kind)
            self._owners.append(item)

    def finish(self) -> dict[str, list[Item]]:
        sections = self._keys.finish()
        for item in self._owners:
            for group in item.groups:
                item.description = item.description or group.description
                if group.description.strip() in item.description:
                    group.description = ""
        return sections


def events(source: Source, anchors: Anchors) -> Outline:
    groups, items, intro = _Groups(source, anchors), [], Item()
    for entry in source["entries"]:
        items.append(item := entry_item(entry, "event", anchors))
        groups.add(item, "Fields", entry.get("schema"), "field")
    if "tag" in source:
        intro.facts.append(Fact("Told apart by", f"the field {inline.code(source['tag'])}"))
    return Outline("events", "Events", intro, items, groups.finish())


def server(source: Source, anchors: Anchors) -> Outline:
    groups, tools, prompts, intro = _Groups(source, anchors), [], [], Item()
    intro.description = source.get("instructions", "")
    for entry in source["entries"]:
        tools.append(item := entry_item(entry, "tool", anchors))
        item.facts += _title(entry) + _hints(entry.get("annotations", {}))
        groups.add(item, "Parameters", entry.get("input", {}), "parameter")
        groups.add(item, "Result", entry.get("output"), "field", f"{item.name}()")
    for entry in source.get("prompts", ()):
        prompts.append(item := entry_item(entry, "prompt", anchors, space="prompt "))
        item.facts += _title(entry)
        groups.add(item, "Arguments", entry.get("input"), "parameter", f"prompt {item.name}")
    sections = {
        "Prompts": prompts,
        "Resources": [_resource(entry, anchors) for entry in source.get("resources", ())],
        "Resource templates": [_resource(entry, anchors) for entry in source.get("templates", ())],
    }
    return Outline("mcp", "MCP tools", intro, tools, sections | groups.finish())


def _title(entry: dict[str, Any]) -> list[Fact]:
    title = entry.get("title") or entry.get("annotations", {}).get("title")
    return [Fact("Title", inline.text(title))] if title and title != entry["name"] else []


def _hints(annotations: dict[str, Any]) -> list[Fact]:
    hints = [words[not annotations[key]] for key, words in _HINTS.items() if key in annotations]
    others = sorted(annotations.keys() - _HINTS.keys() - {"title"})
    hints += [f"{inline.code(key)}: {inline.value(annotations[key])}" for key in others]
    return [Fact("Hints", "; ".join(hints))] if hints else []


def _resource(entry: dict[str, Any], anchors: Anchors) -> Item:
    item = entry_item(entry | {"name": entry["uri"]}, "resource", anchors, space="resource ")
    item.type = entry.get("mime_type", "")
    item.facts += [Fact("Name", inline.text(entry["name"])), *_title(entry)]
    return item
