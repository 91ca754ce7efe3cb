"""Settings: one schema, and a summary of its top-level keys."""

from typing import Any

from refsync.kinds.config import resolve
from refsync.model.items import Item
from refsync.readers.entries import Entry, by_name, compact
from refsync.readers.programs import Programs
from refsync.readers.schemas import fetch_schema, inlined, used_shapes
from refsync.readers.spec import Reading, SourceSpec, Subject
from refsync.schema.shape import MISSING


def read(spec: SourceSpec, subject: Subject, programs: Programs) -> Reading:
    schema, bundler, facts = fetch_schema(spec, subject, programs)
    shapes = bundler.shapes
    if bundler.generated:
        schema = inlined(schema, shapes)
        shapes = used_shapes(bundler, [schema])
    known = {"shapes": shapes, "syntax": spec.syntax or facts.get("syntax"), "coerces": facts.get("coerces")}
    source: Any = {"kind": "config", "schema": schema, **compact(known)}
    keys = [item for item in resolve(spec.name, source).items if item.name.steps[0].kind == "key"]
    source["entries"] = by_name(_summary(item) for item in keys if item.name.last)
    return Reading(source, (), [*facts.get("warnings", ()), *bundler.warnings], bundler.page_warnings)


def _summary(item: Item) -> Entry:
    """For those who read the dataset's entries, and not its schema."""
    entry = {key: getattr(item, key) for key in ("type", "description", "deprecated", "required", "default")}
    return {"name": item.name.last} | {key: value for key, value in entry.items() if value is not MISSING}
