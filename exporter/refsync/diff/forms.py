"""A schema as the list of forms that its value can take, however the schema spells them."""

import json
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from typing import Any

from refsync.diff.changes import identity
from refsync.schema.keywords import ANNOTATIONS, KNOWN, SCHEMA_LISTS, SCHEMA_MAPS, SCHEMA_SLOTS, Node
from refsync.schema.shape import Shape

FAMILIES = ("string", "number", "boolean", "array", "object", "null")
"""JSON's types. An integer is a number with a limit."""

_CONSTRAINTS = (KNOWN - ANNOTATIONS - {"$ref", "allOf", "anyOf", "oneOf"}) | {"format"}
_FAMILY: dict[type, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}
_IMPLIED = {"object": ("properties", "patternProperties"), "array": ("items", "prefixItems")}
_MAX_COMBINATIONS = 256

Key = frozenset[int]


def family_of(value: Any) -> str:
    return _FAMILY.get(type(value), "null")


def families(form: Shape) -> list[str]:
    types = form.types
    if types is None:
        types = [name for name, hints in _IMPLIED.items() if any(h in form.keywords for h in hints)] or [
            *FAMILIES
        ]
    allowed = {"number" if name == "integer" else name for name in types}
    if (values := form.values) is not None:
        allowed &= {family_of(each.value) for each in values}
    return [name for name in FAMILIES if name in allowed]


def key_of(shape: Shape) -> Key:
    """Equal for all references to one shape, whatever each says about it."""
    parts = [id(part) for part in shape.parts if not _CONSTRAINTS.isdisjoint(part)]
    return frozenset([*parts, *(id(nodes) for _, nodes in shape.choices), *([0] if shape.never else [])])


class Forms:
    """For one source. It keeps what it makes, since shapes are told apart by their identity."""

    def __init__(self, shapes: Mapping[str, Node]) -> None:
        self._shapes = shapes
        self._bare: dict[int, tuple[Node, Node]] = {}
        self._forms: dict[Key, list[Shape]] = {}
        self._signatures: dict[tuple[Key, int], int] = {}

    def shape(self, node: Node | None) -> Shape:
        return Shape(True if node is None else node, self._shapes)

    def of(self, shape: Shape) -> list[Shape]:
        """Shapes without alternatives, unless there are too many ways to combine them."""
        key = key_of(shape)
        if key not in self._forms:
            self._forms[key] = []  # a union that holds itself adds nothing
            self._forms[key] = list({key_of(form): form for form in self._expand(shape)}.values())
        return self._forms[key]

    def _expand(self, shape: Shape) -> Iterable[Shape]:
        if shape.never or not shape.choices:
            return [] if shape.never else [shape]
        groups = [
            [form for node in nodes for form in self.of(shape.view(node))] for _, nodes in shape.choices
        ]
        if len(groups) > 1 and prod(map(len, groups)) > _MAX_COMBINATIONS:
            return [shape]
        own = [self._without_alternatives(part) for part in shape.parts if not _CONSTRAINTS.isdisjoint(part)]
        combined = ([part for form in forms for part in form.parts] for forms in product(*groups))
        return [self.shape({"allOf": [*own, *self._distinct(parts)]}) for parts in combined]

    def _distinct(self, parts: list[dict[str, Any]]) -> list[Node]:
        bare = (self._without_alternatives(part) for part in parts if not _CONSTRAINTS.isdisjoint(part))
        return list({id(part): part for part in bare}.values())

    def _without_alternatives(self, part: dict[str, Any]) -> Node:
        if part.keys().isdisjoint(("$ref", "allOf", "anyOf", "oneOf")):
            return part
        if id(part) not in self._bare:
            self._bare[id(part)] = part, {key: value for key, value in part.items() if key in _CONSTRAINTS}
        return self._bare[id(part)][1]

    def signature(self, shape: Shape, depth: int = 4) -> int:
        """Equal for shapes that are alike to this depth, in any order and under any names."""
        key = key_of(shape), depth
        if key not in self._signatures:
            facts = [
                frozenset(
                    (k, self._fact(k, v, depth))
                    for p in form.parts
                    for k, v in p.items()
                    if k in _CONSTRAINTS
                )
                for form in self.of(shape)
            ]
            self._signatures[key] = hash(frozenset(facts))
        return self._signatures[key]

    def _fact(self, keyword: str, value: Any, depth: int) -> object:
        def inner(node: Node) -> int:
            return self.signature(self.shape(node), depth - 1) if depth else 0

        if keyword in SCHEMA_MAPS:
            return frozenset((name, inner(node)) for name, node in value.items())
        if keyword in SCHEMA_LISTS:
            return tuple(map(inner, value))
        if keyword in SCHEMA_SLOTS:
            return inner(value)
        return (
            frozenset(map(identity, value)) if isinstance(value, list) else json.dumps(value, sort_keys=True)
        )
