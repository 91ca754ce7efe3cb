"""Which shapes are repeated where they are used, and which appear once and are linked."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from refsync.schema.keywords import Node, shape_name, walk

_SMALL = 700
"""Characters of JSON. Repeating only what is under a fixed size keeps a page linear in its schema."""
_MAX_HOPS = 8


class Sharing:
    def __init__(self, roots: Iterable[Node], shapes: Mapping[str, Node]) -> None:
        self._shapes = shapes
        parts = {name: list(walk(node)) for name, node in shapes.items()}
        self._refs = {name: _references(own) for name, own in parts.items()}
        self._own_keys = {name for name, own in parts.items() if any("properties" in part for part in own)}
        self._sizes: dict[str, int | None] = {}
        uses = Counter(_references(walk(*roots)) if shapes else ())
        users: dict[str, list[str]] = {}
        for user, refs in self._refs.items():
            uses.update(refs)
            for name in refs:
                users.setdefault(name, []).append(user)
        self.small = {name for name in shapes if self._size(name, ()) is not None}
        self.with_keys = _reach(self._own_keys, users)
        # What a repeated shape refers to is reached more than once as well.
        passed_on = {name: self._refs[name] for name in self.small}
        self.shared = _reach({name for name, count in uses.items() if count > 1}, passed_on)

    def _size(self, name: str, outer: tuple[str, ...]) -> int | None:
        """The size of a small shape with the small shapes that it refers to; None for any other."""
        if name in outer or len(outer) == _MAX_HOPS or name in self._own_keys:
            # For good, so that every cycle holds a shape that is linked rather than repeated.
            return self._sizes.setdefault(name, None)
        if name not in self._sizes:
            inner = {ref: self._size(ref, (*outer, name)) for ref in self._refs[name]}
            size = len(json.dumps(self._shapes[name])) + sum(inner[ref] or 0 for ref in self._refs[name])
            large = [ref for ref in inner if inner[ref] is None]
            self._sizes.setdefault(name, size if size <= _SMALL and len(large) < 2 else None)
        return self._sizes[name]


def _references(parts: Iterable[dict[str, Any]]) -> list[str]:
    return list(filter(None, map(shape_name, parts)))


def _reach(start: set[str], edges: Mapping[str, list[str]]) -> set[str]:
    reached, waiting = set(start), list(start)
    while waiting:
        fresh = set(edges.get(waiting.pop(), ())) - reached
        reached |= fresh
        waiting += fresh
    return reached
