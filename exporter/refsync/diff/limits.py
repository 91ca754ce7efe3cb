"""Bounds, patterns and lists of values: whether they now allow more or less."""

import contextlib
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from jsonschema import Draft202012Validator
from referencing import Registry

from refsync.diff.changes import Difference, identity, listed, narrowed, shown, transition, widened
from refsync.diff.forms import family_of
from refsync.schema.keywords import BOUNDS
from refsync.schema.shape import MISSING, Shape

# Each bound's keyword, its exclusive keyword, and the sign under which larger is stricter.
_BOUNDS = {
    "number": [("minimum", "exclusiveMinimum", 1), ("maximum", "exclusiveMaximum", -1)],
    "string": [("minLength", "", 1), ("maxLength", "", -1)],
    "array": [("minItems", "", 1), ("maxItems", "", -1)],
    "object": [("minProperties", "", 1), ("maxProperties", "", -1)],
}
_ON_VALUES = BOUNDS | {"type", "pattern"}
_ALL_VALUES: dict[str, list[Any]] = {"boolean": [False, True], "null": [None]}


def keyword_change(keyword: str, old: Shape, new: Shape) -> str:
    return transition(keyword, old.keywords.get(keyword, MISSING), new.keywords.get(keyword, MISSING))


def limits(old: Shape, new: Shape, family: str) -> Iterator[Difference]:
    for keyword, exclusive, sign in _BOUNDS.get(family, ()):
        (before, was), (after, now) = (_bound(each, keyword, exclusive, sign) for each in (old, new))
        if before != after:
            yield (narrowed if after > before else widened)(f"{keyword} was {was}, is now {now}")
    if family == "number":
        yield from _steps(old, new)
    if family == "array" and any(old.every("uniqueItems")) != (unique := any(new.every("uniqueItems"))):
        yield narrowed("items must now be unique") if unique else widened("items need no longer be unique")
    if family == "string" and (had := set(old.every("pattern"))) != (has := set(new.every("pattern"))):
        detail = keyword_change("pattern", old, new) or "its patterns changed"
        yield (
            narrowed(detail)
            if had < has
            else widened(detail)
            if has < had
            else Difference("unclassified", detail)
        )


def _bound(form: Shape, keyword: str, exclusive: str, sign: int) -> tuple[tuple[float, bool], str]:
    """How strict the strictest bound is, and how to say it."""
    bounds = [(limit * sign, False, shown(limit)) for limit in form.every(keyword)]
    bounds += [(limit * sign, True, f"{shown(limit)} (exclusive)") for limit in form.every(exclusive)]
    floor = 0 if sign > 0 and not exclusive else -math.inf  # a length is never below 0
    limit, is_exclusive, words = max(bounds, default=(floor, False, "unset"))
    if exclusive and _is_whole(form) and math.isfinite(limit):
        limit, is_exclusive = math.floor(limit) + 1 if is_exclusive else math.ceil(limit), False
    return (limit, is_exclusive), words


def _is_whole(form: Shape) -> bool:
    return "integer" in (form.types or ()) and "number" not in (form.types or ())


def _steps(old: Shape, new: Shape) -> Iterator[Difference]:
    if _is_whole(old) != _is_whole(new):
        whole = _is_whole(new)
        yield (
            narrowed("type was `number`, is now `integer`")
            if whole
            else widened("type was `integer`, is now `number`")
        )
    if detail := keyword_change("multipleOf", old, new):
        before, after = (Fraction(str(each.keywords.get("multipleOf", 0))) for each in (old, new))
        narrows = bool(after) and (not before or before % after != 0)
        widens = bool(before) and (not after or after % before != 0)
        yield Difference("changed", detail, narrows, widens)


def scalars(old: list[Shape], new: list[Shape], family: str) -> Iterator[Difference]:
    """The forms of one type: some list their values, and the others are open."""
    (had, was_open), (has, is_open) = _split(old, family), _split(new, family)
    if was_open and not is_open:
        yield narrowed(f"now limited to {listed(has.values())}")
        return
    if is_open and not was_open:
        yield widened(f"no longer limited to {listed(had.values())}")
    elif gained := [value for key, value in has.items() if key not in had and not _allows(was_open, value)]:
        yield widened(f"can now be {listed(gained)}")
    if dropped := [value for key, value in had.items() if key not in has and not _allows(is_open, value)]:
        yield narrowed(f"can no longer be {listed(dropped)}")
    if len(was_open) == len(is_open) == 1:
        yield from limits(was_open[0], is_open[0], family)
    elif was_open and is_open:
        narrows = not all(any(not _breaks(a, b, family, 0) for b in is_open) for a in was_open)
        widens = not all(any(not _breaks(a, b, family, 1) for a in was_open) for b in is_open)
        if narrows and widens:
            yield Difference("unclassified", f"its {family} alternatives changed")
        elif narrows or widens:
            yield (narrowed if narrows else widened)(
                f"can be {'fewer' if narrows else 'more'} kinds of {family}"
            )


def _breaks(old: Shape, new: Shape, family: str, side: int) -> bool:
    found = limits(old, new, family)
    return any(
        each.change == "unclassified" or (each.breaks_input, each.breaks_output)[side] for each in found
    )


def _split(forms: list[Shape], family: str) -> tuple[dict[str, Any], list[Shape]]:
    values, open_forms = [], []
    for form in forms:
        if (allowed := form.values) is not None:
            own = [each for each in allowed if family_of(each.value) == family]
            values += [value for each in own for value in (each.value, *each.spellings)]
        elif family in _ALL_VALUES:
            values += _ALL_VALUES[family]
        else:
            open_forms.append(form)
    return {identity(value): value for value in values}, open_forms


def _allows(forms: list[Shape], value: Any) -> bool:
    for form in forms:
        schema = {"allOf": [True, *({key: limit} for key in _ON_VALUES for limit in form.every(key))]}
        with contextlib.suppress(re.error):  # ECMAScript syntax that Python lacks
            if not Draft202012Validator(schema, registry=Registry()).is_valid(value):
                continue
        return True
    return False
