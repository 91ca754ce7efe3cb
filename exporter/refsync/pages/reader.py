"""Markdown and MDX, read into a `Page`."""

import html
import re
from bisect import bisect_left
from typing import Any

import pyromark
from pyromark import Options

from refsync.markdown.events import named
from refsync.pages import frontmatter
from refsync.pages.collector import Collector
from refsync.pages.page import OPAQUE, Page
from refsync.pages.respelling import commonmark

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
)
_IN_SENTENCE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link"})
_INFO = re.compile(r"\s*(?:\{code(?:-block)?\}\s*|\{\s*\.)?([\w.+-]*)(.*)", re.DOTALL)
_MYST_PROSE = re.compile(r"\{(admonition|attention|caution|danger|hint|important|note|seealso|tip|warning)\}")
_PLAIN_TARGET = re.compile(r"\]\(([^()\s<&\\]*+)\)")
# Apart from a link's target, only these can put letters into a sentence that a reader does not see.
_HIDING_LETTERS = ("<", "&", "](", "][", "[^", "\\")
_MAX_NESTING = 8
_TAG = re.compile(
    r"<(?:[/a-z]++>|!--.*?(?:-->|\Z)|(?:[^<>\"']++|\"[^\"<]*+\"|'[^'<]*+'|[\"'])*+>)", re.DOTALL
)


def read_page(text: str, *, mdx: bool = False) -> Page:
    """`text` has `\\n` line ends."""
    page = Page(text, [], [], [], [], [])
    front, body = frontmatter.split(text)
    for value, line in frontmatter.values(front) if front else ():
        _read(value, line, page)
    _read(commonmark(body, mdx=mdx), 1, page)
    return page


def rough_text(text: str, *, mdx: bool = False) -> str:
    """Holds the letters of every passage in their order, among others. Far quicker than `read_page`."""
    pieces = _PLAIN_TARGET.split(text)
    words = "]".join(pieces[::2])
    if not mdx and not any(mark in words for mark in _HIDING_LETTERS):
        return words + "".join(pieces[1::2])
    rendered = _PARSER.html(commonmark(text, mdx=mdx))
    return html.unescape(_TAG.sub("", rendered) + text)


def _read(source: str, first_line: int, page: Page, nesting: int = 0) -> None:
    breaks = [match.start() for match in re.finditer(b"\n", source.encode())]
    collector = Collector(page)
    verbatim: list[str] | None = None
    info, content_line = "", 0
    event: Any
    for event, span in _PARSER.events_with_range(source):
        line = first_line + bisect_left(breaks, span["start"])
        kind, detail = named(event)
        if verbatim is not None and kind != "End":
            content_line = content_line or line
            verbatim.append(detail)
        elif kind == "Text":
            collector.words(detail, line)
        elif kind in ("SoftBreak", "HardBreak"):
            collector.words("\n", line)
        elif kind == "Code":
            collector.code(detail, line)
        elif kind == "InlineHtml":
            collector.html(detail, line)
        elif kind == "FootnoteReference":
            collector.words(OPAQUE, line)
        elif kind in ("Start", "End") and (tag := named(detail))[0] not in _IN_SENTENCE:
            collector.end_passage()
            if kind == "Start" and tag[0] != "Image":
                page.extents.append((line, first_line + bisect_left(breaks, span["end"] - 1)))
                if tag[0] in ("CodeBlock", "HtmlBlock"):
                    verbatim, info, content_line = [], (tag[1] and named(tag[1])[1]) or "", 0
            elif verbatim is not None:
                body, verbatim = "".join(verbatim), None
                if tag[0] == "HtmlBlock":
                    collector.html(body, line)
                    collector.end_passage()
                elif _MYST_PROSE.match(info) and nesting < _MAX_NESTING:
                    _read(body, content_line, page, nesting + 1)
                elif words := _INFO.match(info):
                    collector.block(body, content_line or line, words[1], words[2].strip())
