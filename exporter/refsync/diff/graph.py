"""Compares each pair of shapes once, however many names lead to it, and then names what differs."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from refsync.diff.changes import Difference, Flow, remarks
from refsync.diff.forms import Forms, Key, key_of
from refsync.diff.pairs import Inner, compare_pair
from refsync.model.contents import Contents
from refsync.model.names import Name
from refsync.schema.keywords import Node
from refsync.schema.shape import Shape

MAX_NAMES = 20
"""A change to a shared shape is listed under this many of its names, the shortest first."""


@dataclass(eq=False)
class _Pair:
    differences: list[Difference] = field(default_factory=list)
    remarks: list[Difference] = field(default_factory=list)
    inner: list[tuple[Name, "_Pair"]] = field(default_factory=list)
    conditions: list[tuple[str, "_Pair"]] = field(default_factory=list)
    outer: list["_Pair"] = field(default_factory=list)


class Schemas:
    """The schemas of one source, before and after."""

    def __init__(self, old: Mapping[str, Node], new: Mapping[str, Node]) -> None:
        self._old, self._new = Forms(old), Forms(new)
        self._tops: dict[Flow, _Pair] = {}
        self._pairs: dict[tuple[Key, Key], _Pair] = {}
        self._links: dict[tuple[int, int], tuple[Inner, _Pair, list[Difference]]] = {}
        """By the identity of two nodes, which it keeps alive."""
        self._waiting: deque[tuple[_Pair, Shape, Shape]] = deque()

    def add(self, name: Name, old: Contents, new: Contents, flow: Flow) -> None:
        before, after = (
            {"allOf": [each.shapes[0].parts[0] if each.shapes[0].parts else not each.shapes[0].never]}
            if each.shapes
            else {"type": "object"}
            for each in (old, new)
        )
        top = self._tops.setdefault(flow, _Pair())
        said = len(top.remarks)
        self.link(top, Inner(name, before, after))
        del top.remarks[said:]  # the item has them

    def differences(self) -> Iterator[tuple[Difference, Flow]]:
        pairs = [*self._tops.values(), *self.finish()]
        differing = _with_outer(pair for pair in pairs if pair.differences)
        for pair in pairs:
            keywords = [keyword for keyword, inner in pair.conditions if inner in differing]
            pair.differences += [Difference("unclassified", f"its `{each}` changed") for each in keywords]
        noted = _with_outer(pair for pair in pairs if pair.differences or pair.remarks)
        for flow, top in self._tops.items():
            yield from ((difference, flow) for difference in _named(top, noted))

    def link(self, outer: _Pair, inner: Inner) -> None:
        nodes = id(inner.old), id(inner.new)
        if nodes not in self._links:
            old, new = self._old.shape(inner.old), self._new.shape(inner.new)
            key = key_of(old), key_of(new)
            if key not in self._pairs:
                self._pairs[key] = _Pair()
                self._waiting.append((self._pairs[key], old, new))
            self._links[nodes] = inner, self._pairs[key], list(remarks(old, new))
        _, pair, said = self._links[nodes]
        pair.outer.append(outer)
        if inner.condition:
            outer.conditions.append((inner.condition, pair))
        else:
            outer.inner.append((inner.name, pair))
            outer.remarks += [each._replace(name=inner.name) for each in said]

    def finish(self) -> Iterable[_Pair]:
        while self._waiting:
            pair, old, new = self._waiting.popleft()
            for found in compare_pair(old, new, self._old, self._new):
                if isinstance(found, Inner):
                    self.link(pair, found)
                else:
                    pair.differences.append(found)
        return self._pairs.values()


def _with_outer(pairs: Iterable[_Pair]) -> set[_Pair]:
    stack = list(pairs)
    found = set(stack)
    while stack:
        fresh = set(stack.pop().outer) - found
        found |= fresh
        stack += fresh
    return found


def _named(top: _Pair, noted: set[_Pair]) -> Iterator[Difference]:
    visits: list[tuple[Name, _Pair, frozenset[_Pair]]] = [(Name(), top, frozenset())]
    counts: Counter[_Pair] = Counter()
    cut_short: list[_Pair] = []
    for name, pair, above in visits:  # grows as it goes
        path = above | {pair}
        for step, inner in dict.fromkeys(pair.inner):
            if inner in noted and inner not in path:
                counts[inner] += 1
                if counts[inner] <= MAX_NAMES:
                    visits.append((Name(name.steps + step.steps), inner, path))
                else:
                    cut_short.append(inner)
    partial = set(cut_short)
    for pair in cut_short:  # grows as it goes
        fresh = {inner for _, inner in pair.inner} - partial
        partial |= fresh
        cut_short += fresh
    for name, pair, _ in visits:
        for difference in pair.differences + pair.remarks:
            more = "also under other names" if pair in partial else ""
            detail = "; ".join(filter(None, [difference.detail, more]))
            yield difference.under(name)._replace(detail=detail)
