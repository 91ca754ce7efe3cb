"""Events: the members of a union, each under the value of its tag."""

from collections.abc import Iterator
from typing import Any

from refsync.errors import RefsyncError
from refsync.readers.entries import Entry, compact, dedent, stored_entries
from refsync.readers.programs import Programs
from refsync.readers.schemas import fetch_schema, inlined, used_shapes
from refsync.readers.spec import Reading, SourceSpec, Subject
from refsync.schema.keywords import Node
from refsync.schema.shape import Shape

_USUAL_TAGS = ("type", "event", "event_type", "eventType", "kind", "event_name", "name", "method")

Member = tuple[Node, Shape]


def read(spec: SourceSpec, subject: Subject, programs: Programs) -> Reading:
    schema, bundler, facts = fetch_schema(spec, subject, programs)
    members = list(_members(schema, Shape(schema, bundler.shapes), set()))
    records = [shape for _, shape in members if shape.values is None]
    tag = _tag(records, facts.get("tags", ()))
    found: dict[str, list[Entry]] = {}
    for node, shape in members:
        for entry in _entries(node, shape, tag):
            found.setdefault(entry["name"], []).append(entry)
    if not found:
        raise RefsyncError(
            f"{spec.python or spec.file or 'the schema'} holds no events: give a union or an enum"
        )
    entries = [_merged(variants) for variants in found.values()]
    shapes = used_shapes(bundler, [entry["schema"] for entry in entries if "schema" in entry])
    source = {"kind": "events", **stored_entries(entries), "tag": tag, "shapes": shapes}
    return Reading(
        compact(source), (), [*facts.get("warnings", ()), *bundler.warnings], bundler.page_warnings
    )


def _members(node: Node, shape: Shape, outer: set[str]) -> Iterator[Member]:
    """Unions within the union are flattened. Fields that stand beside one belong to each of its members."""
    if not shape.choices:
        if shape.types != ["null"]:
            yield node, shape
    elif outer.isdisjoint(shape.names):
        common = compact({"properties": shape.properties, "required": sorted(shape.required)})
        for choice in shape.choices[0][1]:
            inner: Node = {"allOf": [choice, common]} if common else choice
            yield from _members(inner, shape.view(inner), outer.union(shape.names))


def _tag(records: list[Shape], declared: list[str]) -> str | None:
    """The field whose fixed values tell the most events apart. A declared discriminator always wins."""
    fields = dict.fromkeys(
        [*declared, *_USUAL_TAGS, *(name for shape in records for name in shape.properties)]
    )

    def score(field: str) -> tuple[bool, int, bool]:
        values = [tuple(_tag_values(shape, field)) for shape in records]
        distinct = len(set(filter(None, values)))
        return bool(distinct) and field in declared, distinct, all(len(each) == 1 for each in values)

    best = max(fields, key=score)
    is_declared, distinct, single = score(best)
    tells_apart = distinct > 1 or (distinct == len(records) == 1 and (single or best in _USUAL_TAGS))
    return best if is_declared or tells_apart else None


def _tag_values(record: Shape, field: str) -> list[str]:
    if field not in record.properties:
        return []
    shape = record.view(record.properties[field])
    values = [each.value for option in shape.possible() for each in option.values or ()]
    # `type: Kind = Kind.STARTED` allows every kind, and means one.
    if field in _USUAL_TAGS and isinstance(shape.default, str) and (shape.names or not values):
        values = [shape.default]
    return [str(value) for value in values if value not in (None, "")]


def _entries(node: Node, shape: Shape, tag: str | None) -> list[Entry]:
    if shape.values is not None:
        alone = shape.description if len(shape.values) == 1 else ""
        return [
            {"name": str(each.value), "description": dedent(each.description or alone)}
            for each in shape.values
            if each.value not in (None, "")
        ]
    names = (tag and _tag_values(shape, tag)) or shape.names[:1] or shape.every("title")[:1]
    if not names and shape.properties:
        raise RefsyncError(f"the event with the fields {', '.join(shape.properties)} has no tag and no name")
    schema: Any = inlined(node, shape.shapes)
    if isinstance(schema, dict):
        schema = {
            k: v for k, v in schema.items() if k not in ("description", "deprecated", "deprecationMessage")
        }
    entry = {"description": dedent(shape.description), "deprecated": shape.deprecated, "schema": schema}
    return [{"name": name, **entry} for name in names]


def _merged(variants: list[Entry]) -> Entry:
    """Members that share a tag are forms of one event."""
    forms = [each for index, each in enumerate(variants) if each not in variants[:index] and "schema" in each]
    if len(forms) < 2:
        return (forms or variants)[0]
    schemas = [form["schema"] | compact({"description": form["description"]}) for form in forms]
    return {"name": forms[0]["name"], "schema": {"anyOf": schemas}}
