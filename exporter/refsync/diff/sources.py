"""Compares two models, source by source, and applies what their notes say."""

from collections.abc import Iterator

from refsync.diff.changes import Change, Difference, remarks
from refsync.diff.items import compare_items, label
from refsync.kinds import KINDS
from refsync.model.names import Name
from refsync.model.sources import Model, Source


def compare(old: Model, new: Model) -> list[Change]:
    """Every change, by source and name."""
    changes: set[Change] = set()
    for before, after in _counterparts(old, new):
        if before and after:
            changes.update(_changes(before, after, from_first_release="refsync" not in old.dataset))
        elif after:
            changes.update(Change(after.name, str(label(item)), "added", False) for item in after.items)
        elif before:
            is_used = KINDS[before.kind].flow != "neither"
            changes.update(
                Change(before.name, str(label(item)), "removed", is_used and not item.status)
                for item in before.items
            )
    return sorted(changes)


def _counterparts(old: Model, new: Model) -> Iterator[tuple[Source | None, Source | None]]:
    """A source's name is the manifest's, not the program's: the one left of each kind is the same source."""
    for kind in KINDS:
        before, after = ({n: s for n, s in model.sources.items() if s.kind == kind} for model in (old, new))
        yield from ((before.pop(name), after.pop(name)) for name in before.keys() & after.keys())
        if len(before) == len(after) == 1:
            yield before.popitem()[1], after.popitem()[1]
        yield from ((source, None) for source in before.values())
        yield from ((None, source) for source in after.values())


def _changes(old: Source, new: Source, from_first_release: bool) -> Iterator[Change]:
    found = [(each, each.breaks(flow)) for each, flow in compare_items(old, new)]
    found = _with_renames(_with_noted(found, old, new), old, new)
    for each, breaks in found:
        is_private = old.status(each.name) or (each.change == "added" and new.status(each.name))
        if not (each.newly_read and from_first_release):
            yield Change(
                new.name, str(each.name) or new.name, each.change, breaks and not is_private, each.detail
            )


Judged = list[tuple[Difference, bool]]


def _with_noted(found: Judged, old: Source, new: Source) -> Judged:
    """Schemas are compared as the code gives them. This adds what notes say of their keys."""
    said = {(each.change, each.name) for each, _ in found if each.change == "deprecated"}
    for written in {*old.root.notes, *new.root.notes}:
        if (before := old.find(written)) and (after := new.find(written)) and before.name == after.name:
            noted = (each.under(label(after)) for each in remarks(before, after))
            found += [(each, False) for each in noted if (each.change, each.name) not in said]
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
                found.append((renamed, KINDS[new.kind].flow != "neither"))
    return [(each, breaks) for each, breaks in found if (str(each.name), each.change) not in replaced]
