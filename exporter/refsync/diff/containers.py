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
    """To fail a test of its contents, it needs a key that fails it. This tries each choice of keys."""

    def __init__(
        self, family: str, tests: Tests, possible: Callable[..., Answer], count_branch: Callable[[], None]
    ) -> None:
        self._is_array, self._tests, self._possible, self._count_branch = (
            family == "array",
            tests,
            possible,
            count_branch,
        )
        self._tables = [table for (table,) in args_of(tests, "keys", True)]
        self._others = args_of(tests, "others", True)
        self._absent = {key for (key,) in args_of(tests, "has", False)}
        self._failed = [
            test for test, wanted in tests.items() if not wanted and test.op in ("keys", "others")
        ]
        self._low, self._high = multiples(tests)

    def exists(self) -> Answer:
        required: Demands = {key: () for (key,) in args_of(self._tests, "has", True)}
        if not (start := min([self._size_fits(required, 0), *map(self._can_hold, required)])):
            return NO
        return min(start, self._fail_each(self._failed, required, 0))

    def _fail_each(self, failed: list[Formula], demands: Demands, unnamed: int) -> Answer:
        for index, test in enumerate(failed):  # one that cannot be met rules out every way for the rest
            if index and next(self._failing_keys(test, demands), None) is None:
                return NO
        if not failed:
            return self._size_fits(demands, unnamed)
        best = NO
        for answer, key, demand in self._failing_keys(failed[0], demands):
            if answer > best:
                more = demands if key is None else demands | {key: demand}
                best = max(best, min(answer, self._fail_each(failed[1:], more, unnamed + (key is None))))
                if best == YES:
                    break
                self._count_branch()
        return best

    def _failing_keys(
        self, test: Formula, demands: Demands
    ) -> Iterator[tuple[Answer, Key | None, tuple[Formula, ...]]]:
        """Each key that can fail the test. None stands for a key that no test names."""
        if test.op == "keys":
            candidates = list(test.args[0].items())
        else:
            named, fitting, held = test.args
            candidates = [(k, held) for k in self._named if k not in named and self._fits(k, fitting)]
            if not self._is_array and (answer := self._can_add_key([fitting], [negate(held)], self._others)):
                yield answer, None, ()
        for key, held in candidates:
            if held not in self._rules_for(key):
                demand = (*demands.get(key, ()), negate(held))
                if answer := self._can_hold(key, *demand):
                    yield answer, key, demand

    @cached_property
    def _named(self) -> list[Any]:
        """The keys that any test names. For an array, also enough of the places after those."""
        found = {key for test in self._tests for key in keys_in(test)}
        return list(range(len(found) + len(self._failed) + 1)) if self._is_array else sorted(found)

    def _fits(self, key: Key, fitting: Formula) -> Answer:
        return YES if fitting == TRUE else self._possible(one_of([key]), fitting)

    def _rules_for(self, key: Key) -> list[Formula]:
        return [table[key] for table in self._tables if key in table] + [
            held
            for named, fitting, held in self._others
            if key not in named and (fitting == TRUE or not self._fits(key, negate(fitting)))
        ]

    def _can_hold(self, key: Key, *demand: Formula) -> Answer:
        return NO if key in self._absent else self._possible(*self._rules_for(key), *demand)

    def _can_add_key(
        self, name: list[Formula], value: list[Formula], others: list[tuple[Any, ...]]
    ) -> Answer:
        answer = self._possible(*value) and self._possible(self._new_name, of_type("string"), *name)
        if not answer or not others:
            return min(answer, self._possible(*value))
        (_, fitting, held), *rest = others
        inside = self._can_add_key([*name, fitting], [*value, held], rest)
        return YES if inside == YES else max(inside, self._can_add_key([*name, negate(fitting)], value, rest))

    @cached_property
    def _new_name(self) -> Formula:
        return negate(one_of(self._named))

    def _size_fits(self, demands: Demands, unnamed: int) -> Answer:
        if self._is_array:
            return self._long_enough(max([self._low, 0, *(int(place) + 1 for place in demands)]))
        if max(self._low, len(demands) + bool(unnamed)) > self._high:
            return NO
        if len(demands) + unnamed > self._high:  # unless one key fails several tests
            return MAYBE
        if self._low <= len(demands) or (more := self._can_add_key([], [], self._others)) == YES:
            return YES
        usable = sorted(map(self._can_hold, self._named), reverse=True)
        return max(more, usable[self._low - 1] if self._low <= len(usable) else NO)

    def _long_enough(self, length: int) -> Answer:
        repeats = bool(args_of(self._tests, "unique", False))
        length = max(length, 2 * repeats)
        if length > self._high:
            return NO
        answer = min(map(self._can_hold, self._named[:length]), default=YES) if length else YES
        is_mixed = bool(self._failed or self._tables)
        if repeats:
            return min(answer, MAYBE if is_mixed else YES)
        if length > 1 and args_of(self._tests, "unique", True) and length > self._distinct_items():
            return min(answer, MAYBE if self._tables else NO)
        return answer

    def _distinct_items(self) -> float:
        """How many different items there can be, where they are listed or booleans."""
        held = self._rules_for(self._named[-1])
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
