"""Settings: one schema, and a summary of its top-level keys."""

from typing import TYPE_CHECKING

from refsync.readers.entries import Entry, by_name, compact, opened, used_shapes
from refsync.readers.schemas import fetch_schema
from refsync.readers.spec import Reading, SourceSpec, Subject
from refsync.schema.keywords import Node
from refsync.schema.shape import MISSING, Shape
from refsync.schema.typenames import TypeNames

if TYPE_CHECKING:
    from refsync.readers.programs import Programs


def read(spec: SourceSpec, subject: Subject, programs: "Programs") -> Reading:
    schema, bundler, facts = fetch_schema(spec, subject, programs)
    shapes = bundler.shapes
    if bundler.generated:
        schema = opened(schema, shapes)
        shapes = used_shapes(bundler, [schema])
    source = {
        "kind": "config",
        "entries": _entries(Shape(schema, shapes)),
        "schema": schema,
        "shapes": shapes,
        "syntax": spec.syntax or facts.get("syntax"),
        "coerces": facts.get("coerces"),
    }
    return Reading(
        compact(source) | {"schema": schema}, warnings=[*facts.get("warnings", ()), *bundler.warnings]
    )


def _entries(root: Shape) -> list[Entry]:
    keys: dict[str, list[Node]] = {}
    for shape in root.possible():
        for name, node in shape.properties.items():
            if name and node is not False:
                keys.setdefault(name, []).append(node)
    required, type_name = root.required, TypeNames()
    return by_name(
        _summary(name, nodes, root, type_name) | {"required": name in required}
        for name, nodes in keys.items()
    )


def _summary(name: str, nodes: list[Node], root: Shape, type_name: TypeNames) -> Entry:
    """`nodes` holds the key's schema in each alternative that has it."""
    views = [root.view(node) for node in nodes]
    # A branch that only constrains the key says nothing of its type.
    typed = [
        node for node, view in zip(nodes, views, strict=True) if len(nodes) > 1 and type_name(view) != "any"
    ]
    entry = {
        "name": name,
        "type": type_name(root.view({"anyOf": typed}) if typed else views[0]),
        "description": next(filter(None, map(_description, views)), ""),
        "deprecated": views[0].deprecated,
    }
    return entry if views[0].default is MISSING else entry | {"default": views[0].default}


def _description(shape: Shape) -> str:
    """An optional section is described by the one alternative that is not null."""
    if shape.description or [len(nodes) for _, nodes in shape.choices] != [2]:
        return shape.description
    others = [view for view in map(shape.view, shape.choices[0][1]) if view.types != ["null"]]
    return others[0].description if len(others) == 1 else ""
