"""Compares two models, source by source, and applies what their notes say."""

from collections.abc import Iterator

from refsync.diff.changes import (
    MAYBE,
    NO,
    REMOVED,
    YES,
    Accepted,
    Answer,
    Change,
    Difference,
    added,
    harmless_changes,
)
from refsync.diff.items import compare_items, label
from refsync.kinds import KINDS
from refsync.model.items import Item
from refsync.model.names import Name
from refsync.model.sources import Model, Source

Judged = list[tuple[Difference, Answer]]
"""Differences, each with whether it breaks users."""


def compare(old: Model, new: Model, *, allow_deprecated_removal: bool = False) -> list[Change]:
    """Every change, by source and name."""
    changes: dict[tuple[str, str, str, str], Change] = {}
    for name, before, after in _counterparts(old, new):
        for each, breaks in _differences(before, after):
            if each.newly_read and "refsync" not in old.dataset:
                continue
            verb = "unclassified" if breaks == MAYBE else each.change
            change = Change(name, str(each.name) or name, verb, breaks == YES, each.detail)
            is_gone = change.breaking and verb in ("removed", "renamed")
            if allow_deprecated_removal and is_gone and before and _was_deprecated(before, each.name):
                change = Accepted.of(change, "It was deprecated.")
            key = change.source, change.name, verb, change.detail
            changes[key] = max(change, changes.get(key, change))  # alternatives may give one change twice
    return sorted(changes.values())


def _counterparts(old: Model, new: Model) -> Iterator[tuple[str, Source | None, Source | None]]:
    """Sources pair up by name. If one of a kind is left on each side, the manifest has only renamed it."""
    for kind in KINDS:
        before, after = ({n: s for n, s in model.sources.items() if s.kind == kind} for model in (old, new))
        yield from ((name, before.pop(name), after.pop(name)) for name in before.keys() & after.keys())
        if len(before) == len(after) == 1:
            yield next(iter(after)), before.popitem()[1], after.popitem()[1]
        yield from ((name, source, None) for name, source in before.items())
        yield from ((name, None, source) for name, source in after.items())


def _differences(old: Source | None, new: Source | None) -> Judged:
    if old is None:
        return [(added().under(label(item)), NO) for item in (new.items if new else ())]
    if new is None:
        breaks = REMOVED.breaks(KINDS[old.kind].flow)
        return [(REMOVED.under(label(item)), NO if item.status else breaks) for item in old.items]
    found = [(each, each.breaks(way)) for each, way in compare_items(old, new)]
    return [
        (each, NO if old.status(each.name) or (each.change == "added" and new.status(each.name)) else breaks)
        for each, breaks in _with_renames(_with_noted(found, old, new), old, new)
    ]


def _was_deprecated(source: Source, name: Name) -> bool:
    """It, or something that it is part of."""
    item: Item | None = source.root
    for step in name.steps:
        item = item and (item.at(step) or item.child(step.text))
        if item and item.deprecated:
            return True
    return False


def _with_noted(found: Judged, old: Source, new: Source) -> Judged:
    """Schemas are compared as the code gives them. This adds what notes say of their keys."""
    said = {(each.change, each.name) for each, _ in found if each.change == "deprecated"}
    for written in {*old.root.notes, *new.root.notes}:
        if (before := old.find(written)) and (after := new.find(written)) and before.name == after.name:
            noted = (each.under(label(after)) for each in harmless_changes(before, after))
            found += [(each, NO) for each in noted if (each.change, each.name) not in said]
    return found


def _with_renames(found: Judged, old: Source, new: Source) -> Judged:
    gone = {str(each.name): each.name for each, _ in found if each.change == "removed"}
    replaced: set[tuple[str, str]] = set()
    for name, note in new.root.notes.items():
        for former in note.get("formerly", ()):
            item = old.find(former)
            was = gone.get(former) or (item.name if item else Name())
            if any(str(outer) in gone for outer in was.outer()):
                replaced |= {(str(was), "removed"), (name, "added")}
                renamed = Difference("renamed", f"now `{name}`", name=was)
                found.append((renamed, REMOVED.breaks(KINDS[new.kind].flow)))
    return [(each, breaks) for each, breaks in found if (str(each.name), each.change) not in replaced]
