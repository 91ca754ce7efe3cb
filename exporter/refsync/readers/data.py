"""Any JSON-like value, for templates."""

from typing import Any

from refsync.documents import load
from refsync.readers.programs import Programs
from refsync.readers.spec import Reading, SourceSpec, Subject


def read(spec: SourceSpec, subject: Subject, programs: Programs) -> Reading:
    if spec.file:
        value = load(subject.root / spec.file, spec.file)
    else:
        value = programs.probe(spec)["value"] if spec.python else programs.printed_json(spec)
    entries = [{"name": name} for name in _names(value)]
    return Reading({"kind": "data", "entries": entries, "value": value})


def _names(value: Any) -> list[str]:
    """A mapping's keys, sorted. A list's names, in its own order, if every item has one."""
    if not isinstance(value, list):
        return sorted(value) if isinstance(value, dict) else []
    names: list[Any] = [item.get("name") if isinstance(item, dict) else item for item in value]
    return names if all(isinstance(name, str) for name in names) else []
