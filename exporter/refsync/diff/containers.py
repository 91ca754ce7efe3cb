"""Whether some object or array passes these tests and fails those."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from refsync.diff.changes import MAYBE, NO, YES, Answer
from refsync.diff.formulas import TRUE, Formula, Key, negate, of_type, one_of, tests_in
from refsync.diff.scalars import Tests, args_of, multiples

Demands = dict[Key, tuple[Formula, ...]]
"""The keys that must be there, each with what its value must satisfy beyond what the passed tests ask."""


class Container:
    """A failed test needs some key to blame. This tries each way to share the blame among the keys."""

    def __init__(
        self, family: str, tests: Tests, possible: Callable[..., Answer], spend: Callable[[], None]
    ) -> None:
        self._is_array, self._tests, self._possible, self._spend = family == "array", tests, possible, spend
        self._tables = [table for (table,) in args_of(tests, "keys", True)]
        self._others = args_of(tests, "others", True)
        self._absent = {key for (key,) in args_of(tests, "has", False)}
        self._failed = [
            test for test, wanted in tests.items() if not wanted and test.op in ("keys", "others")
        ]
        self._low, self._high = multiples(tests)

    def exists(self) -> Answer:
        required: Demands = {key: () for (key,) in args_of(self._tests, "has", True)}
        if not (start := min([self._sized(required, 0), *map(self._value, required)])):
            return NO
        return min(start, self._blame(self._failed, required, 0))

    def _blame(self, failed: list[Formula], demands: Demands, unnamed: int) -> Answer:
        for index, test in enumerate(failed):  # one that cannot be met rules out every way for the rest
            if index and next(self._ways(test, demands), None) is None:
                return NO
        if not failed:
            return self._sized(demands, unnamed)
        best = NO
        for answer, key, demand in self._ways(failed[0], demands):
            if answer > best:
                more = demands if key is None else demands | {key: demand}
                best = max(best, min(answer, self._blame(failed[1:], more, unnamed + (key is None))))
                if best == YES:
                    break
                self._spend()
        return best

    def _ways(
        self, test: Formula, demands: Demands
    ) -> Iterator[tuple[Answer, Key | None, tuple[Formula, ...]]]:
        """Each key that can fail the test. None stands for a key that no test names."""
        if test.op == "keys":
            suspects = list(test.args[0].items())
        else:
            named, fitting, held = test.args
            suspects = [(k, held) for k in self._named if k not in named and self._fits(k, fitting)]
            if not self._is_array and (answer := self._unnamed([fitting], [negate(held)], self._others)):
                yield answer, None, ()
        for key, held in suspects:
            if held not in self._held(key):
                demand = (*demands.get(key, ()), negate(held))
                if answer := self._value(key, *demand):
                    yield answer, key, demand

    @cached_property
    def _named(self) -> list[Any]:
        """The keys that any test names. For an array, also enough of the places after those."""
        found = {key for test in self._tests for key in keys_in(test)}
        return list(range(len(found) + len(self._failed) + 1)) if self._is_array else sorted(found)

    def _fits(self, key: Key, fitting: Formula) -> Answer:
        return YES if fitting == TRUE else self._possible(one_of([key]), fitting)

    def _held(self, key: Key) -> list[Formula]:
        return [table[key] for table in self._tables if key in table] + [
            held
            for named, fitting, held in self._others
            if key not in named and (fitting == TRUE or not self._fits(key, negate(fitting)))
        ]

    def _value(self, key: Key, *demand: Formula) -> Answer:
        return NO if key in self._absent else self._possible(*self._held(key), *demand)

    def _unnamed(self, name: list[Formula], value: list[Formula], others: list[tuple[Any, ...]]) -> Answer:
        answer = self._possible(*value) and self._possible(self._new_name, of_type("string"), *name)
        if not answer or not others:
            return min(answer, self._possible(*value))
        (_, fitting, held), *rest = others
        inside = self._unnamed([*name, fitting], [*value, held], rest)
        return YES if inside == YES else max(inside, self._unnamed([*name, negate(fitting)], value, rest))

    @cached_property
    def _new_name(self) -> Formula:
        return negate(one_of(self._named))

    def _sized(self, demands: Demands, unnamed: int) -> Answer:
        if self._is_array:
            return self._long_enough(max([self._low, 0, *(int(place) + 1 for place in demands)]))
        if max(self._low, len(demands) + bool(unnamed)) > self._high:
            return NO
        if len(demands) + unnamed > self._high:  # unless one key takes the blame for several tests
            return MAYBE
        if self._low <= len(demands) or (more := self._unnamed([], [], self._others)) == YES:
            return YES
        usable = sorted(map(self._value, self._named), reverse=True)
        return max(more, usable[self._low - 1] if self._low <= len(usable) else NO)

    def _long_enough(self, length: int) -> Answer:
        repeats = bool(args_of(self._tests, "unique", False))
        length = max(length, 2 * repeats)
        if length > self._high:
            return NO
        answer = min(map(self._value, self._named[:length]), default=YES) if length else YES
        is_mixed = bool(self._failed or self._tables)
        if repeats:
            return min(answer, MAYBE if is_mixed else YES)
        if length > 1 and args_of(self._tests, "unique", True) and length > self._kinds_of_item():
            return min(answer, MAYBE if self._tables else NO)
        return answer

    def _kinds_of_item(self) -> float:
        """How many different items there can be, where they are listed or booleans."""
        held = self._held(self._named[-1])
        listed = [v for each in held for t in tests_in(each) if t.op == "values" for v in t.args[0]]
        values = {one_of([value]) for value in (*listed, True, False, None)}
        if self._possible(*held, *map(negate, values)):
            return math.inf
        return sum(bool(self._possible(value, *held)) for value in values)


def keys_in(test: Formula) -> set[Any]:
    """The keys that a test names."""
    if test.op == "others":
        listed = (t.args[0] for t in tests_in(test.args[1]) if (t.op, t.family) == ("values", "string"))
        return set(test.args[0]).union(*listed)
    return set(test.args[0]) if test.op == "keys" else {test.args[0]} if test.op == "has" else set()
