"""Statements about one JSON value: simple tests, joined by "all" and "not"."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

FAMILIES = ("string", "number", "boolean", "array", "object", "null")
"""JSON's types. An integer is a number that is a multiple of 1."""

Key = str | int
"""Of an object, or a place in an array."""


class Formula(str):
    """Its text is a digest of what it says, so formulas compare and sort quickly, and alike in every run.

    | op       | args                  | holds if                                                        |
    | all      | formulas              | each does                                                       |
    | not      | formula               | it does not                                                     |
    | ref      | digest                | `target()` does: a shape that holds itself                      |
    | type     | family                | the value is of that family                                     |
    | values   | set                   | it is one of them                                               |
    | min, max | limit, is exclusive   | the number, or else the length, keeps to the limit              |
    | step     | fraction              | it is a multiple of that                                        |
    | pattern  | text                  | it matches                                                      |
    | unique   |                       | no item comes twice                                             |
    | has      | key                   | the key is there                                                |
    | keys     | {key: formula}        | each of these keys, if it is there, holds such a value          |
    | others   | keys, formula, formula| each other key that fits the first holds a value of the second  |
    | opaque   | anything              | a test that refsync cannot run, and that some value passes      |
    | unknown  | anything              | a test of which nothing is known                                |

    A test that has a `family` holds for all values of the other families, as JSON Schema's keywords do.
    """

    op: str
    family: str
    args: tuple[Any, ...]
    target: Callable[[], "Formula"]

    @cached_property
    def negation(self) -> "Formula":
        return self.args[0] if self.op == "not" else formula("not", "", self)


def formula(op: str, family: str, *args: Any) -> Formula:
    plain = [
        sorted(a.items()) if isinstance(a, dict) else sorted(a) if isinstance(a, set) else a for a in args
    ]
    made = Formula(digest(op, family, plain))
    made.op, made.family, made.args = op, family, args
    return made


def digest(*things: object) -> str:
    return blake2b(ascii(things).encode(), digest_size=12).hexdigest()


def negate(inner: Formula) -> Formula:
    return inner.negation


TRUE = formula("all", "")
FALSE = negate(TRUE)


def every(members: Iterable[Formula]) -> Formula:
    found = set(members) - {TRUE}
    if FALSE in found:
        return FALSE
    return found.pop() if len(found) == 1 else formula("all", "", *sorted(found))


def some(members: Iterable[Formula]) -> Formula:
    return negate(every(map(negate, members)))


@lru_cache(maxsize=4096)
def implies(condition: Formula, result: Formula) -> Formula:
    return TRUE if condition == result else some([negate(condition), result])


def exactly_one(members: list[Formula]) -> Formula:
    members = sorted(members)
    refused = list(map(negate, members))
    return every([some(members), *(some([no, every(refused[i + 1 :])]) for i, no in enumerate(refused))])


def of_type(family: str) -> Formula:
    return formula("type", "", family)


def has(key: str) -> Formula:
    return formula("has", "object", key)


def keys(family: str, held: Mapping[Any, Formula]) -> Formula:
    return formula("keys", family, dict(held)) if held else TRUE


def others(family: str, named: Iterable[Key], held: Formula, fitting: Formula = TRUE) -> Formula:
    return TRUE if held == TRUE else formula("others", family, set(named), fitting, held)


def family_of(value: Any) -> str:
    kinds = {str: "string", int: "number", float: "number", bool: "boolean", list: "array", dict: "object"}
    return kinds.get(type(value), "null")


def one_of(values: Iterable[Any]) -> Formula:
    """As `enum`."""
    scalars: dict[str, set[Any]] = {}
    options = []
    for value in values:
        if isinstance(value, list | dict):
            family = family_of(value)
            held = dict(enumerate(value)) if isinstance(value, list) else value
            size = [formula(op, family, len(held), False) for op in ("min", "max")]
            there = map(has, value) if isinstance(value, dict) else ()
            members = keys(family, {key: one_of([each]) for key, each in held.items()})
            options.append(every([of_type(family), members, *size, *there]))
        else:
            scalars.setdefault(family_of(value), set()).add(value)
    return some([*options, *(every([of_type(f), formula("values", f, own)]) for f, own in scalars.items())])


def tests_in(top: Formula, through: tuple[str, ...] = ("all", "not", "ref")) -> Iterator[Formula]:
    """The tests that it makes of the value itself, not those of what the value holds.

    Only the ops in `through` are taken apart.
    """
    found, seen = [top], {top}
    for each in found:  # grows as it goes
        if each.op in through:
            fresh = [
                inner for inner in ([each.target()] if each.op == "ref" else each.args) if inner not in seen
            ]
            seen.update(fresh)
            found += fresh
        else:
            yield each


def also_allowing(top: Formula, names: set[str]) -> Formula:
    """The same, except that these keys do not count as other keys."""
    done: dict[tuple[Formula, bool], Formula] = {}

    def loosen(each: Formula, wanted: bool) -> Formula:
        if (each, wanted) not in done:
            done[each, wanted] = each
            if each.op == "all":
                done[each, wanted] = every(loosen(inner, wanted) for inner in each.args)
            elif each.op == "not":
                done[each, wanted] = negate(loosen(each.args[0], not wanted))
            elif each.op == "ref":
                done[each, wanted] = loosen(each.target(), wanted)
            elif wanted and (each.op, each.family) == ("others", "object"):
                done[each, wanted] = others("object", each.args[0] | names, each.args[2], each.args[1])
        return done[each, wanted]

    return loosen(top, True) if names else top
