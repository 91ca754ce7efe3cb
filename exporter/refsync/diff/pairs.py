"""An old schema beside a new one: how they differ, and which schemas inside them to compare next.

If one side accepts a document and the other refuses it, the cause is an added or removed name, a claim, or
a pair inside. A difference that none of those explains is listed too, so nothing is missed.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from refsync.diff.changes import MAYBE, NO, REMOVED, YES, Answer, Difference, added, with_digest
from refsync.diff.claims import Claim, Side, claims, is_tagged_union
from refsync.diff.containers import keys_in
from refsync.diff.formulas import (
    FALSE,
    TRUE,
    Formula,
    also_allowing,
    every,
    implies,
    keys,
    negate,
    others,
    some,
    tests_in,
)
from refsync.model.contents import Contents
from refsync.model.names import Name, Step
from refsync.schema.shape import Shape


class Inner(NamedTuple):
    name: Name
    """What it adds to the outer name."""
    old: Contents
    new: Contents
    """Either is empty if there can be no such value on that side. Then only names are compared."""
    is_part: bool = False
    """It covers only some of the alternatives, so it can show a change that the others would hide."""


class Pair:
    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new, self._possible = old, new, old.solver.possible
        self._had, self._has = old.members(), new.members()
        self._removed = {s.text for s in self._had if s.kind == "key" and s.text not in new.contents.named}
        self._added = {s.text for s in self._has if s.kind == "key" and s not in self._had}
        self._is_comparable = bool(old.contents.shapes and new.contents.shapes)
        self.has_one_form = len(old.contents.possible) == len(new.contents.possible) == 1
        """Neither side has alternatives or conditions."""
        self.inner = [*self._members(), *self._finer_pairs()]

    def differences(self) -> Iterator[Difference]:
        differs = self._is_comparable and self._old.formula != self._new.formula
        found = list(self._confirmed()) if differs else []
        required = {each.name.last: each for each in found if each.name}
        for key in self._removed:
            is_kept = self._new.contents.child(key) and not any(
                self._narrows_and_widens(self._old.formula, self._new.formula)
            )
            moved = Difference("removed", "the rule for other keys still covers it")
            yield (moved if is_kept else REMOVED).under(Name().key(key))
        for key in self._added if self._old.contents.shapes else ():
            needed = required[key].narrows if key in required else NO
            yield added(required=bool(needed))._replace(narrows=needed).under(Name().key(key))
        for each in found:  # "removed" or "added" may have said it already
            key = each.name.last
            if not (each.name and (key in self._removed or (each.narrows and key in self._added))):
                yield each

    def reach(self, inner: Inner) -> tuple[Answer, Answer]:
        """Whether narrowing the inner value can narrow this one, and likewise for widening."""
        if not (self._is_comparable and inner.old.shapes and inner.new.shapes):
            return YES, YES
        old, new = self._old.formula_of(inner.old), self._new.formula_of(inner.new)
        is_plain = inner.name and self.has_one_form
        is_named = is_plain and inner.name.steps[0].kind == "key" and inner.name.last not in self._added
        rules = [self._holding(inner, implies(new, old)), self._holding(inner, implies(old, new))]
        if not is_named:  # it may fail there, and yet pass by another alternative
            rules = [some([rules[0], self._old.formula]), some([rules[1], self._new.formula])]
        return self._narrows_and_widens(*rules)

    def _confirmed(self) -> Iterator[Difference]:
        found = list(claims(self._old, self._new))
        for claim in found:
            narrows, widens = self._narrows_and_widens(claim.old, claim.new)
            if narrows or widens:
                narrows, widens = min(narrows, claim.narrows_at_most), min(widens, claim.widens_at_most)
                yield Difference("changed", claim.detail, narrows, widens, claim.name)
        narrows, widens = self._unexplained(found, forward=True), self._unexplained(found, forward=False)
        if narrows or widens:
            what = "other" if narrows and widens else "fewer" if narrows else "more"
            said = f"{'allows' if YES in (narrows, widens) else 'may allow'} {what} values"
            # Only the rules that differ, so that the digest is the same in each value that includes these.
            old, new = (set(tests_in(side.formula, ("all", "ref"))) for side in (self._old, self._new))
            yield Difference(
                "changed", with_digest(said, [sorted(old - new), sorted(new - old)]), narrows, widens
            )

    def _narrows_and_widens(self, old: Formula, new: Formula) -> tuple[Answer, Answer]:
        """Whether some old value fails `new`, and some new value `old`."""
        return self._refused(new, forward=True), self._refused(old, forward=False)

    def _unexplained(self, found: list[Claim], forward: bool) -> Answer:
        explained = [claim.new if forward else also_allowing(claim.old, self._added) for claim in found]
        by_key: dict[str, list[Formula]] = {}
        for inner in (each for each in self.inner if each.old.shapes and each.new.shapes):
            old, new = self._old.formula_of(inner.old), self._new.formula_of(inner.new)
            kept = implies(old, new) if forward else implies(new, old)
            if inner.name and inner.name.steps[0].kind == "key":
                by_key.setdefault(inner.name.last, []).append(kept)
            else:
                explained.append(self._holding(inner, kept))
        explained.append(keys("object", {key: every(each) for key, each in by_key.items()}))
        return self._refused((self._new if forward else self._old).formula, forward, every(explained))

    def _refused(self, rule: Formula, forward: bool, given: Formula = TRUE) -> Answer:
        """Whether an old value, or unless `forward` a new one, fails the rule.

        A key that the value's own schema does not name is assumed to be absent. If the rule fails only when
        such a key is there, with a value that the other schema allows, the answer is "maybe".
        """
        if rule == TRUE:
            return NO
        side, proper, absent = self._unnamed_keys[forward]
        fails = negate(also_allowing(rule, self._removed if forward else self._added))
        answer = self._possible(side.formula, given, proper, fails)
        return answer and min(answer, max(MAYBE, self._possible(side.formula, given, absent, fails)))

    @cached_property
    def _unnamed_keys(self) -> dict[bool, tuple[Side, Formula, Formula]]:
        def unused(names: set[str], side: Side, members: dict[Step, Contents]) -> tuple[Formula, Formula]:
            proper = {key: side.formula_of(members[Step("key", key)]) for key in sorted(names)}
            return keys("object", proper), keys("object", dict.fromkeys(proper, FALSE))

        fresh = self._added - {
            inner.name.last for inner in self.inner if inner.name.steps[:1] == (Step("key", inner.name.last),)
        }
        lost = {key for key in self._removed if not self._new.contents.child(key)}
        return {
            True: (self._old, *unused(fresh, self._new, self._has)),
            False: (self._new, *unused(lost, self._old, self._had)),
        }

    def _holding(self, inner: Inner, rule: Formula) -> Formula:
        """A rule for the inner value, as a rule for the value around it."""
        if not inner.name:
            return rule
        kind, text = inner.name.steps[0]
        if kind == "key":
            return keys("object", {text: rule})
        if kind == "any":
            return others("object", self._old.contents.named & self._new.contents.named, rule)
        if text == "[]":
            return others("array", (), rule)
        index = int(text[1:-1])
        return keys("array", dict.fromkeys(range(index), TRUE) | {index: rule})

    def _members(self) -> Iterator[Inner]:
        tags = (
            [dict(tag).keys() for side in (self._old, self._new) for tag in side.tagged]
            if self._is_union
            else []
        )
        for step in self._had | self._has:
            name = Name((step,))
            if step.kind == "key" and step.text in self._removed:
                continue
            if step.kind == "key" and step.text in self._added:
                if (old := self._old.contents.child(step.text)) or self._was_constrained(step.text):
                    yield Inner(name, old or _anything(), self._has[step])
            elif not (tags and step.kind == "key" and all(step.text in each for each in tags)):
                old = self._had.get(step) or _unstated(self._old, step)
                yield Inner(name, old, self._has.get(step) or _unstated(self._new, step))

    def _was_constrained(self, key: str) -> bool:
        """Whether the old schema spoke of a key that it did not describe."""
        return key in self._mentioned or any(s.every("propertyNames") for s in self._old.contents.possible)

    @cached_property
    def _mentioned(self) -> set[str]:
        return {
            key for test in tests_in(self._old.formula) if test.family == "object" for key in keys_in(test)
        }

    @cached_property
    def _is_union(self) -> bool:
        return is_tagged_union(self._old, self._new)

    def _finer_pairs(self) -> Iterator[Inner]:
        """The alternatives that kept their tag, and each key without what conditions add to it."""
        if self._is_union:
            old, new = self._old.tagged, self._new.tagged
            yield from (Inner(Name(), old[tag], new[tag], True) for tag in old if tag in new)
        if self._old.formula != self._new.formula and all(
            "object" in s.families for s in (self._old, self._new)
        ):
            before, after = self._old.families["object"], self._new.families["object"]
            had, has = before.properties, after.properties
            for key in (each for each in had if each in has):
                pooled = (members.get(Step("key", key)) for members in (self._had, self._has))
                if any(each and len(each.shapes) > 1 for each in pooled):
                    yield Inner(
                        Name().key(key),
                        Contents([before.view(had[key])]),
                        Contents([after.view(has[key])]),
                        True,
                    )


def _anything() -> Contents:
    return Contents([Shape(True, {})])


def _unstated(side: Side, step: Step) -> Contents:
    """What a side allows at a place that only the other side describes."""
    if step.kind == "key":
        return Contents([Shape(False, {})])
    shape = side.families.get("object" if step.kind == "any" else "array")
    if shape is None or (shape.additional if step.kind == "any" else shape.items) is False:
        return Contents([])
    return (
        step.kind == "item" and step.text != "[]" and side.contents.item(int(step.text[1:-1]))
    ) or _anything()
