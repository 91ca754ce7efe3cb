"""The outline of a `data` source: each entry with its fields as facts."""

from typing import Any

from refsync.markdown import inline
from refsync.model.dataset import Source
from refsync.outline.items import Anchors, Fact, Item, Outline, entry_item


def data(source: Source, anchors: Anchors) -> Outline:
    value, intro, items = source.get("value"), Item(), []
    members = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    names = list(value) if isinstance(value, dict) else [entry["name"] for entry in source["entries"]]
    if not members or len(names) != len(members):
        intro.facts.append(Fact("Value", inline.value(value)))
        return Outline("data", "Data", intro, [], {})
    described = {entry["name"]: entry for entry in source["entries"]}
    for name, member in zip(names, members, strict=True):
        fields: dict[str, Any] = dict(member) if isinstance(member, dict) else {"Value": member}
        items.append(item := entry_item(described.get(name, {"name": name}), "entry", anchors))
        if not item.description and isinstance(fields.get("description"), str):
            item.description = fields.pop("description")
        item.facts += [Fact(inline.text(key), inline.value(v)) for key, v in fields.items() if v != name]
    return Outline("data", "Data", intro, items, {})
