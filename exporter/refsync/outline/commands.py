"""The outline of a `cli` source."""

from typing import Any

from refsync.kinds.cli import main_flag
from refsync.markdown import inline
from refsync.markdown.blocks import fence
from refsync.model.dataset import Source
from refsync.outline import wording
from refsync.outline.items import Anchors, Fact, Item, Outline, entry_item, link_to
from refsync.schema.shape import MISSING


def commands(source: Source, anchors: Anchors) -> Outline:
    items = {entry["name"]: entry_item(entry, "command", anchors) for entry in source["entries"]}
    below: dict[str, list[Item]] = {}
    for name, item in items.items():
        below.setdefault(name.rpartition(" ")[0], []).append(item)
    for entry in source["entries"]:
        name = entry["name"]
        item = items[name]
        item.usage = fence(_usage(entry, name in below), "text")
        if "aliases" in entry:
            item.facts.append(Fact("Other names", wording.names(entry["aliases"])))
        if name in below:
            item.facts.append(Fact("Commands", ", ".join(map(link_to, below[name]))))
        for label, parameters in (("Arguments", entry.get("arguments")), ("Options", entry.get("options"))):
            if parameters:
                item.groups.append(group := Item(name, "group", item.anchor, label))
                group.children = [_parameter(name, each, anchors) for each in parameters]
    return Outline("cli", "Command line", Item(), list(items.values()), {})


def _usage(entry: dict[str, Any], has_commands: bool) -> str:
    options = entry.get("options", ())
    words = [entry["name"], *(["[OPTIONS]"] if options else [])]
    words += [f"{main_flag(o['flags'])} {o.get('value', '')}".strip() for o in options if o.get("required")]
    for argument in entry.get("arguments", ()):
        word = argument["name"] + ("..." if argument.get("multiple") else "")
        words.append(word if argument.get("required") else f"[{word}]")
    return " ".join([*words, *(["COMMAND"] if has_commands else [])])


def _parameter(command: str, parameter: dict[str, Any], anchors: Anchors) -> Item:
    is_option = "flags" in parameter
    name = f"{command} {main_flag(parameter['flags']) if is_option else parameter['name']}"
    item = entry_item(parameter | {"name": name}, "flag" if is_option else "argument", anchors)
    spelt = (
        f"{', '.join(parameter['flags'])} {parameter.get('value', '')}" if is_option else parameter["name"]
    )
    item.label = spelt.strip()
    item.type = parameter.get("type", "")
    item.required = parameter.get("required", False)
    item.stated_default = parameter.get("default", MISSING)
    facts = {
        "One of": ", ".join(inline.code(choice) for choice in parameter.get("choices", ())),
        "Also set by": wording.names(parameter.get("env", ())),
    }
    item.facts += [Fact(label, text) for label, text in facts.items() if text]
    if parameter.get("multiple") and is_option:
        item.facts.append(Fact("Repeatable"))
    return item
