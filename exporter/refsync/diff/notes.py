"""What the notes add to a comparison: renames, deprecations, and names that are not for users."""

from refsync.diff.changes import Change, remarks
from refsync.model.dataset import Source


def with_notes(changes: list[Change], source: str, old: Source, new: Source) -> list[Change]:
    before, after = old.get("notes", {}), new.get("notes", {})
    gone = {change.name for change in changes if change.change == "removed"}
    come = {change.name for change in changes if change.change == "added"}
    for name, note in after.items():
        for former in note.get("formerly", ()):
            is_new = former not in before.get(name, {}).get("formerly", ())
            if former in gone or (is_new and any(_is_within(former, each) for each in gone)):
                replaced = ((former, "removed"), (name, "added"))
                changes = [change for change in changes if (change.name, change.change) not in replaced]
                changes.append(Change(source, former, "renamed", new["kind"] != "data", f"now `{name}`"))
        if old and not any(_is_within(name, each) for each in come):
            said = {(change.change, change.name) for change in changes}
            found = [each for each in remarks(before.get(name, {}), note) if (each.change, name) not in said]
            changes += [Change(source, name, each.change, False, each.detail) for each in found]
    private = [name for name, note in before.items() if "status" in note]
    private += [name for name, note in after.items() if "status" in note and name in come]
    return [
        change._replace(breaking=False) if any(_is_within(change.name, each) for each in private) else change
        for change in changes
    ]


def _is_within(name: str, outer: str) -> bool:
    return name == outer or name.startswith((f"{outer}.", f"{outer}[", f"{outer} ", f"{outer}("))
