"""Whether some string, number, boolean or null passes these tests and fails those."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from refsync.diff.changes import MAYBE, NO, YES, Answer
from refsync.diff.formulas import Formula

Tests = dict[Formula, bool]
"""Each test, and whether the value must pass it."""

_ALL_VALUES: dict[str, list[Any]] = {"boolean": [False, True], "null": [None]}
_MAX_TRIES = 200


def args_of(tests: Tests, op: str, wanted: bool) -> list[tuple[Any, ...]]:
    return [test.args for test, passes in tests.items() if test.op == op and passes == wanted]


def _bounds(tests: Tests) -> tuple[tuple[Any, bool], tuple[Any, bool]]:
    """The strictest lower and upper limits, each with whether it is exclusive."""
    lower = [*args_of(tests, "min", True), *((n, not is_out) for n, is_out in args_of(tests, "max", False))]
    upper = [*args_of(tests, "max", True), *((n, not is_out) for n, is_out in args_of(tests, "min", False))]
    low = max(lower, default=(-math.inf, False))
    high = min(upper, key=lambda limit: (limit[0], -limit[1]), default=(math.inf, False))
    return low, high


def multiples(tests: Tests, step: Fraction | int = 1) -> tuple[Any, Any]:
    """The least and the greatest multiple within the limits, counted in steps. Either may be infinite."""
    (low, is_low_out), (high, is_high_out) = _bounds(tests)
    if low != -math.inf:
        low = low // step + 1 if is_low_out else -(-low // step)
    if high != math.inf:
        high = -(-high // step) - 1 if is_high_out else high // step
    return low, high


def scalar(family: str, tests: Tests) -> Answer:
    listed = [values for (values,) in args_of(tests, "values", True)]
    if listed or family in _ALL_VALUES:
        return _among(min(listed, key=len) if listed else _ALL_VALUES[family], tests)
    return _number(tests) if family == "number" else _string(tests)


def _among(values: Iterable[Any], tests: Tests) -> Answer:
    best = NO
    for value in values:
        best = max(best, min((_fits(value, test, wanted) for test, wanted in tests.items()), default=YES))
        if best == YES:
            break
    return best


def _fits(value: Any, test: Formula, wanted: bool) -> Answer:
    limit = test.args[0]
    if test.op == "values":
        passes = value in limit or (isinstance(value, Fraction) and float(value) in limit)
    elif test.op == "pattern":
        try:
            passes = re.search(limit, value) is not None
        except re.error:  # ECMAScript syntax that Python lacks
            return MAYBE
    elif isinstance(value, float) and not math.isfinite(value):
        return MAYBE
    else:
        size = len(value) if isinstance(value, str) else Fraction(str(value))
        if test.op == "step":
            passes = size % limit == 0
        else:
            passes = not test.args[1] if size == limit else (size > limit) == (test.op == "min")
    return YES if passes == wanted else NO


def _number(tests: Tests) -> Answer:
    steps = [step for (step,) in args_of(tests, "step", True)]
    if not steps:
        (low, _), (high, _) = _bounds(tests)
        return YES if low < high else _among([low], tests)
    step = Fraction(math.lcm(*(s.numerator for s in steps)), math.gcd(*(s.denominator for s in steps)))
    if any(step % refused == 0 for (refused,) in args_of(tests, "step", False)):
        return NO
    low, high = multiples(tests, step)
    tries = _MAX_TRIES + sum(len(values) for (values,) in args_of(tests, "values", False))
    first = low if low != -math.inf else min(high - tries, 0)
    found = _among((count * step for count in range(first, min(high, first + tries) + 1)), tests)
    return found if high <= low + tries else max(found, MAYBE)


def _string(tests: Tests) -> Answer:
    """Patterns are not read. A few strings are tried, and a schema's own pattern is trusted to match some."""
    low, high = multiples(tests)
    low = max(low, 0)
    if high < max(low, 1):
        return _among([""], tests)
    patterns = [pattern for (pattern,) in args_of(tests, "pattern", True)]
    failed = {test.op for test, wanted in tests.items() if not wanted}
    if patterns and "pattern" in failed:
        return MAYBE
    is_endless = all(not each.endswith("$") or re.search(r"[*+]|,}", each) for each in patterns)
    if not failed or ("pattern" not in failed and (not patterns or (is_endless and "min" not in failed))):
        return YES
    lengths = [length for length in (low, low + 1, low + 2) if length <= min(high, _MAX_TRIES)]
    return max(MAYBE, _among((letter * length for letter in "aA0 -" for length in lengths), tests))
