"""Whether any value satisfies some formulas. "No" is proved, and what is too hard gets "maybe"."""

from collections import deque
from typing import NamedTuple

from refsync.diff.changes import MAYBE, NO, YES, Answer
from refsync.diff.containers import Container
from refsync.diff.formulas import FALSE, FAMILIES, TRUE, Formula, negate
from refsync.diff.scalars import Tests, scalar

_MAX_BRANCHES = 3000
"""For one question. A count, unlike a time limit, gives the same answer on every machine."""
_MAX_DEPTH = 20


class _TooHard(Exception):
    pass


class _State(NamedTuple):
    """What has been assumed about a value of one family."""

    family: str
    facts: dict[Formula, bool]
    tests: Tests
    choices: tuple[Formula, ...]
    """Each is an "all" of which some member must fail. The last is taken first."""
    answer: Answer
    """Whether the tests can be met."""


class Solver:
    def __init__(self) -> None:
        self._known: dict[frozenset[Formula], Answer] = {}
        self._open: dict[frozenset[Formula], bool] = {}
        """The questions being worked on, and whether an answer to a later one depends on them."""
        self._branches = 0

    def possible(self, *formulas: Formula) -> Answer:
        question = frozenset(formulas) - {TRUE}
        if question in self._known:
            return self._known[question]
        if question in self._open:  # a document is finite, so the smallest such value holds no other
            self._open[question] = True
            return NO
        if len(self._open) >= _MAX_DEPTH:
            return MAYBE
        if not self._open:
            self._branches = 0
        self._open[question], settled = False, len(self._known)
        answer = MAYBE
        try:
            answer = self._any_family(formulas)
        except (_TooHard, RecursionError):
            if len(self._open) > 1:
                raise
        finally:
            if self._open.pop(question) and answer:
                while len(self._known) > settled:
                    self._known.popitem()
        self._known[question] = answer
        return answer

    def _any_family(self, formulas: tuple[Formula, ...]) -> Answer:
        best = NO
        for family in () if FALSE in formulas else FAMILIES:
            best = max(best, self._search(self._assume(_State(family, {}, {}, (), YES), *formulas)))
            if best == YES:
                break
        return best

    def _search(self, state: _State | None) -> Answer:
        """Takes the first option of each choice. Only a choice at which that gets stuck is tried in full."""
        if state is None:
            return NO
        reached: _State | None = state._replace(choices=())
        for choice in reversed(state.choices):
            before, reached = reached, reached and self._first_options(reached._replace(choices=(choice,)))
            if reached is None or (before and reached.answer < before.answer):
                break
        else:
            return reached.answer if reached else NO
        rest = state._replace(choices=tuple(each for each in state.choices if each != choice))
        best = NO
        for member in choice.args:
            if option := self._assume(rest, negate(member)):
                self._count_branch()
                best = max(best, self._search(option) if option.answer > best else NO)
                if best == state.answer:
                    break
        return best

    def _first_options(self, state: _State) -> _State | None:
        while state.choices:
            rest, members = state._replace(choices=state.choices[:-1]), state.choices[-1].args
            if any(state.facts.get(member) is False for member in members):
                state = rest
            elif option := next(filter(None, (self._assume(rest, negate(m)) for m in members)), None):
                state = option
            else:
                return None
        return state

    def _assume(self, state: _State, *formulas: Formula) -> _State | None:
        """None if they contradict it. Tests cost most, so all that follows without them comes first."""
        facts, tests, choices = dict(state.facts), dict(state.tests), list(state.choices)

        def known(each: Formula) -> bool | None:
            if each.op == "not":
                return None if (inner := known(each.args[0])) is None else not inner
            if each.op == "type":
                return bool(each.args[0] == state.family)
            return facts.get(each) if each.family in ("", state.family) else True

        waiting = deque((each, True) for each in formulas)
        while waiting:
            each, holds = waiting.popleft()
            if (truth := known(each)) is None:
                facts[each] = holds
                if each.op in ("not", "ref"):
                    waiting.append((each.args[0], not holds) if each.op == "not" else (each.target(), holds))
                elif each.op != "all":
                    tests[each] = holds
                elif holds:
                    waiting += ((member, True) for member in each.args)
                else:
                    choices.append(each)
            elif truth != holds:
                return None
            for choice in () if waiting else list(choices):
                left = [member for member in choice.args if not known(member)]
                if not left:
                    return None
                if len(left) == 1 or any(known(member) is False for member in left):
                    choices.remove(choice)
                    waiting += [(left[0], False)] if len(left) == 1 else []
        answer = self._can_meet(state.family, tests) if len(tests) > len(state.tests) else state.answer
        return _State(state.family, facts, tests, tuple(choices), answer) if answer else None

    def _can_meet(self, family: str, tests: Tests) -> Answer:
        plain = {test: holds for test, holds in tests.items() if test.op not in ("opaque", "unknown")}
        is_unsure = any(test.op == "unknown" or not tests[test] for test in tests.keys() - plain.keys())
        is_container = family in ("array", "object")
        found = (
            Container(family, plain, self.possible, self._count_branch).exists()
            if is_container
            else scalar(family, plain)
        )
        return min(found, MAYBE if is_unsure else YES)

    def _count_branch(self) -> None:
        self._branches += 1
        if self._branches > _MAX_BRANCHES:
            raise _TooHard
