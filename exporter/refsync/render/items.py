"""What templates see: one record for each thing that a reader can look up, with its facts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from refsync.markdown.blocks import bullets
from refsync.model.names import Name
from refsync.render.dialects.markdown import Dialect
from refsync.schema.shape import MISSING


class Topic(Enum):
    """What a fact is about. The value is its label."""

    ALIAS_OF = "Another name for"
    ALIASES = "Other names"
    ALWAYS = "Always"
    AT_LEAST_ONE = "Requires at least one of"
    CLOSED = "Other keys"
    COMMANDS = "Commands"
    COMPUTED = "Also read, under names known only at run time"
    CONDITIONS = "Conditions"
    DEFAULT = "Default"
    DEFINED_AT = "Defined at"
    DEFINED_BY = "As defined by"
    DEPRECATED = "Deprecated"
    EACH_ITEM = "Each item"
    EACH_VALUE = "Each value"
    EXACTLY_ONE = "Requires exactly one of"
    EXAMPLES = "For example"
    FIELD = "{}"
    FORMERLY = "Formerly"
    FORMS = "Forms"
    HINTS = "Hints"
    INVALID_IF = "Invalid if"
    KEYS = "Keys"
    KEYS_OF = "Has the keys of"
    KEYWORDS = "Also"
    LIMITS = "Limits"
    NAME = "Name"
    NAME_MATCHES = "Name matches"
    ONE_OF = "One of"
    ONLY = "Only"
    OTHER_PATTERNS = "Also allows keys that match"
    POSITION = "Item {}"
    READ_IN = "Read in"
    REPEATABLE = "Repeatable"
    REQUIRES = "Requires"
    RULE = "Rule"
    SECRET = "Secret"
    SET_BY = "Also set by"
    SETS = "Sets"
    STATUS = "Status"
    TAG = "Told apart by"
    TITLE = "Title"
    VALUE = "Value"
    VALUES = "Values"


_NEEDS_NO_LABEL = (Topic.LIMITS, Topic.RULE, Topic.STATUS)
_NOT_A_PARAGRAPH = re.compile(r"- |\d+\. |> |<pre>|.*\n")
_MAX_PHRASES = 3


class Fact(NamedTuple):
    topic: Topic
    text: str = ""
    """Inline Markdown."""
    points: Sequence["Point"] = ()
    """A list to put below the text."""
    subject: str = ""
    """Fills the gap in the topic's label."""

    @property
    def label(self) -> str:
        return self.topic.value.format(self.subject)

    @property
    def bullets(self) -> str:
        return listed(self.points) if self.points else ""

    @property
    def phrase(self) -> str:
        """For the middle of a line."""
        return self.text if self.topic in _NEEDS_NO_LABEL else f"{self.label.lower()} {self.text}".rstrip()


class Point(NamedTuple):
    """One item of a list: a head, then the blocks of a description, then facts."""

    head: str
    said: Sequence[str] = ()
    facts: Sequence[Fact] = ()

    def blocks(self) -> list[str]:
        head, said, facts = self.head, list(self.said), self.facts
        if not said and len(facts) <= _MAX_PHRASES and not any(fact.points for fact in facts):
            said, facts = ["; ".join(fact.phrase for fact in facts)], ()
        if said and not _NOT_A_PARAGRAPH.match(said[0]):
            head = ": ".join(filter(None, [head, said.pop(0)]))
        below = bullets(
            [f"{f.label}: {f.text}".rstrip(" " if f.points or f.text else ": "), *filter(None, [f.bullets])]
            for f in facts
        )
        return [block for block in [head, *said, below] if block]

    def line(self) -> str:
        """All of it, if it fits on one line."""
        first, *rest = self.blocks()
        return "" if rest or _NOT_A_PARAGRAPH.match(first) else first


def listed(points: Iterable[Point]) -> str:
    items = dict.fromkeys(tuple(point.blocks()) for point in points)
    [first, *rest], *others = items or [[""]]
    is_a_list = first.startswith("- ") and not others
    return "\n\n".join([first, *rest]) if is_a_list else bullets(items)


@dataclass(eq=False, slots=True)
class PageItem:
    """An item as a page shows it. It is filled in step by step, as the walk reaches its parts."""

    name: str = ""
    """In full, as a user would type it."""
    kind: str = ""
    anchor: str = ""
    label: str = ""
    """The name within its parent."""
    path: Name = field(default_factory=Name)
    """Its name in the model."""
    type: str = ""
    description: str = ""
    """As the subject wrote it: pass it through the `prose` filter."""
    trusted: bool = False
    required: bool = False
    deprecated: bool | str = False
    stated_default: Any = MISSING
    facts: list[Fact] = field(default_factory=list)
    usage: str = ""
    """A code block."""
    examples: Sequence[str] = ()
    """Code blocks."""
    children: list["PageItem"] = field(default_factory=list)
    groups: list["PageItem"] = field(default_factory=list)
    """Its parameters, result, fields or options: each group has a label, facts and children."""

    @property
    def has_default(self) -> bool:
        return self.stated_default is not MISSING

    @property
    def default(self) -> Any:
        return self.stated_default if self.has_default else None

    @property
    def fixed(self) -> str:
        """The only value that it can have, if there is no more to say of that value."""
        return next((fact.text for fact in self.facts if fact.topic is Topic.ALWAYS), "")

    def descendants(self) -> Iterator["PageItem"]:
        """Itself, then everything below it, in page order."""
        stack = [self]
        while stack:
            item = stack.pop()
            yield item
            stack += reversed(item.groups + item.children)

    def point(self, write: Dialect, head: str, *, with_default: bool = True) -> Point:
        """For where it has no heading of its own. Without its default, the head gives its value."""
        facts = [
            fact for fact in self.facts if with_default or not (fact.topic is Topic.ALWAYS and fact.text)
        ]
        if self.has_default and with_default:
            facts.insert(0, Fact(Topic.DEFAULT, write.value(self.default)))
        if self.deprecated:
            reason = "" if self.deprecated is True else " ".join(self.deprecated.split())
            facts.insert(0, Fact(Topic.DEPRECATED, " ".join(write.blocks(reason, self.trusted))))
        return Point(head, write.blocks(self.description, self.trusted), facts)

    def link(self, write: Dialect) -> str:
        return write.link(write.code(self.name) if self.name else "the top level", f"#{self.anchor}")


class Outline(NamedTuple):
    """One source, ready for a page."""

    kind: str
    title: str
    intro: PageItem
    """What holds of the source as a whole."""
    items: list[PageItem]
    sections: dict[str, list[PageItem]]
    """What follows the entries, by heading: shared shapes, prompts, other programs' variables."""

    def everything(self) -> Iterator[PageItem]:
        for item in [*self.items, *(item for items in self.sections.values() for item in items)]:
            yield from (each for each in item.descendants() if each.kind != "group")
