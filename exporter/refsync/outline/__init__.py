"""From a dataset's source to the items of a page. Templates and the web dataset see only these."""

from collections.abc import Sequence

from refsync.errors import RefsyncError
from refsync.model.dataset import Source
from refsync.outline import wording
from refsync.outline.commands import commands
from refsync.outline.interfaces import events, server
from refsync.outline.items import Anchors, Fact, Outline
from refsync.outline.settings import matcher, settings
from refsync.outline.tables import data
from refsync.outline.variables import variables
from refsync.spelling import did_you_mean

_BY_ENTRY = {"env": variables, "events": events, "mcp": server, "cli": commands, "data": data}
_STATUS = {"internal": "internal, and may change without notice", "external": "belongs to another program"}


def outline(name: str, source: Source, only: Sequence[str] = ()) -> Outline:
    """All of a source, or with `only`, the names that match and what is below them."""
    anchors = Anchors(name)
    if source["kind"] == "config":
        result = settings(source, anchors, only)
    else:
        result = _BY_ENTRY[source["kind"]](_selection(source, only) if only else source, anchors)
    for pattern in only:
        if not any(matcher(pattern).fullmatch(item.name) for item in result.everything()):
            known = (item.name for item in outline(name, source).everything())
            raise RefsyncError(f"nothing in `{name}` matches `{pattern}`. {did_you_mean(pattern, known)}")
    if "notes" in source:
        _apply_notes(result, source)
    return result._replace(sections={title: items for title, items in result.sections.items() if items})


def _selection(source: Source, only: Sequence[str]) -> Source:
    def wanted(name: str) -> bool:
        return any(matcher(pattern).fullmatch(name) for pattern in only)

    kept: Source = {key: source[key] for key in ("kind", "shapes", "notes") if key in source}
    for key, name in (("entries", "name"), ("prompts", "name"), ("resources", "uri"), ("templates", "uri")):
        kept[key] = [entry for entry in source.get(key, ()) if wanted(entry[name])]
    if isinstance(value := source.get("value"), dict):
        kept["value"] = {key: value[key] for key in value if wanted(key)}
    elif isinstance(value, list):
        kept["value"] = [item for item, e in zip(value, source["entries"], strict=False) if wanted(e["name"])]
    return kept


def _apply_notes(result: Outline, source: Source) -> None:
    for item in result.everything():
        note = source["notes"].get(item.name, {})
        item.description = note.get("description", item.description)
        item.deprecated = note.get("deprecated", item.deprecated)
        if "status" in note and source["kind"] != "env":  # variables have a section for each status
            item.facts.append(Fact("Status", _STATUS[note["status"]]))
        if "formerly" in note:
            item.facts.append(Fact("Formerly", wording.names(note["formerly"])))
