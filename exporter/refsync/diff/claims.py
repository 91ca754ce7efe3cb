"""A claim puts in words one way in which two schemas seem to differ. The solver confirms or rejects it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from refsync.diff.changes import MAYBE, NO, YES, Answer, identity, listed, shown, value_change, with_digest
from refsync.diff.formulas import (
    FALSE,
    FAMILIES,
    TRUE,
    Formula,
    every,
    family_of,
    has,
    implies,
    negate,
    of_type,
    one_of,
    some,
)
from refsync.diff.solver import Solver
from refsync.diff.translation import LIMITS, WHOLE, Translator, undescribed
from refsync.model.contents import Contents
from refsync.model.names import Name, Step
from refsync.schema.keywords import REMOTE, STRUCTURE, Node
from refsync.schema.shape import MISSING, Shape
from refsync.schema.typenames import type_name

_KEYWORDS = (*LIMITS, "multipleOf", "pattern", "uniqueItems", "format", REMOTE, "dependentRequired")
_KEYWORDS += ("not", "propertyNames", "contains", "contentSchema")
_COMPANIONS = {"contains": ("minContains", "maxContains")}
_JOINING = ("$ref", "allOf", "anyOf", "oneOf", "unevaluatedProperties", "unevaluatedItems")


class Claim(NamedTuple):
    detail: str
    old: Formula
    """What the old schema asks in this respect. A new value that fails it shows a widening."""
    new: Formula
    name: Name = Name()
    narrows_at_most: Answer = YES
    widens_at_most: Answer = YES


@dataclass(frozen=True, eq=False)
class Side:
    """One value's schema, before or after."""

    contents: Contents
    translator: Translator
    solver: Solver
    opened: dict[tuple[int, ...], Contents]
    """A cache for the whole source, by the ids of the nodes: many objects may include one large shape."""

    def members(self) -> dict[Step, Contents]:
        return {step: self._open(nodes) for step, nodes in self.contents.members().items()}

    def _open(self, nodes: list[Node]) -> Contents:
        if (key := tuple(map(id, nodes))) not in self.opened:
            self.opened[key] = self.contents.view(nodes)
        return self.opened[key]

    def formula_of(self, contents: Contents) -> Formula:
        options = list(map(self.translator.of_shape, contents.shapes))
        return options[0] if len(options) == 1 else some(options)

    @cached_property
    def formula(self) -> Formula:
        return self.formula_of(self.contents)

    @cached_property
    def families(self) -> dict[str, Shape]:
        """Each type that it allows, with all that is sure to apply to a value of that type."""
        allowed = (family for family in FAMILIES if self.solver.possible(self.formula, of_type(family)))
        shapes = self.contents.shapes
        return {
            family: shapes[0].view({"allOf": list(self._certain_parts(shapes, family, set()))})
            for family in allowed
        }

    def _certain_parts(self, options: list[Shape], family: str, seen: set[int]) -> Iterator[dict[str, Any]]:
        fitting = [
            each for each in options if self.solver.possible(self.translator.of_shape(each), of_type(family))
        ]
        for shape in fitting if len(fitting) == 1 else ():
            yield from shape.parts[:1]
            for _, nodes in shape.choices:
                if id(nodes) not in seen:
                    yield from self._certain_parts(list(map(shape.view, nodes)), family, seen | {id(nodes)})

    @cached_property
    def tagged(self) -> dict[tuple[tuple[str, str], ...], Contents]:
        """Its alternatives, by the keys that can hold one value only there, as in a tagged union."""
        found: dict[tuple[tuple[str, str], ...], list[Shape]] = {}
        waiting: list[tuple[Shape, list[Any]]] = [(shape, []) for shape in self.contents.shapes]
        seen: set[int] = set()
        for shape, common in waiting:  # grows as it goes
            if shape.choices:
                own = [{k: v for k, v in part.items() if k not in _JOINING} for part in shape.parts]
                nodes = [node for _, nodes in shape.choices for node in nodes if id(node) not in seen]
                seen.update(map(id, nodes))
                waiting += [(shape.view(node), common + own) for node in nodes]
                continue
            values = {key: shape.view(node).values or () for key, node in sorted(shape.properties.items())}
            if tag := tuple((key, shown(each[0].value)) for key, each in values.items() if len(each) == 1):
                found.setdefault(tag, []).append(shape.view({"allOf": [shape.parts[0], *common]}))
        return {tag: Contents(shapes) for tag, shapes in found.items()}


def claims(old: Side, new: Side) -> Iterator[Claim]:
    types = [_types(side) for side in (old, new)]
    if types[0] != types[1]:
        was, now = (" | ".join(dict.fromkeys(map(type_name, side.contents.shapes))) for side in (old, new))
        if was == now:  # `type: object` beside `properties`, say: it was most likely meant all along
            yield Claim(with_digest("its `type` changed", types), types[0], types[1], Name(), MAYBE, MAYBE)
        else:
            yield Claim(f"type was `{was}`, is now `{now}`", types[0], types[1])
    for family in (each for each in old.families if each in new.families):
        yield from _values(old, new, family)
        yield from _keywords(old, new, family)
    if "object" in old.families and "object" in new.families:
        yield from _object(old, new)


def is_tagged_union(old: Side, new: Side) -> bool:
    has_options = any(len(side.contents.possible) > 1 for side in (old, new))
    return has_options and max(len(old.tagged), len(new.tagged)) > 1


def _types(side: Side) -> Formula:
    stated = side.families["number"].types if "number" in side.families else None
    is_whole = stated is not None and "number" not in stated
    return every([some(map(of_type, side.families)), WHOLE if is_whole else TRUE])


def _values(old: Side, new: Side, family: str) -> Iterator[Claim]:
    def listed_by(side: Side) -> dict[str, Any]:
        found = (each for shape in side.contents.possible for each in shape.values or ())
        values = (value for each in found for value in (each.value, *each.spellings))
        return {identity(value): value for value in values if family_of(value) == family}

    def only_in(values: dict[str, Any], other: dict[str, Any], side: Side, other_side: Side) -> list[Any]:
        own = (value for key, value in values.items() if key not in other)
        return [v for v in own if side.solver.possible(one_of([v]), side.formula, negate(other_side.formula))]

    had, now = listed_by(old), listed_by(new)
    if had.keys() == now.keys():
        return
    limits = [implies(of_type(family), one_of(values.values())) for values in (had, now)]
    was_limited, is_limited = (
        not side.solver.possible(side.formula, negate(limit))
        for side, limit in zip((old, new), limits, strict=True)
    )
    if is_limited and not was_limited:
        yield Claim(f"now limited to {listed(now.values())}", TRUE, limits[1])
    elif dropped := only_in(had, now, old, new):
        yield Claim(f"can no longer be {listed(dropped)}", TRUE, negate(one_of(dropped)))
    if was_limited and not is_limited:
        yield Claim(f"no longer limited to {listed(had.values())}", limits[0], TRUE)
    elif gained := only_in(now, had, new, old):
        yield Claim(f"can now be {listed(gained)}", negate(one_of(gained)), TRUE)


def _keywords(old: Side, new: Side, family: str) -> Iterator[Claim]:
    def asked(side: Side, keyword: str) -> Formula:
        group = (keyword, *_COMPANIONS.get(keyword, ()))
        parts = (part for part in side.families[family].parts if keyword in part)
        return every(side.translator.of({key: part[key] for key in group if key in part}) for part in parts)

    used = {*old.families[family].keywords, *new.families[family].keywords}
    for keyword in filter(used.__contains__, _KEYWORDS):
        if (was := asked(old, keyword)) != (now := asked(new, keyword)):
            stated = [side.families[family].every(keyword) or [MISSING] for side in (old, new)]
            is_plain = keyword not in STRUCTURE and len(stated[0]) == len(stated[1]) == 1
            detail = value_change(keyword, stated[0][0], stated[1][0]) if is_plain else ""
            if not detail.endswith(("`", "unset")):
                detail = with_digest(f"its `{keyword}` changed", [was, now])
            yield Claim(detail, implies(of_type(family), was), implies(of_type(family), now))


def _object(old: Side, new: Side) -> Iterator[Claim]:
    before, after = old.families["object"], new.families["object"]
    was_required, is_required = before.required, after.required
    for key in sorted(is_required - was_required):
        yield Claim("now required", TRUE, has(key), Name().key(key))
    for key in sorted(was_required - is_required):
        yield Claim("no longer required", has(key), TRUE, Name().key(key))
    if (before.additional is False) != (after.additional is False):
        # In an output, other keys are like added fields, which break nothing.
        side = new if after.additional is False else old
        parts = [part for shape in side.contents.possible for part in shape.parts]
        closed = some([undescribed(parts, FALSE), side.formula])
        if side is new:
            yield Claim("other keys are no longer allowed", TRUE, closed)
        else:
            yield Claim("other keys are now allowed", closed, TRUE, widens_at_most=NO)
    for tag in sorted(old.tagged.keys() ^ new.tagged.keys()) if is_tagged_union(old, new) else ():
        side, other = (old, new) if tag in old.tagged else (new, old)
        kept = implies(every([of_type("object"), side.formula_of(side.tagged[tag])]), other.formula)
        words = "the alternative with " + ", ".join(map(" ".join, tag))
        yield (
            Claim(f"can no longer be {words}", TRUE, kept)
            if side is old
            else Claim(f"can now be {words}", kept, TRUE)
        )
