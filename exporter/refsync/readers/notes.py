"""A notes file: what the code cannot say about a source."""

import re
from pathlib import Path
from typing import Any

from refsync.documents import read_text
from refsync.errors import nearest
from refsync.findings import Finding
from refsync.model.dataset import Source
from refsync.readers.entries import by_name, compact
from refsync.readers.names import Names, typed_key
from refsync.readers.spec import Reading
from refsync.validation import TypedFile


def add_notes(reading: Reading, root: Path, shown: str) -> Reading:
    """The reading with its notes, without the findings that they answer, and with one per stale note."""
    if not re.search(r"^\s*(?!---\s*$)[^#\s]", read_text(root / shown, shown), re.MULTILINE):
        return reading  # its last note was removed
    file = TypedFile(root / shown, shown, "notes")
    source = _with_declared(reading.source, file)
    names, notes, stale = Names(source), {}, []
    for name, written in file.value.items():
        if (full := names.resolve(name)) is None:
            stale.append(_stale(name, names, file))
        elif full in notes:
            raise file.error([name], f"this is a second note on `{full}`. Join the two.")
        elif note := _normal(written):
            notes[full] = note
    if source["kind"] != "data":
        source["entries"] = [entry | _overlay(entry, notes) for entry in source["entries"]]
    if notes:
        source["notes"] = dict(sorted(notes.items()))
    return Reading(source, [*_unanswered(reading, source), *stale], reading.warnings)


def _with_declared(source: Source, file: TypedFile) -> Source:
    declared = [name for name, note in file.value.items() if isinstance(note, dict) and note.get("declare")]
    if not declared:
        return dict(source)
    if source["kind"] != "env":
        raise file.error([declared[0], "declare"], "`declare` is only for environment variables")
    entries = {name: {"name": name} for name in declared if name} | {e["name"]: e for e in source["entries"]}
    return source | {"entries": by_name(entries.values())}


def _normal(written: str | dict[str, Any]) -> dict[str, Any]:
    note: dict[str, Any] = {"description": written} if isinstance(written, str) else written
    status, formerly = note.get("status"), note.get("formerly")
    deprecated = note.get("deprecated") or status == "deprecated"
    return compact(
        {
            "description": note.get("description", "").strip(),
            "status": status != "deprecated" and status,
            "deprecated": deprecated.strip() if isinstance(deprecated, str) else deprecated,
            "formerly": [formerly] if isinstance(formerly, str) else formerly,
        }
    )


def _overlay(entry: dict[str, Any], notes: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Another name for a variable shares its note, unless it has its own."""
    own = notes.get(entry["name"]) or notes.get(typed_key(entry["name"]), {})
    note = notes.get(entry.get("alias_of", ""), {}) | own
    return {key: note[key] for key in ("description", "deprecated") if key in note}


def _unanswered(reading: Reading, source: Source) -> list[Finding]:
    if not reading.findings:
        return []
    from refsync.readers.env import undescribed_message

    answered = {name for name, note in source.get("notes", {}).items() if note.keys() - {"formerly"}}
    answered |= {entry["name"] for entry in source["entries"] if entry.get("alias_of") in answered}
    messages = set(map(undescribed_message, answered))
    return [finding for finding in reading.findings if finding.message not in messages]


def _stale(name: str, names: Names, file: TypedFile) -> Finding:
    match = nearest(name, names.near(name))
    rename = f"If it is now `{match}`, move the note there" if match else "If it was renamed, move the note"
    remedy = f"{rename} and list `{name}` under `formerly`. Otherwise remove the note."
    message = f"this note is on `{name}`, which does not exist"
    return Finding("stale-note", Path(file.shown).as_posix(), file.line([name]), message, remedy)
