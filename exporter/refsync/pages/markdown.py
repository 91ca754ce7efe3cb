"""Markdown and MDX."""

import html
import re
from bisect import bisect_left
from functools import partial
from typing import Any

import pyromark
from pyromark import Options

from refsync.markdown.events import named
from refsync.pages import frontmatter, sphinx
from refsync.pages.builder import Builder
from refsync.pages.html import TARGET, Html
from refsync.pages.page import OPAQUE
from refsync.pages.respelling import TITLE, commonmark
from refsync.pages.text import File, Piece, Text

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
)
_IN_SENTENCE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link"})
_STRUCTURE = {
    "Table": "table",
    "TableHead": "row",
    "TableRow": "row",
    "TableCell": "cell",
    "Heading": "heading",
    "List": "list",
    "Item": "item",
    "DefinitionList": "list",
    "DefinitionListTitle": "term",
    "DefinitionListDefinition": "definition",
}
_INLINE_TARGET = re.compile(r"\]\(" + TARGET)
_DEFINED_TARGET = re.compile(r"\]:(?:[ \t]*\n[ \t>]*)?" + TARGET)
_INFO = re.compile(r"\s*(?:\{\s*\.)?([\w.+-]*)(.*)", re.DOTALL)
# In Quarto and R Markdown, a language in braces is code to run.
_DIRECTIVE = re.compile(r"\{(?!(?:bash|julia|python|r|sh|sql)\})([a-z][\w:-]*)\}[ \t]*(.*)")
_ROLE = re.compile(r"\{([a-z][\w:+-]*)\}\Z")
_MAX_NESTING = 8

_PLAIN_TARGET = re.compile(r"\]\(([^()\s<&\\]*+)\)")
# Apart from a link's target, only these can put letters into a sentence that a reader does not see.
_HIDING_LETTERS = ("<", "&", "](", "][", "[^", "\\")
_TAG = re.compile(
    r"<(?:[/a-z]++>|!--.*?(?:-->|\Z)|(?:[^<>\"']++|\"[^\"<]*+\"|'[^'<]*+'|[\"'])*+>)", re.DOTALL
)


def read(source: Text, builder: Builder, *, mdx: bool = False) -> None:
    values, body = frontmatter.split(source)
    for value in values:
        _Reader(builder, mdx=False).read(value)
    _Reader(builder, mdx).read(commonmark(body, mdx=mdx))


def rough_text(text: str, *, mdx: bool = False) -> str | None:
    if "}`" in text or "``{" in text or "::{" in text:
        return None  # MyST
    pieces = _PLAIN_TARGET.split(text)
    words = "]".join(pieces[::2])
    if not mdx and not any(mark in words for mark in _HIDING_LETTERS):
        return words + "".join(pieces[1::2])
    rendered = _PARSER.html(commonmark(File(text), mdx=mdx).text)
    return html.unescape(_TAG.sub("", rendered) + text)


class _Reader:
    def __init__(self, builder: Builder, mdx: bool) -> None:
        self._builder, self._html, self._mdx = builder, Html(builder), mdx

    def read(self, source: Text, nesting: int = 0) -> None:
        builder, page, text = self._builder, self._builder.page, source.text
        # The parser counts bytes; these are the ones that do not start a character.
        extra = [] if text.isascii() else [m.start() for m in re.finditer(b"[\x80-\xbf]", text.encode())]
        verbatim: list[Piece] | None = None
        opened: list[tuple[str, Any]] = []
        position, in_header, after_title = 0, False, False
        event: Any
        for event, span in _PARSER.events_with_range(text):
            start, end = span["start"], span["end"]
            if extra:
                start, end = start - bisect_left(extra, start), end - bisect_left(extra, end)
            kind, detail = named(event)
            if kind == "Start":
                opened.append(tag := named(detail))
                position = start
                if tag[0] in _IN_SENTENCE:
                    continue
                self._html.end_block()
                if tag[0] != "Image":
                    page.ranges.append((source, start, end))
                if tag[0] in ("CodeBlock", "HtmlBlock"):
                    verbatim = []
                    continue
                if (after_title := text.startswith(TITLE, start)) or tag[0] not in _STRUCTURE:
                    continue
                in_header = tag[0] == "TableHead" or (in_header and tag[0] == "TableCell")
                level = int(tag[1]["level"][1]) if tag[0] == "Heading" else in_header
                builder.open(_STRUCTURE[tag[0]], source, start, level)
                continue
            if kind == "End":
                name, detail = opened.pop()
                if name in ("Link", "Image") and detail["link_type"] == "Inline" and detail["dest_url"]:
                    self._link(source, _INLINE_TARGET.search(text, position, end))
                if verbatim is not None:
                    content, verbatim = Text.of(verbatim or [source.piece(start, start)]), None
                    self._verbatim(content, source.part(start, end), detail, after_title, nesting)
                    after_title = False
                if name not in _IN_SENTENCE:
                    self._html.end_block()
                if name in _STRUCTURE and not (name == "Heading" and after_title):
                    builder.close(_STRUCTURE[name])
            elif verbatim is not None:
                verbatim.append((detail, source, start))
            elif kind == "Text":
                builder.words.append((detail, source, start))
            elif kind in ("SoftBreak", "HardBreak"):
                builder.words.append(("\n", source, start))
            elif kind == "Code":
                self._code(source.located(detail.strip(), start + 1), text[start - 1 : start] == "}")
            elif kind == "InlineHtml":
                self._html.read(source.located(detail, start))
            elif kind == "FootnoteReference":
                builder.words.append((OPAQUE, source, start))
            position = end
        for definition in _PARSER.reference_definitions(text).values() if "]:" in text else ():
            start = definition["span"]["start"]
            self._link(source, _DEFINED_TARGET.search(text, start - bisect_left(extra, start)))

    def _inner(self, nesting: int, body: Text) -> None:
        self.read(commonmark(body, mdx=False), nesting + 1)

    def _code(self, code: Text, after_brace: bool) -> None:
        words = self._builder.words
        if after_brace and words and (role := _ROLE.search(words[-1][0])):
            words[-1] = words[-1][0][: role.start()], *words[-1][1:]
            sphinx.role(self._builder, role[1], code)
        else:
            self._builder.code(code.pieces)

    def _link(self, source: Text, match: re.Match[str] | None) -> None:
        if match and match.lastgroup:
            self._builder.page.links.append(source.part(*match.span(match.lastgroup)))

    def _verbatim(self, content: Text, whole: Text, fence: Any, after_title: bool, nesting: int) -> None:
        """A block of HTML or of code. What only looks like code to CommonMark is read again."""
        page = self._builder.page
        if fence is None:
            page.html.append(content)
            self._html.read(content)
            return
        info = named(fence)[1]
        if info is None and after_title:  # the title and its body are one block
            page.ranges[-2:] = [(*page.ranges[-2][:2], page.ranges[-1][2])]
        is_prose = after_title or self._mdx or self._html.holds(content.text)
        directive = _DIRECTIVE.match(info or "") if nesting < _MAX_NESTING else None
        if info is None and is_prose and nesting < _MAX_NESTING:
            self.read(content, nesting + 1)
        elif directive and directive[1] == "eval-rst":
            from refsync.pages import rst

            rst.read(content, self._builder)
        elif directive:
            argument = whole.located(directive[2], whole.text.find("}") + 1)
            sphinx.directive(self._builder, directive[1], argument, content, partial(self._inner, nesting))
        elif words := _INFO.match(info or ""):
            self._builder.block([content.piece()], words[1], words[2].strip())
