"""Compares each pair of schemas once, however many names lead to it, and then names what differs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from refsync.diff.changes import NO, YES, Answer, Difference, Flow, harmless_changes, identity
from refsync.diff.claims import Side
from refsync.diff.pairs import Inner, Pair
from refsync.diff.solver import Solver
from refsync.diff.translation import Translator
from refsync.model.contents import Contents
from refsync.model.names import Name
from refsync.schema.keywords import ANNOTATIONS, Node
from refsync.schema.shape import Shape

MAX_NAMES = 20
"""A change to a shared shape is listed under this many of its names, the shortest first."""

_ONLY_DESCRIBING = ANNOTATIONS - {"format"} | {"$ref", "allOf"}


@dataclass(eq=False)
class _Compared:
    pair: Pair
    differences: list[Difference]
    parts: frozenset[int]
    """The ids of the schema objects that the two values are made of, in any alternative."""
    inner: list[tuple[Inner, "_Compared"]] = field(default_factory=list)
    outer: list["_Compared"] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Visit:
    """A pair under one of its names."""

    name: Name
    compared: _Compared
    flow: Flow
    above: "_Visit | None" = None
    through: Inner | None = None

    def path(self) -> Iterator["_Visit"]:
        visit: _Visit | None = self
        while visit:
            yield visit
            visit = visit.above

    @cached_property
    def reach(self) -> tuple[Answer, Answer]:
        return self.above.compared.pair.reach(self.through) if self.above and self.through else (YES, YES)

    @cached_property
    def included(self) -> list["_Visit"]:
        """The values around it whose schema is also a part of its own, as in a recursive shape."""
        outer = self.above.path() if self.above else ()
        return [each for each in outer if each.compared.parts and each.compared.parts <= self.compared.parts]

    @cached_property
    def differences(self) -> list[Difference]:
        """Without those that are listed for a value that it includes."""
        listed = {each for outer in self.included for each in outer.differences}
        own = (each for each in self.compared.differences if each not in listed)
        return list(filter(None, (_in_context(each, self) for each in own)))

    def inner(self) -> list[tuple[Inner, _Compared]]:
        """Without those of a value that it includes, unless alternatives could make them matter only here."""
        included = self.included if self.compared.pair.has_one_form else ()
        listed = {(i.name, i.is_part, compared) for outer in included for i, compared in outer.compared.inner}
        return [
            (i, compared)
            for i, compared in self.compared.inner
            if (i.name, i.is_part, compared) not in listed
        ]


class Schemas:
    """The schemas of one source, before and after."""

    def __init__(self, old: Mapping[str, Node], new: Mapping[str, Node]) -> None:
        solver = Solver()
        self._old, self._new = (Side(Contents([]), Translator(shapes), solver, {}) for shapes in (old, new))
        self._inner = cache(self._compare_inner)
        self._known: dict[tuple[object, object], _Compared] = {}
        self._all: list[_Compared] = []
        self._tops: list[_Visit] = []

    def add(self, name: Name, old: Contents, new: Contents, flow: Flow) -> None:
        """An item without a schema counts as an object without fields."""
        if old.shapes or new.shapes:
            old, new = (
                each if each.shapes else Contents([Shape({"type": "object"}, {})]) for each in (old, new)
            )
            self._tops.append(_Visit(name, self._compare(old, new), flow))

    def differences(self) -> Iterator[tuple[Difference, Flow]]:
        for outer in self._all:  # grows as it goes
            for inner in outer.pair.inner:
                compared, said = self._inner(inner.old, inner.new)
                outer.inner.append((inner, compared))
                compared.outer.append(outer)
                if said and not inner.is_part:
                    outer.differences += (each.under(inner.name) for each in said)
        differing = _reachable((each for each in self._all if each.differences), upward=True)
        visits, cut_short = _visits(self._tops, differing)
        for visit in visits:
            for difference in visit.differences:
                more = "also under other names" if visit.compared in cut_short else ""
                detail = "; ".join(filter(None, [difference.detail, more]))
                yield difference.under(visit.name)._replace(detail=detail), visit.flow

    def _compare_inner(self, old: Contents, new: Contents) -> tuple[_Compared, list[Difference]]:
        said = (
            harmless_changes(_most_described(old), _most_described(new)) if old.shapes and new.shapes else ()
        )
        return self._compare(old, new), list(said)

    def _compare(self, old: Contents, new: Contents) -> _Compared:
        key = _identity(old), _identity(new)
        if key not in self._known:
            pair = Pair(replace(self._old, contents=old), replace(self._new, contents=new))
            parts = frozenset(part for shape in (*old.possible, *new.possible) for part in _part_ids(shape))
            self._known[key] = _Compared(pair, list(pair.differences()), parts)
            self._all.append(self._known[key])
        return self._known[key]


def _identity(contents: Contents) -> object:
    """Equal for all references to one shape, whatever each says about it."""
    return frozenset((shape.never, *_part_ids(shape)) for shape in contents.shapes)


def _part_ids(shape: Shape) -> Iterator[int]:
    return (id(part) for part in shape.parts if not _ONLY_DESCRIBING.issuperset(part))


def _most_described(contents: Contents) -> Shape:
    """One of a key's schemas, whatever the order of the alternatives that give them."""
    if len(contents.shapes) == 1:
        return contents.shapes[0]
    return max(contents.shapes, key=lambda s: (bool(s.deprecated), identity(s.default), s.description))


def _reachable(start: Iterable[_Compared], upward: bool) -> set[_Compared]:
    stack = list(start)
    found = set(stack)
    while stack:
        each = stack.pop()
        fresh = set(each.outer if upward else (inner for _, inner in each.inner)) - found
        found |= fresh
        stack += fresh
    return found


def _visits(tops: list[_Visit], differing: set[_Compared]) -> tuple[list[_Visit], set[_Compared]]:
    """Each name of each pair that differs, and the pairs that have too many to list."""
    visits, cut_short = list(tops), set()
    counts: Counter[tuple[_Compared, Flow]] = Counter()
    for visit in visits:  # grows as it goes
        path = {each.compared for each in visit.path()}
        for inner, compared in visit.inner():
            if compared not in differing or compared in path:
                continue
            below = _Visit(Name(visit.name.steps + inner.name.steps), compared, visit.flow, visit, inner)
            if not inner.is_part or any(below.reach):
                counts[compared, visit.flow] += 1
                if counts[compared, visit.flow] <= MAX_NAMES:
                    visits.append(below)
                else:
                    cut_short.add(compared)
    return visits, _reachable(cut_short, upward=False)


def _in_context(difference: Difference, visit: _Visit) -> Difference | None:
    """The schemas around a value may cancel the effect of a change to it. A removal always counts."""
    if difference.change == "removed" or not (difference.narrows or difference.widens):
        return difference
    narrows = difference.narrows if all(each.reach[0] for each in visit.path()) else NO
    widens = difference.widens if all(each.reach[1] for each in visit.path()) else NO
    is_left = narrows or widens or difference.change == "added"
    return difference._replace(narrows=narrows, widens=widens) if is_left else None
