"""The outline of an `env` source."""

from refsync.markdown import inline
from refsync.markdown.blocks import bullets
from refsync.model.dataset import Source
from refsync.outline import wording
from refsync.outline.items import Anchors, Fact, Item, Outline, entry_item
from refsync.outline.keys import KeyWalk


def variables(source: Source, anchors: Anchors) -> Outline:
    entries = source["entries"]
    keys = KeyWalk([entry.get("schema", True) for entry in entries], source.get("shapes", {}), anchors)
    items = [Item(entry["name"], "variable", anchors(entry["name"])) for entry in entries]
    for item, entry in zip(items, entries, strict=True):
        if "schema" in entry:
            keys.add(item, entry["schema"], "field")
    shared = keys.finish()
    listed = {item.name for item in items}

    def link(name: str) -> str:
        return f"[{inline.code(name)}](#{anchors(name)})" if name in listed else inline.code(name)

    for item, entry in zip(items, entries, strict=True):
        said = entry_item(entry, "variable", anchors)
        item.description, item.deprecated = (
            said.description or item.description,
            said.deprecated or item.deprecated,
        )
        item.required = entry.get("required", False)
        item.type = "" if item.type == "any" else item.type
        facts = {
            "Another name for": link(entry["alias_of"]) if "alias_of" in entry else "",
            "Other names": "" if "alias_of" in entry else ", ".join(map(link, entry.get("aliases", ()))),
            "Sets": inline.code(entry["setting"]) if "setting" in entry else "",
            "Secret": "keep it out of files that you commit" if entry.get("secret") else "",
            "Read in": "" if item.description else wording.names(entry.get("read_in", ())),
        }
        item.facts += [Fact(label, text) for label, text in facts.items() if text]
    status = {name: note.get("status") for name, note in source.get("notes", {}).items()}
    sections = {
        "Internal variables": [item for item in items if status.get(item.name) == "internal"],
        "Other programs' variables": [item for item in items if status.get(item.name) == "external"],
    }
    own = [item for item in items if not status.get(item.name)]
    return Outline("env", "Environment variables", _intro(source), own, sections | shared)


def _intro(source: Source) -> Item:
    intro = Item()
    if reads := source.get("dynamic"):
        places = ([f"{inline.code(read['key'])} in {inline.code(read['file'])}"] for read in reads)
        intro.facts.append(Fact("Also read, under names known only at run time", bullets=bullets(places)))
    return intro
