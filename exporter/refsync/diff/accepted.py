"""The breaks that a project has chosen to let pass."""

import re

from refsync.diff.changes import Accepted, Change
from refsync.diff.sources import compare
from refsync.documents import read_text
from refsync.manifest import Manifest
from refsync.model.sources import Model
from refsync.validation import TypedFile

_HAS_ENTRIES = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)  # after a release, only comments may be left


def review(manifest: Manifest, old: Model, new: Model) -> list[Change]:
    """Every change. A break that the manifest's `diff` lets pass comes as an `Accepted`."""
    reasons: dict[tuple[str, ...], str] = {}
    if (path := manifest.diff.accepted) and _HAS_ENTRIES.search(read_text(manifest.root / path, path)):
        for entry in TypedFile(manifest.root / path, path, "accepted").value:
            key = entry["source"], entry["name"], entry["change"], entry.get("detail", "")
            reasons[key] = entry["reason"]
    changes = compare(old, new, allow_deprecated_removal=manifest.diff.allow_deprecated_removal)
    return [
        Accepted.of(each, reason)
        if each.breaking and (reason := reasons.get((each.source, each.name, each.change, each.detail)))
        else each
        for each in changes
    ]
