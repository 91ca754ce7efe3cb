"""Which item each row of a page is about, going by the headings above it and by the other rows."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import NamedTuple

from refsync.kinds.cli import Command
from refsync.model.items import Item
from refsync.model.names import Name
from refsync.pages.page import Page, Passage
from refsync.rules.command_lines import options, subcommands
from refsync.rules.common import is_common
from refsync.rules.context import Context
from refsync.rules.known import follow, holder
from refsync.rules.reference.rows import Listing, Row, listings, passages_under
from refsync.rules.subject import files_in, is_anothers
from refsync.spelling import is_compound, squash

_FILLER = re.compile(
    r"\b(?:the|section|table|block|module|options?|settings?|config\w*|command|tool|event)\b", re.I
)
_OF_VALUES = re.compile(
    r"\b(?:choices|(?<!default )values(?: are)?|one of(?: the following)?|be):\s*$", re.IGNORECASE
)
_CONFIGURING = re.compile(r"config|setting|option", re.IGNORECASE)


class Bound(NamedTuple):
    """A listing, with what is sure about it."""

    listing: Listing
    owner: Item | None
    """The section, tool or command whose members it lists."""
    is_named: bool
    """The text above it names the owner."""
    items: dict[Row, list[Item]]
    """What each row may be about. A rule reports only what is wrong for all of them."""


@lru_cache(maxsize=1)
def reference(page: Page, context: Context) -> "Reference":
    return Reference(page, context)


class Reference:
    def __init__(self, page: Page, context: Context) -> None:
        self._page, self._context, self._known = page, context, context.now
        self._named: dict[Passage, list[Item]] = {}
        self.listings = [self._bind(listing) for listing in listings(page)] if context.model.sources else []

    @cached_property
    def rows(self) -> dict[Passage, tuple[Row, Bound]]:
        """The row that each passage belongs to."""
        return {p: (row, each) for each in self.listings for row in each.listing.rows for p in row.passages}

    def items(self, name: str, passage: Passage) -> list[Item]:
        """What a name in a sentence stands for."""
        if found := self.by_full_name(name):
            return found
        nearby = (member(owner, name) for owner in self.owners(passage.line, passage))
        if item := next(filter(None, nearby), None):
            return [item]
        is_telling = name.startswith("--") or (is_compound(name) and not is_common(name))
        return self._anywhere(name) if is_telling else []

    def owners(self, line: int, before: Passage | None = None) -> list[Item]:
        """The sections, tools and commands that the text above a line names, the likeliest first."""
        titles = [heading.title for heading in reversed(self._page.headings_above(line))]
        passages = [*titles, before, *map(self._openings.get, titles)]
        found = [item for passage in passages if passage for item in self.named_in(passage)]
        found += self._called(posixpath.basename(self._page.path).partition(".")[0])
        # A part that several sections share has an item in each.
        inner = [
            member(outer, item.name.last) for item in found for outer in found if outer.role == item.role
        ]
        return list(dict.fromkeys(each for item in (*inner, *found) if item for each in _holders(item)))

    def named_in(self, passage: Passage) -> list[Item]:
        if passage not in self._named:
            found = [item for span in passage.code.values() for item in self._in_code(span.text)]
            if not found and len(passage.text) < 60:  # as a heading is
                words = passage.text.strip()
                found = self._in_code(words) or self._called(words) or self._called(_FILLER.sub("", words))
            self._named[passage] = found
        return self._named[passage]

    def _bind(self, listing: Listing) -> Bound:
        names = [row.mention.name for row in listing.rows]
        owners, is_named = self._owners_of(listing, names)
        items = {}
        for row, name in zip(listing.rows, names, strict=True):
            members = [item for owner in owners if (item := member(owner, name))]
            items[row] = members or self.by_full_name(name)
        # Options of several commands, or keys of several sections, if nearly all are the subject's.
        loose = {row: self._anywhere(row.mention.name) for row, found in items.items() if not found}
        if not owners and 3 * sum(not found for found in loose.values()) <= len(names):
            for row, found in loose.items():
                name = row.mention.name
                items[row] = found if name[0] == "-" or (is_compound(name) and not is_common(name)) else []
        return Bound(listing, owners[0] if len(owners) == 1 else None, is_named, items)

    def _owners_of(self, listing: Listing, names: list[str]) -> tuple[list[Item], bool]:
        anywhere = [self._anywhere(name) for name in names]
        if not any(anywhere) or self._is_of_something_else(listing):
            return [], False
        own = {item for row in listing.rows[:1] for item in anywhere[0] if listing.form == "headings"}
        named = [owner for owner in self.owners(listing.line, listing.before) if owner not in own]
        fits = {owner: sum(member(owner, name) is not None for name in names) for owner in named}
        votes = Counter(
            owner
            for name, items in zip(names, anywhere, strict=True)
            for owner in dict.fromkeys(_owner(item, name) for item in items)
        )
        most = max(votes.values())
        best = max(named, key=fits.__getitem__, default=None)
        if best and 2 * fits[best] >= len(names) and 3 * fits[best] >= 2 * most:
            return [best], True
        owners = [owner for owner, count in votes.items() if count == most]
        telling = sum(not is_common(name) for name in names if member(owners[0], name))
        titles = " ".join(each.title.text for each in self._page.headings_above(listing.line))
        is_root = not owners[0].name and _CONFIGURING.search(f"{titles} {listing.header}")
        is_sure = 5 * most >= 3 * len(names) and most + telling + 2 * bool(is_root) >= 4
        return (owners if is_sure else []), False

    def _is_of_something_else(self, listing: Listing) -> bool:
        """As the keys of another program's file are, or the values of an option."""
        lead = listing.before.with_code.text if listing.before else ""
        return bool(_OF_VALUES.search(lead)) or is_anothers(files_in(lead), self._context.subject)

    def by_full_name(self, name: str) -> list[Item]:
        if variable := self._known.variables.get(name):
            return [variable]
        lookups = self._known.lookups(self._keys(name)) if "." in name else ()
        return [each.item for each in lookups if not each.rest]

    def _anywhere(self, name: str) -> list[Item]:
        if name.startswith("-"):
            return list(self._known.flags.get(name, ()))
        found = self._known.tools.get(name) or self._known.events.get(name)
        return [found] if found else self._known.ending_in(self._keys(name))

    def _in_code(self, code: str) -> list[Item]:
        """What some code names, if that has members."""
        first, *words = code.split() or [""]
        if command := self._known.programs.get(first):
            for word in words:
                command = subcommands(command).get(word, command)
            return [command]
        match = re.fullmatch(r"\[*([^\s\[\](:=]+)(?:\[\]|\]*|\(.*\)|:)", code)
        found = (self.by_full_name(match[1]) or self._anywhere(match[1])) if match else []
        return [item for item in found if item.children]

    def _called(self, title: str) -> list[Item]:
        return self._known.holders.get(squash(title), [])

    def _keys(self, name: str) -> tuple[str, ...]:
        keys = Name.parse(name).keys or ("",)
        return keys[2:] if keys[2:] and keys[0] == "tool" and keys[1] in self._context.subject else keys

    @cached_property
    def _openings(self) -> dict[Passage, Passage]:
        """The first paragraph under each heading."""
        pairs = zip_longest(self._page.headings, self._page.headings[1:])
        return {
            each.title: first
            for each, after in pairs
            for first in passages_under(each, after, self._page)[:1]
        }


def member(owner: Item, name: str) -> Item | None:
    """The option, key or tool of this name. A key that users choose is none."""
    if isinstance(owner, Command):
        return options(owner).get(name)
    keys = Name.parse(name).keys
    if not keys or (owner.contents.shapes and not {keys[0], name} & holder(owner).contents.named):
        return None
    lookup = follow(owner, keys)
    return None if lookup.rest else lookup.item


def _owner(item: Item, name: str) -> Item:
    """What `name` starts from."""
    length = len(item.name.keys) - (len(Name.parse(name).keys) if item.name.last != name else 1)
    while item.parent and len(item.name.keys) > length:
        item = item.parent
    return item


def _holders(item: Item) -> Iterator[Item]:
    """A section, and the values of its map, whose keys a page lists under the section's name."""
    yield holder(item)
    if values := item.at(item.name.any_key().steps[-1]):
        yield holder(values)
