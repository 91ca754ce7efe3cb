"""Compares two datasets, source by source."""

from collections.abc import Iterator

from refsync.diff.changes import Change, Difference
from refsync.diff.graph import Root, compare_roots
from refsync.diff.kinds import KINDS
from refsync.diff.notes import with_notes
from refsync.errors import RefsyncError
from refsync.model.dataset import Source
from refsync.model.sources import Model


def compare(old: Model, new: Model) -> list[Change]:
    """Every change, by source and name."""
    changes = []
    for name, before, after in _counterparts(old.dataset["sources"], new.dataset["sources"]):
        try:
            found = list(_source(name, before, after))
        except (KeyError, TypeError, AttributeError, RecursionError) as error:
            # Only the frame of a stored dataset is checked when it is read.
            message = f"the source `{name}` cannot be compared: one of the datasets is damaged ({error!r})"
            raise RefsyncError(message) from error
        changes += with_notes(found, name, before or {}, after or {})
    return sorted(set(changes))


def _counterparts(
    old: dict[str, Source], new: dict[str, Source]
) -> Iterator[tuple[str, Source | None, Source | None]]:
    """A source's name is the manifest's, not the program's: the one left of each kind is the same source."""
    kept = [name for name in new if name in old and old[name]["kind"] == new[name]["kind"]]
    yield from ((name, old[name], new[name]) for name in kept)
    for kind in sorted({source["kind"] for source in (*old.values(), *new.values())}):
        gone, come = (
            [n for n, s in side.items() if s["kind"] == kind and n not in kept] for side in (old, new)
        )
        if len(gone) == len(come) == 1:
            yield come[0], old[gone[0]], new[come[0]]
        else:
            yield from ((name, old[name], None) for name in gone)
            yield from ((name, None, new[name]) for name in come)


def _source(name: str, old: Source | None, new: Source | None) -> Iterator[Change]:
    kind = (new or old or {})["kind"]
    if old is None or new is None:
        for entry in (new or old or {})["entries"]:
            yield Change(name, entry["name"], "added" if new else "removed", not new and kind != "data")
        return
    found = list(KINDS[kind](old, new))
    differences = [(each, kind == "events") for each in found if isinstance(each, Difference)]
    differences += compare_roots([each for each in found if isinstance(each, Root)], old, new)
    for each, is_output in differences:
        breaking = each.breaks_output if is_output else each.breaks_input
        yield Change(name, each.name.removeprefix(".") or name, each.change, breaking, each.detail)
