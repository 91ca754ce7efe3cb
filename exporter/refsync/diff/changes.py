"""What a comparison yields, and the words for it."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from refsync.diff.formulas import digest
from refsync.markdown.inline import literal
from refsync.model.items import Item
from refsync.model.names import Name
from refsync.schema.shape import MISSING, Shape, value_key

Verb = Literal["added", "changed", "renamed", "deprecated", "removed", "unclassified"]
Flow = Literal["in", "out", "neither"]

_WORD = re.compile(r"(?<!```)(?<![^\W_])[^\W_]+")  # not a code fence's language
_MAX_VALUE = 60
_MAX_VALUES = 8


class Change(NamedTuple):
    source: str
    name: str
    """For a rename, the old one."""
    change: Verb
    breaking: bool
    detail: str = ""
    """Plain text, with values and names between backticks."""


class Accepted(Change):
    """A break that the project lets pass, so `breaking` is false."""

    reason = ""

    @staticmethod
    def of(change: Change, reason: str) -> "Accepted":
        accepted = Accepted(*change._replace(breaking=False))
        accepted.reason = " ".join(reason.split())
        return accepted


class Answer(IntEnum):
    """In this order, `min` means "and", and `max` means "or"."""

    NO = 0
    MAYBE = 1
    YES = 2


NO, MAYBE, YES = Answer


class Difference(NamedTuple):
    """A change, before it is known whether users give this thing or receive it."""

    change: Verb
    detail: str = ""
    narrows: Answer = NO
    """Whether it breaks users who give the value."""
    widens: Answer = NO
    """Whether it breaks users who receive the value."""
    name: Name = Name()
    """Relative to the thing that was compared."""
    newly_read: bool = False
    """Release 0.1 may have missed this fact, so its datasets cannot show that it changed."""

    def under(self, outer: Name) -> "Difference":
        return self._replace(name=Name(outer.steps + self.name.steps))

    def breaks(self, flow: Flow) -> Answer:
        return {"in": self.narrows, "out": self.widens}.get(flow, NO)


REMOVED = Difference("removed", "", YES, YES)


def added(*, required: bool = False) -> Difference:
    return Difference("added", "required" if required else "", narrows=YES if required else NO)


def narrowed(detail: str, *, newly_read: bool = False) -> Difference:
    return Difference("changed", detail, narrows=YES, newly_read=newly_read)


def widened(detail: str, *, newly_read: bool = False) -> Difference:
    return Difference("changed", detail, widens=YES, newly_read=newly_read)


def required_change(old: bool, new: bool) -> Iterator[Difference]:
    if old != new:
        yield narrowed("now required") if new else widened("no longer required")


def spelling_changes(what: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[Difference]:
    yield from (narrowed(f"lost the {what} `{name}`") for name in old if name not in new)
    yield from (widened(f"gained the {what} `{name}`", newly_read=True) for name in new if name not in old)


def shown(value: Any) -> str:
    text = literal(value).replace("`", "\\u0060")
    return f"`{text if len(text) <= _MAX_VALUE else text[:_MAX_VALUE] + '…'}`"


def listed(values: Iterable[Any]) -> str:
    values = list(values)
    words = sorted(map(shown, values))
    more = len(words) - _MAX_VALUES
    text = ", ".join(words[:_MAX_VALUES]) + (f" and {more} more" if more > 0 else "")
    return with_digest(text, sorted(map(identity, values))) if more > 0 or "…" in text else text


def with_digest(words: str, facts: object) -> str:
    """For words that fit several changes: the digest lets a project accept just one of them."""
    return f"{words} [{digest(facts)[:8]}]"


def value_change(what: str, old: Any, new: Any) -> str:
    """How a value changed, or nothing if it did not. Either may be MISSING."""
    if identity(old) == identity(new):
        return ""
    before, after = ("unset" if each is MISSING else shown(each) for each in (old, new))
    if any(len(each) > _MAX_VALUE + 2 or "\\u0060" in each for each in (before, after)):
        return f"{what} changed"  # cut short, the two might read alike
    return f"{what} was {before}, is now {after}"


def identity(value: Any) -> str:
    """Equal for equal JSON values, 1 and 1.0 among them."""
    if value is MISSING:
        return ""
    return value_key(int(value) if isinstance(value, float) and value.is_integer() else value)


def harmless_changes(old: Item | Shape, new: Item | Shape) -> Iterator[Difference]:
    """To its deprecation, default and description."""
    if (reason := new.deprecated) and not old.deprecated:
        yield Difference("deprecated", " ".join(reason.split()) if isinstance(reason, str) else "")
    elif old.deprecated and not new.deprecated:
        yield Difference("changed", "no longer deprecated")
    if detail := value_change("default", old.default, new.default):
        yield Difference("changed", detail, newly_read=old.default is MISSING)
    if old.description.split() != new.description.split():
        short, long = sorted((_WORD.findall(each.description) for each in (old, new)), key=len)
        words = iter(long)
        only_cut_or_extended = all(word in words for word in short)
        yield Difference("changed", "description reworded", newly_read=only_cut_or_extended)
