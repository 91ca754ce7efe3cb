"""A file with its regions filled, and the proof that nothing else in it is lost."""

import re
from bisect import bisect_left
from collections.abc import Callable

from refsync.errors import RefsyncError
from refsync.pages.markups import read_page
from refsync.pages.regions import Region, find_regions, live_markers
from refsync.pages.text import File

_MARKER_START = re.compile(r"(?:<!--|\{/\*)\s*/?\s*refsync(?![\w-])", re.IGNORECASE)  # of a mistyped one too
_IN_A_SENTENCE = re.compile(r".*?/\s*refsync\s*-->[ \t]*\S")


def fill(text: str, path: str, content: Callable[[Region], str]) -> str | None:
    """`text` with each region refilled and every other character as it was. None if it has no region."""
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    regions = find_regions(text, path)
    pieces, position, growth = [], 0, 0
    expected: list[tuple[int, Region]] = []
    for region in regions:
        if region.margin is not None and _IN_A_SENTENCE.match(text, region.start):
            message = "a marker that starts a line hides the Markdown after it. Put a word before it."
            raise RefsyncError(f"{path}:{region.line}: {message}")
        body = _laid_out(region, content(region), path).replace("\n", newline)
        _refuse_hidden_markers(text, region, body, path)
        pieces += [text[position : region.start], body]
        position, start = region.end, region.start + growth
        expected += [(start, region), (start + len(body), region)]
        growth += len(body) - (region.end - region.start)
    if (filled := "".join([*pieces, text[position:]])) != text:
        _refuse_other_regions(filled, expected, path)
    return filled if regions else None


def _refuse_hidden_markers(text: str, region: Region, body: str, path: str) -> None:
    """Code that is left open can hide two markers, and with them the text between two regions."""
    hidden = list(_MARKER_START.finditer(text, region.start, region.end))
    # A template may show markers as an example. Those are written again, so they are not lost.
    if hidden and text[hidden[0].start() : hidden[-1].end()] not in body:
        raise RefsyncError(
            f"{path}:{File(text).line_at(hidden[0].start())}: filling the region of line {region.line} "
            "would delete this marker, which is mistyped or in code. Mend it, or close the code before it."
        )


def _refuse_other_regions(filled: str, expected: list[tuple[int, Region]], path: str) -> None:
    """The next build must find these regions and no others."""
    found = [
        each.start() if each[1] else each.end() for each in live_markers(filled, read_page(filled, path))
    ]
    if wrong := set(found) ^ {offset for offset, _ in expected}:
        culprit = expected[max(bisect_left(expected, min(wrong), key=lambda each: each[0]) - 1, 0)][1]
        raise RefsyncError(
            f"{path}:{culprit.line}: what fills this region would hide or add a marker. "
            "Close every code fence in it, and put any marker that it shows in code."
        )


def _laid_out(region: Region, content: str, path: str) -> str:
    body = content.strip("\n")
    if region.margin is None:
        if "\n" in body:
            message = "this region fills several lines, so its marker needs a line of its own"
            raise RefsyncError(f"{path}:{region.line}: {message}")
        return body
    # Blank lines end the block of HTML, so that the content is read as Markdown. An empty element resumes it.
    lines, margin = ["", *body.split("\n"), ""], region.margin
    if region.html_margin is not None:
        lines, margin = [*lines, "<div></div>"], region.html_margin
    return "\n" + "".join((margin + line).rstrip() + "\n" for line in lines) + region.margin
