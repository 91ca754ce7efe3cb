"""Marked regions in hand-written files: where they are, and the file with them filled."""

import re
import shlex
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from refsync.errors import RefsyncError
from refsync.pages.markups import read_page
from refsync.pages.text import File
from refsync.spelling import did_you_mean

OPTIONS = ("only", "level", "template", "value")

# MDX has no HTML comments, so its own form serves there.
_MARKER = re.compile(r"(?:<!--|\{/\*)\s*(?:(/)\s*refsync\s*|refsync\s*:(.*?))(?:-->|\*/\})", re.IGNORECASE)
_IN_A_SENTENCE = re.compile(r".*?/\s*refsync\s*-->[ \t]*\S")
_QUOTES = str.maketrans("“”‘’\xa0", "\"\"'' ")  # noqa: RUF001


class Region(NamedTuple):
    """What stands between `<!-- refsync: … -->` and `<!-- /refsync -->`."""

    start: int
    end: int
    line: int
    """Of the opening marker."""
    source: str | None
    options: dict[str, str]
    prefix: str | None
    """The indentation or quote marks before a marker that has its line to itself; None within a sentence."""
    level: int
    """One below the hand-written heading above it."""


def find_regions(text: str, path: str) -> list[Region]:
    """The regions of a file, in order. Markers in code are only text."""
    markers = list(_MARKER.finditer(text))
    file, page = File(text), read_page(text if markers else "", path)
    in_code = {
        code.offset(m.start()) for code in (*page.spans, *page.blocks) for m in _MARKER.finditer(code.text)
    }
    lines = page.text.split("\n")
    headings = [each for each in page.headings if "<a id=" not in lines[each.title.line - 1]]
    regions: list[Region] = []
    opening: Region | None = None
    for marker in markers:
        if marker.start() in in_code:
            continue
        line = file.line_at(marker.start())
        if marker[1] and opening:
            regions.append(opening._replace(end=marker.start()))
            opening = None
        elif marker[1]:
            raise RefsyncError(f"{path}:{line}: this marker closes no region. Open one, or delete it.")
        elif opening:
            break
        else:
            source, options = _read_marker(marker[2], f"{path}:{line}")
            before = text[text.rfind("\n", 0, marker.start()) + 1 : marker.start()].lstrip("\ufeff")
            prefix = None if before.strip(" \t>") else before
            passed = bisect_left(headings, line, key=lambda heading: heading.title.line)
            level = min(headings[passed - 1].level + 1, 6) if passed else 2
            opening = Region(marker.end(), marker.end(), line, source, options, prefix, level)
    if opening:
        raise RefsyncError(
            f"{path}:{opening.line}: this region is not closed. End it with <!-- /refsync -->."
        )
    return regions


def _read_marker(words: str, place: str) -> tuple[str | None, dict[str, str]]:
    try:
        parts = shlex.split(words.translate(_QUOTES))
    except ValueError:
        raise RefsyncError(f"{place}: a quotation in this marker is not closed") from None
    names = [part for part in parts if "=" not in part]
    options = dict(part.split("=", 1) for part in parts if "=" in part)
    for key in options.keys() - OPTIONS:
        raise RefsyncError(f"{place}: a marker has no option `{key}`. {did_you_mean(key, OPTIONS)}")
    if len(names) + ("template" in options) + ("value" in options) != 1:
        raise RefsyncError(f'{place}: a marker names one source, or has one template="…" or one value="…"')
    if not names and len(options) > 1:
        raise RefsyncError(f"{place}: `only` and `level` go with a source")
    return (names[0] if names else None), options


def fill(text: str, path: str, content: Callable[[Region], str]) -> str | None:
    """`text` with each region refilled and every other character as it was. None if it has no region."""
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    pieces, position = [], 0
    for region in find_regions(text, path):
        if region.prefix is not None and _IN_A_SENTENCE.match(text, region.start):
            message = "a marker that starts a line hides the Markdown after it. Put a word before it."
            raise RefsyncError(f"{path}:{region.line}: {message}")
        pieces += [
            text[position : region.start],
            _laid_out(region, content(region), path).replace("\n", newline),
        ]
        position = region.end
    return "".join([*pieces, text[position:]]) if pieces else None


def _laid_out(region: Region, content: str, path: str) -> str:
    body = content.strip("\n")
    if region.prefix is None:
        if "\n" in body:
            message = "this region fills several lines, so its marker needs a line of its own"
            raise RefsyncError(f"{path}:{region.line}: {message}")
        return body
    # Blank lines end the marker's HTML block, so that the content is read as Markdown.
    lines = [(region.prefix + line).rstrip() for line in ["", *body.split("\n"), ""]]
    return "\n" + "\n".join(lines) + "\n" + region.prefix
