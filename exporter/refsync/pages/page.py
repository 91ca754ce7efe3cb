"""A page as the rules see it: its sentences, its code and its comments, each with its line."""

from bisect import bisect_right
from typing import NamedTuple

OPAQUE = "\ufffc"
"""Stands for what is not words, such as code or a template's expression, so that no phrase spans it."""


class Passage(NamedTuple):
    """The text of one paragraph, heading, cell or image, as its reader sees it."""

    text: str
    offsets: list[int]
    lines: list[int]
    """The line of the text at each of `offsets`."""

    def line_at(self, offset: int) -> int:
        return self.lines[bisect_right(self.offsets, offset) - 1]


class Span(NamedTuple):
    """Inline code."""

    text: str
    line: int


class Block(NamedTuple):
    """A code block."""

    text: str
    line: int
    """Of the first line of `text`."""
    language: str = ""
    info: str = ""
    """What follows the language, such as `title="app.toml"`."""
    lead: str = ""
    """The sentence or heading just before it."""


class Comment(NamedTuple):
    text: str
    line: int
    end: int


class Page(NamedTuple):
    text: str
    passages: list[Passage]
    spans: list[Span]
    blocks: list[Block]
    comments: list[Comment]
    extents: list[tuple[int, int]]
    """The first and last line of each block of any kind, in the order in which they open."""


class Hit(NamedTuple):
    """A finding, before it is traced to the file to fix."""

    rule: str
    line: int
    message: str
    remedy: str
    evidence: str
    """The phrase, name or line that is wrong."""
    wraps: int = 0
    """How many more lines it runs over."""
