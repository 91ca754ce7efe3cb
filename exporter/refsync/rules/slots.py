"""What may stand at one place in a document, in any of its schema's alternatives."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from refsync.schema.keywords import ANNOTATIONS, REMOTE, Node
from refsync.schema.shape import Shape


class Slot:
    """Alternatives are pooled: whatever one of them allows is allowed, since examples are fragments."""

    def __init__(self, shapes: list[Shape]) -> None:
        # A recursive union would otherwise double the list at each level.
        self.shapes = list({tuple(map(id, shape.parts)): shape for shape in shapes}.values())
        self._children: dict[str, Slot | None] = {}

    @classmethod
    def of(cls, node: Node, source: Mapping[str, Any]) -> "Slot":
        return cls([Shape.of(node, source)])

    @cached_property
    def possible(self) -> list[Shape]:
        return [each for shape in self.shapes for each in shape.possible()]

    @cached_property
    def named(self) -> frozenset[str]:
        return frozenset(key for shape in self.possible for key in shape.properties)

    def child(self, key: str) -> "Slot | None":
        """None unless the key is named, or its value is described as a map's."""
        if key not in self._children:
            found = [each for shape in self.shapes for each in shape.child(key)]
            if key not in self.named and all(each.keywords.keys() <= ANNOTATIONS for each in found):
                is_pattern = any(shape.patterns and shape.additional is False for shape in self.possible)
                found = found if is_pattern else []
            self._children[key] = Slot(found) if found else None
        return self._children[key]

    def item(self, index: int) -> "Slot | None":
        nodes = [(s, s.prefix[index] if index < len(s.prefix) else s.items) for s in self.possible]
        found = [shape.view(node) for shape, node in nodes if node is not None]
        return Slot(found) if found else None

    @cached_property
    def closed(self) -> bool:
        """No alternative takes a key that it does not describe."""
        return all(_is_closed(shape, {}) for shape in self.shapes)

    @cached_property
    def invites_more(self) -> bool:
        """The schema says outright that there may be other keys."""
        return self.free or any(shape.additional not in (None, False) for shape in self.possible)

    @cached_property
    def free(self) -> bool:
        """Some alternative is any object at all, or one that is described elsewhere."""
        if any(REMOTE in shape.keywords for shape in self.possible):
            return True
        unions = [shape for shape in self.shapes if not shape.properties]
        return any(_is_any_object(each) for shape in unions for each in _alternatives(shape))


def _alternatives(shape: Shape) -> Iterator[Shape]:
    return (shape.view(node) for _, nodes in shape.choices for node in nodes)


def _is_any_object(shape: Shape) -> bool:
    said = shape.keywords.keys() - ANNOTATIONS - {"$ref", "type", "additionalProperties"}
    return (
        not shape.never
        and not said
        and "object" in (shape.types or ["object"])
        and (shape.additional in (None, True, {}))
    )


def _is_closed(shape: Shape, seen: dict[int, bool]) -> bool:
    if shape.never or shape.additional is False or "object" not in (shape.types or ["object"]):
        return True

    def closed(node: Node) -> bool:
        if id(node) not in seen:
            seen[id(node)] = True
            seen[id(node)] = _is_closed(shape.view(node), seen)
        return seen[id(node)]

    return shape.values is not None or any(all(map(closed, nodes)) for _, nodes in shape.choices)
