"""What templates see: one record for each thing that a reader can look up, with its facts."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from refsync.markdown.blocks import bullets
from refsync.markdown.inline import literal
from refsync.model.names import Name
from refsync.render.dialects.markdown import Dialect
from refsync.schema.shape import MISSING
from refsync.spelling import squash


class Topic(Enum):
    """What a fact is about. The value is its label."""

    ALIAS_OF = "Another name for"
    ALIASES = "Other names"
    ALWAYS = "Always"
    AT_LEAST_ONE = "Requires at least one of"
    AT_MOST_ONE = "Takes at most one of"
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
    INHERITED = "Applies to subcommands too"
    INHERITS = "Also takes the options of"
    INVALID_IF = "Invalid if"
    KEYS = "Keys"
    KEYS_OF = "Has the keys of"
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
    SINCE = "Since"
    STATUS = "Status"
    TAG = "Told apart by"
    TAGS = "Tags"
    TITLE = "Title"
    VALUE = "Value"
    VALUES = "Values"


_NEEDS_NO_LABEL = (Topic.LIMITS, Topic.RULE, Topic.STATUS)
_NOT_A_PARAGRAPH = re.compile(r"- |\d+\. |> |<pre>|<details>|.*\n")
_MAX_PHRASES = 3
_MAX_LISTED = 50
_SHORT_DEFAULT = 32
_LONG_DEFAULT = 200
_MAX_LINES = 25
_MAX_CHARACTERS = 2000


class Fact(NamedTuple):
    topic: Topic
    text: str = ""
    """Inline Markdown."""
    points: Sequence["Point"] = ()
    """A list to put below the text."""
    subject: str = ""
    """Fills the gap in the topic's label."""
    folded: str = ""
    """Takes the place of a text or a list that is too long to read."""

    @property
    def label(self) -> str:
        return self.topic.value.format(self.subject)

    @property
    def bullets(self) -> str:
        return listed(self.points) if self.points else self.folded

    @property
    def phrase(self) -> str:
        """For the middle of a line."""
        return self.text if self.topic in _NEEDS_NO_LABEL else f"{self.label.lower()} {self.text}".rstrip()

    @property
    def line(self) -> str:
        """For the start of a line."""
        return f"{self.label}: {self.text}".rstrip(" " if self.text or self.points or self.folded else ": ")


class Point(NamedTuple):
    """One item of a list: a head, then the blocks of a description, then facts."""

    head: str
    said: Sequence[str] = ()
    facts: Sequence[Fact] = ()

    def blocks(self) -> list[str]:
        head, said, facts = self.head, list(self.said), self.facts
        if len(facts) <= _MAX_PHRASES and not any(fact.points or fact.folded for fact in facts):
            if not said:
                said, facts = ["; ".join(fact.phrase for fact in facts)], ()
            elif facts and not said[1:] and not _NOT_A_PARAGRAPH.match(said[0]):
                sentences = [said[0], *(fact.line for fact in facts)]
                said, facts = [" ".join(s if s.endswith(tuple(".!?")) else f"{s}." for s in sentences)], ()
        if said and not _NOT_A_PARAGRAPH.match(said[0]):
            head = ": ".join(filter(None, [head, said.pop(0)]))
        below = []
        for fact in facts:  # a plain loop keeps the stack short for deeply nested conditions
            below.append([fact.line, *filter(None, [fact.bullets])])
        return [block for block in [head, *said, bullets(below)] if block]

    def line(self) -> str:
        """All of it, if it fits on one line."""
        first, *rest = self.blocks()
        return "" if rest or _NOT_A_PARAGRAPH.match(first) else first

    def cell(self) -> str:
        """All of it, for a table, where a list can only be lines."""
        point = self
        if any(
            fact.bullets for fact in self.facts
        ):  # a line for each fact, so that only its list has bullets
            point = Point(self.head, [*self.said, *(f"{f.line}\n{f.bullets}" for f in self.facts)])
        lines = "\n".join(point.blocks()).split("\n")
        bulleted = (re.sub(r"^( *)- ", lambda m: "&emsp;" * (len(m[1]) // 4) + "• ", line) for line in lines)
        return "<br />".join(filter(None, map(str.strip, bulleted)))


def one_of(values: Sequence[Point], write: Dialect) -> Fact:
    """The values that something takes."""
    if not values:
        return Fact(Topic.VALUES, "none is allowed")
    topic = Topic.ONE_OF if len(values) > 1 else Topic.ALWAYS
    if any(each.said for each in values):
        fact = Fact(topic, points=values)
    else:
        fact = Fact(topic, ", ".join(dict.fromkeys(each.head for each in values)))
    if len(values) <= _MAX_LISTED:
        return fact
    return Fact(topic, folded=write.folded(f"{len(values):,} values", fact.text or fact.bullets))


def listed(points: Iterable[Point]) -> str:
    items = dict.fromkeys(map(tuple, map(Point.blocks, points)))
    [first, *rest], *others = items or [[""]]
    is_a_list = first.startswith("- ") and not others
    return "\n\n".join([first, *rest]) if is_a_list else bullets(items)


class Group(NamedTuple):
    title: str = ""
    description: str = ""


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
    position: int = 0
    """Among its siblings, in their author's order."""
    group: Group = Group()  # noqa: RUF009
    """The heading that it stands under, if any."""
    formerly: Sequence[str] = ()
    other_anchors: Sequence[str] = ()
    """Those of its former names, and plain ones."""
    facts: list[Fact] = field(default_factory=list)
    usage: str = ""
    """A code block."""
    epilog: str = ""
    """What a command's help says after the options."""
    examples: Sequence[str] = ()
    """Code blocks."""
    place: str = ""
    """For a key without examples, a code block that shows where it goes in the file."""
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
    def anchors(self) -> list[str]:
        return [self.anchor, *self.other_anchors]

    def level(self, level: int, first: "PageItem") -> int:
        """Of its heading, given that of the first in its list. Subcommands of a subcommand go deeper."""
        depth, top = (max(len(each.path.steps), 2) for each in (self, first))
        return min(level + (self.kind == "command" and depth > top), 6)

    @property
    def useful_type(self) -> str:
        """Its type, unless that says nothing, or only what its keys or its placeholder say."""
        if self.kind in ("flag", "argument"):  # all that is typed is a string
            placeholder = squash(self.label.rpartition(" ")[2]).replace("float", "number")
            return "" if self.type == "string" or squash(self.type) == placeholder else self.type
        has_keys = self.type == "object" and self.children and self.kind in ("setting", "shape")
        return "" if has_keys or self.type == "any" else self.type

    def short_default(self, write: Dialect) -> str:
        fits = self.has_default and len(literal(self.default)) <= _SHORT_DEFAULT
        return write.value(self.default) if fits else ""

    def long_default(self, write: Dialect, *, nested: bool = False) -> str:
        """A block, for a default that does not fit in a line."""
        value = self.default
        if not isinstance(value, list | dict | str) or len(literal(value)) <= _LONG_DEFAULT:
            return ""
        text = json.dumps(value, indent=2, ensure_ascii=False)
        if nested or text.count("\n") >= _MAX_LINES or len(text) > _MAX_CHARACTERS:
            unit = "character" if isinstance(value, str) else "item"
            return write.folded(f"{len(value):,} {unit}{'s' * (len(value) != 1)}", write.fence(text))
        return "" if isinstance(value, str) else write.fence(text, "json")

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
            long = self.long_default(write, nested=True)
            facts.insert(0, Fact(Topic.DEFAULT, "" if long else write.value(self.default), folded=long))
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
    shows: Callable[[Name], bool]
    """Whether the page's options let this name be shown."""
    subject: PageItem | None = None
    """On a page that was split off for one item, that item. The page's title is its heading."""

    def everything(self) -> Iterator[PageItem]:
        for item in [*self.items, *(item for items in self.sections.values() for item in items)]:
            yield from (each for each in item.descendants() if each.kind != "group")
