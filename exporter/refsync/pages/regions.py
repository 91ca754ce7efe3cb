"""Marked regions in hand-written files."""

import re
import shlex
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from refsync.errors import RefsyncError
from refsync.pages.markups import read_page
from refsync.pages.page import Page
from refsync.pages.text import File

# MDX has no HTML comments, so its own form serves there.
_MARKER = re.compile(
    r"(?:<!--|\{/\*)\s*(?:(/)\s*refsync\s*|refsync\s*:((?s:(?!<!--|\{/\*|\n\s*\n).)*?))(?:-->|\*/\})",
    re.IGNORECASE,
)
_MARGIN = re.compile(r"[ \t>]*")
_QUOTES = str.maketrans("“”‘’\xa0", "\"\"'' ")  # noqa: RUF001


class Region(NamedTuple):
    """What stands between `<!-- refsync: … -->` and `<!-- /refsync -->`."""

    start: int
    end: int
    line: int
    """Of the opening marker."""
    source: str | None
    options: dict[str, str]
    level: int
    """One below the hand-written heading above it."""
    margin: str | None
    """The indentation or quote marks before a marker that has its line to itself; None within a sentence."""
    html_margin: str | None
    """The margin of the HTML around it, if Markdown would be code at the marker's own margin."""


def find_regions(text: str, path: str) -> list[Region]:
    """The regions of a file, in order. Markers in code are only text."""
    if not _MARKER.search(text):
        return []
    file, page = File(text), read_page(text, path)
    regions: list[Region] = []
    markers, level, passed = live_markers(text, page), 2, 0
    for opening in markers:
        line, column = file.position(opening.start())
        if opening[1]:
            raise RefsyncError(f"{path}:{line}: this marker closes no region. Open one, or delete it.")
        source, options = _read_marker(opening[2], f"{path}:{line}")
        if not (closing := next(markers, None)) or not closing[1]:
            raise RefsyncError(
                f"{path}:{line}: this region is not closed. End it with <!-- /refsync -->, "
                "and close any code fence inside it."
            )
        above, after = (
            bisect_left(page.headings, each.start(), key=lambda heading: heading.title.offset())
            for each in (opening, closing)
        )
        level, passed = min(page.headings[above - 1].level + 1, 6) if above > passed else level, after
        margin = _MARGIN.fullmatch(text, opening.start() - column + 1, opening.start())
        before = margin[0] if margin else None
        in_html = _html_margin(file, page, opening.start(), before) if before else None
        regions.append(Region(opening.end(), closing.start(), line, source, options, level, before, in_html))
    return regions


def live_markers(text: str, page: Page) -> Iterator[re.Match[str]]:
    code = (*page.spans, *page.blocks)
    in_code = {each.offset(marker.start()) for each in code for marker in _MARKER.finditer(each.text)}
    return (marker for marker in _MARKER.finditer(text) if marker.start() not in in_code)


def _html_margin(file: File, page: Page, offset: int, margin: str) -> str | None:
    count = bisect_left(page.html, offset, key=lambda block: block.offset())
    if not count or not page.path.lower().endswith((".md", ".markdown")):
        return None
    block = page.html[count - 1]
    start = block.offset()
    outer = re.sub(r"[^>\t]", " ", file.text[start - block.place().column + 1 : start])
    is_inside = re.match(r" *</?[a-z]", block.text) and offset < block.offset(len(block.text) - 1)
    return outer if is_inside and len(margin.expandtabs(4)) >= len(outer.expandtabs(4)) + 4 else None


def _read_marker(words: str, place: str) -> tuple[str | None, dict[str, str]]:
    try:
        parts = shlex.split(words.translate(_QUOTES))
    except ValueError:
        raise RefsyncError(f"{place}: a quotation in this marker is not closed") from None
    names = [part for part in parts if "=" not in part]
    options = dict(part.split("=", 1) for part in parts if "=" in part)
    if len(names) + ("template" in options) + ("value" in options) != 1:
        raise RefsyncError(f'{place}: a marker names one source, or has one template="…" or one value="…"')
    return (names[0] if names else None), options
