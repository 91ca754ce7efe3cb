"""`missing-entry`: a table or a list has nearly all of a section, and lacks the rest."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from refsync.findings import Finding
from refsync.kinds.cli import Command
from refsync.model.items import Item
from refsync.pages.page import Page, Passage
from refsync.rules.context import Context
from refsync.rules.known import holder, is_key
from refsync.rules.problems import Problem
from refsync.rules.reference.binding import Bound, reference

RULE = "missing-entry"

_LEAST_ROWS = 4
_LEAST_SHARE = 0.8
_A_SELECTION = re.compile(
    r"\b(?:common(?:ly)?|most|main|some|few|useful|important|notable|such as|includ\w+|examples?)\b", re.I
)
_NOT_ASKED_FOR = ("--help", "-h", "--version", "$schema")


def check(page: Page, context: Context) -> Iterator[Finding]:
    for bound in reference(page, context).listings:
        owner, listing = bound.owner, bound.listing
        if (
            not owner
            or listing.form == "headings"
            or (listing.before and _A_SELECTION.search(listing.before.text))
        ):
            continue
        live = [item for item in _members(owner) if not (item.deprecated or item.status)]
        listed = {item for items in bound.items.values() for item in items}
        # A section within a section mostly has a table of its own.
        absent = [i for i in live if i not in listed and not (is_key(i) and holder(i).contents.named)]
        count = len(listed.intersection(live))
        if absent and count >= _LEAST_ROWS and count >= _LEAST_SHARE * (count + len(absent)):
            words = _words_nearby(bound, page, context)
            for item in absent:
                if words.isdisjoint((item.name.last, *item.aliases)):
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


def _words_nearby(bound: Bound, page: Page, context: Context) -> set[str]:
    """The names in the section about the listing's owner, or in the whole page if it has no such section."""
    first, last = 1, page.text.count("\n") + 1
    for heading in page.headings_above(bound.listing.line):
        if bound.owner in reference(page, context).owners(heading.title.line):
            later = (
                h.title.line
                for h in page.headings
                if h.level <= heading.level and h.title.line > heading.title.line
            )
            first, last = heading.title.line, next(later, last + 1) - 1
            break
    cells = {cell for table in page.tables for cells in table.rows for cell in cells}
    nearby = page.passages[
        bisect_left(page.passages, first, key=_line) : bisect_right(page.passages, last, key=_line)
    ]
    texts = [span.text for passage in nearby if passage not in cells for span in passage.code.values()]
    for other in reference(page, context).listings:
        is_beside = first <= other.listing.line <= last and (
            other.owner is bound.owner or other.listing.form != "table"
        )
        texts += [
            row.mention.name
            for row, items in other.items.items()
            if is_beside or (items and items[0].parent is bound.owner)
        ]
    return set(re.findall(r"[\w-]+", " ".join(texts)))


def _line(passage: Passage) -> int:
    return passage.line
