"""`missing-entry`: a table or a list has nearly all of a section, and lacks the rest."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from refsync.findings import Finding
from refsync.kinds.cli import Command
from refsync.model.items import Item
from refsync.pages.page import Heading, Page
from refsync.rules.context import Context
from refsync.rules.known import holder, is_key
from refsync.rules.problems import Problem
from refsync.rules.reference.binding import Bound, reference
from refsync.rules.reference.rows import passages_under

RULE = "missing-entry"

_LEAST_ROWS = 4
_LEAST_SHARE = 0.8
_A_SELECTION = re.compile(
    r"\b(?:common(?:ly)?|most|main|some|few|useful|important|notable|such as|includ\w+|examples?)\b", re.I
)
_NOT_FOR_USE = re.compile(r"\W*(?:deprecated|obsolete|legacy|internal)\b", re.IGNORECASE)
_NOT_ASKED_FOR = ("--help", "-h", "--version", "$schema")


def check(page: Page, context: Context) -> Iterator[Finding]:
    listings = reference(page, context).listings
    anywhere = {item for bound in listings for items in bound.items.values() for item in items}
    for bound in listings:
        owner, listing = bound.owner, bound.listing
        if (
            not owner
            or listing.form == "headings"
            or _A_SELECTION.search(listing.before.text if listing.before else "")
        ):
            continue
        live = [item for item in _members(owner) if _is_live(item)]
        listed = {item for items in bound.items.values() for item in items}.intersection(live)
        # A section within a section mostly has a table of its own.
        absent = [i for i in live if i not in listed and not (is_key(i) and holder(i).contents.named)]
        if len(listed) < max(_LEAST_ROWS, _LEAST_SHARE * (len(listed) + len(absent))):
            continue
        for item in (item for item in absent if item not in anywhere):
            words = _words(page, context, _section(bound, page, context))
            if words.isdisjoint((item.name.last, *item.aliases)) and not _was_shown(item, bound, page):
                whole = f"`{owner.name}`" if owner.name else "its source"
                message = f"This {listing.form} has nearly all of {whole}, but not `{item.name.last}`."
                problem = Problem(str(item.name), message, "Add it, or mark it as internal in the notes.")
                yield problem.on_line(RULE, page.path, listing.line)


def _members(owner: Item) -> list[Item]:
    found = (
        owner.options
        if isinstance(owner, Command)
        else [c for c in owner.children if is_key(c) or c.role == "tool"]
    )
    return [item for item in found if item.name.last not in _NOT_ASKED_FOR]


def _is_live(item: Item) -> bool:
    """Many schemas say only in words that a key is deprecated."""
    return not (item.deprecated or item.status or _NOT_FOR_USE.match(item.description))


def _was_shown(item: Item, bound: Bound, page: Page) -> bool:
    """A list may go on from an example above it, with the keys that the example left out."""
    above = (block for block in page.blocks if block.line < bound.listing.line)
    key = re.compile(rf"""^[ \t"-]*{re.escape(item.name.last)}"? *[:=]""", re.MULTILINE)
    return bound.listing.form == "list" and any(key.search(block.text) for block in above)


def _section(bound: Bound, page: Page, context: Context) -> Heading | None:
    """The outermost heading that names the listing's owner."""
    above = page.headings_above(bound.listing.line)
    return next((h for h in above if bound.owner in reference(page, context).owners(h.title.line)), None)


@lru_cache(maxsize=1)
def _words(page: Page, context: Context, section: Heading | None) -> set[str]:
    """The names that a section, or else the page, has in code or as a term, outside tables."""
    first = bisect_right(page.headings, section.title.line if section else 0, key=lambda h: h.title.line)
    later = (page.headings[n] for n in range(first, len(page.headings)))
    passages = page.passages
    if section:
        passages = passages_under(section, next((h for h in later if h.level <= section.level), None), page)
    rows, texts = reference(page, context).rows, []
    for passage in passages:
        row, bound = rows.get(passage, (None, None))
        if not (bound and bound.listing.form == "table"):
            texts += [row.mention.name if row else "", *(span.text for span in passage.code.values())]
    return set(re.findall(r"[\w-]+", " ".join(texts)))
