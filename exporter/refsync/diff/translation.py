"""What a stored schema accepts, as a formula."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import Any

from refsync.diff.formulas import (
    FALSE,
    TRUE,
    Formula,
    digest,
    every,
    exactly_one,
    formula,
    has,
    implies,
    keys,
    negate,
    of_type,
    one_of,
    others,
    some,
)
from refsync.schema.keywords import REMOTE, SPELLINGS, Node, shape_name, walk
from refsync.schema.shape import Shape

LIMITS = {
    "minimum": ("min", "number", False),
    "maximum": ("max", "number", False),
    "exclusiveMinimum": ("min", "number", True),
    "exclusiveMaximum": ("max", "number", True),
    **{f"{op}{what}": (op, family, False)
       for op in ("min", "max")
       for what, family in {"Length": "string", "Items": "array", "Properties": "object"}.items()},
}  # fmt: skip
WHOLE = formula("step", "number", Fraction(1))

_MAX_BRANCHES = 5
"""`unevaluatedProperties` is worked out for each combination of up to this many branches."""


class Translator:
    """For one source. Equal schemas get equal formulas, whatever their definitions are called."""

    def __init__(self, shapes: Mapping[str, Node]) -> None:
        self._shapes = shapes
        self._known: dict[int, tuple[Node, Formula]] = {}
        self._named: dict[str, Formula] = {}
        uses = {name: set(filter(None, map(shape_name, walk(node)))) for name, node in shapes.items()}
        order = TopologicalSorter(uses)
        with contextlib.suppress(CycleError):  # it still gives those that lead to no cycle
            order.prepare()
        while ready := order.get_ready():
            self._named |= {name: self.of(shapes[name]) for name in ready}
            order.done(*ready)
        self._name_recursive({name: uses[name] for name in shapes if name not in self._named})

    def of(self, node: Node) -> Formula:
        if isinstance(node, bool):
            return TRUE if node else FALSE
        if id(node) not in self._known:
            self._known[id(node)] = (
                node,
                every(self._keyword(key, value, node) for key, value in node.items()),
            )
        return self._known[id(node)][1]

    def of_shape(self, shape: Shape) -> Formula:
        return self.of(shape.parts[0] if shape.parts else not shape.never)

    def _name_recursive(self, uses: dict[str, set[str]]) -> None:
        """A recursive shape has no finite formula, so its digest covers each shape that it uses."""
        self._named |= {name: formula("ref", "", name) for name in uses}
        bodies = {name: self.of(self._shapes[name]) for name in uses}
        for name in uses:
            reached, fresh = {name}, {name}
            while fresh := {used for each in fresh for used in uses[each] if used in uses} - reached:
                reached |= fresh
            ref = self._named[name] = formula(
                "ref", "", digest(name, [(n, bodies[n]) for n in sorted(reached)])
            )
            ref.target = lambda name=name: self.of(self._shapes[name])  # type: ignore[misc]
        self._known.clear()

    def _keyword(self, keyword: str, value: Any, node: dict[str, Any]) -> Formula:
        match keyword:
            case "$ref":
                return self._named[shape_name(node) or ""]
            case "allOf":
                return every(map(self.of, value))
            case "anyOf":
                return some(map(self.of, value))
            case "oneOf":
                return exactly_one(list(map(self.of, value)))
            case "not":
                return negate(self.of(value))
            case "then" | "else" if "if" in node:
                condition = self.of(node["if"])
                return implies(condition if keyword == "then" else negate(condition), self.of(value))
            case "type":
                names = [value] if isinstance(value, str) else value
                return some(
                    every([of_type("number"), WHOLE]) if n == "integer" else of_type(n) for n in names
                )
            case "enum" | "const":
                spelt = [each for spellings in node.get(SPELLINGS, {}).values() for each in spellings]
                return one_of([*(value if keyword == "enum" else [value]), *spelt])
            case _ if keyword in LIMITS and math.isfinite(value):
                op, family, is_exclusive = LIMITS[keyword]
                return formula(op, family, Fraction(str(value)), is_exclusive)
            case "multipleOf" if 0 < value < math.inf:
                return formula("step", "number", Fraction(str(value)))
            case "pattern":
                return _matches(value)
            case "contentSchema":
                return formula("opaque", "string", self.of(value))
            case _ if keyword in ("format", REMOTE):
                return formula("opaque", "", keyword, value)
        return self._inside(keyword, value, node)

    def _inside(self, keyword: str, value: Any, node: dict[str, Any]) -> Formula:
        match keyword:
            case "required":
                return every(map(has, value))
            case "properties":
                return keys("object", {key: self.of(each) for key, each in value.items()})
            case "patternProperties":
                return every(others("object", (), self.of(each), _matches(p)) for p, each in value.items())
            case "additionalProperties":
                return undescribed([node], self.of(value))
            case "propertyNames":
                return others("object", (), FALSE, negate(self.of(value)))
            case "dependentRequired":
                return every(implies(_holds(key), every(map(has, each))) for key, each in value.items())
            case "dependentSchemas":
                return every(implies(_holds(key), self.of(each)) for key, each in value.items())
            case "prefixItems":
                return keys("array", dict(enumerate(map(self.of, value))))
            case "items":
                return others("array", range(len(node.get("prefixItems", ()))), self.of(value))
            case "uniqueItems" if value:
                return formula("unique", "array")
            case "contains":
                enough = _contains(self.of(value), int(node.get("minContains", 1)))
                excess = (
                    _contains(self.of(value), int(node["maxContains"]) + 1)
                    if "maxContains" in node
                    else FALSE
                )
                return implies(of_type("array"), every([enough, negate(excess)]))
            case "unevaluatedProperties" | "unevaluatedItems":
                return self._unevaluated(keyword, node)
        return TRUE

    def _unevaluated(self, keyword: str, node: dict[str, Any]) -> Formula:
        """It depends on which branches hold, and one more that holds can only allow more."""
        is_array, held = keyword == "unevaluatedItems", self.of(node[keyword])
        family, rest = ("array", "items") if is_array else ("object", "additionalProperties")
        wide = {rest, keyword, REMOTE, *(("prefixItems", "contains") if is_array else ("patternProperties",))}
        always: list[dict[str, Any]] = []
        branches: dict[Formula, list[dict[str, Any]]] = {}
        naming: dict[str, list[Formula]] = {}
        for condition, part in self._applied({k: v for k, v in node.items() if k != keyword}, TRUE, set()):
            for key in part.get("properties", ()):
                naming.setdefault(key, []).append(condition)
            if not wide.isdisjoint(part):
                (always if condition == TRUE else branches.setdefault(condition, [])).append(part)
        named: dict[Formula, list[str]] = {}
        for key, conditions in naming.items():
            named.setdefault(some(conditions), []).append(key)

        def when(chosen: tuple[Formula, ...]) -> Formula:
            parts = [*always, *(part for condition in chosen for part in branches[condition])]
            if any(rest in part or keyword in part for part in parts):
                return TRUE
            if any(REMOTE in part for part in parts):
                return formula("unknown", family, held, sorted(map(self.of, parts)), sorted(naming))
            if is_array:
                start = max((len(part.get("prefixItems", ())) for part in parts), default=0)
                contained = (self.of(part["contains"]) for part in parts if "contains" in part)
                return others("array", range(start), some([held, *contained]))
            free = _unmatched(parts)
            unless = (
                some([condition, others("object", (), held, every([free, one_of(own)]))])
                for condition, own in named.items()
            )
            return every([others("object", naming, held, free), *unless])

        most = len(branches) if len(branches) <= _MAX_BRANCHES else 1
        found = [every([*c, when(c)]) for count in range(most + 1) for c in combinations(branches, count)]
        if most < len(branches):
            found.append(formula("unknown", family, sorted(found)))
        return implies(of_type(family), some(found))

    def _applied(self, node: Node, condition: Formula, above: set[int]) -> Iterator[tuple[Formula, Any]]:
        """Each schema object that speaks of the same value, with the condition on which it does."""
        shape = Shape(node, self._shapes)
        yield from ((condition, part) for part in shape.parts)
        inner = [(self.of(each), each) for _, nodes in shape.choices for each in nodes]
        inner += [(self.of(each), each) for each in shape.every("if")]
        for branch in shape.branches:
            holds = self.of(branch.condition)
            if not any(branch.condition is each for each in shape.every("if")):
                holds = every([of_type("object"), holds])  # `dependentSchemas` says nothing of a list
            inner.append((holds if branch.holds else negate(holds), branch.schema))
        for holds, each in inner:
            if id(each) not in above:
                yield from self._applied(each, every([condition, holds]), above | {id(each)})


def undescribed(parts: list[dict[str, Any]], held: Formula) -> Formula:
    """Each key that these schemas neither name nor match holds such a value."""
    named = (key for part in parts for key in part.get("properties", ()))
    return others("object", named, held, _unmatched(parts))


def _unmatched(parts: list[dict[str, Any]]) -> Formula:
    return every(negate(_matches(each)) for part in parts for each in part.get("patternProperties", ()))


def _matches(pattern: str) -> Formula:
    return formula("pattern", "string", pattern)


def _holds(key: str) -> Formula:
    return every([of_type("object"), has(key)])


def _contains(item: Formula, count: int) -> Formula:
    """Counting is left unknown, except that what holds three such items also holds two."""
    more = (
        formula("unknown", "array", item, each) for each in {*range(2, min(count, 20)), count} if each > 1
    )
    one = negate(others("array", (), negate(item)))
    return every([one, formula("min", "array", count, False), *more]) if count > 0 else TRUE
