"""Gathers a page's words and code from its Markdown events and from the HTML among them."""

import html
import re

from refsync.pages.page import OPAQUE, Block, Comment, Page, Passage, Span

_MARKUP = re.compile(
    r"<!--(?P<comment>.*?)(?P<closed>-->|\Z)"
    r"|<(?P<end>/?)(?P<tag>[A-Za-z][\w.:-]*+)(?P<attributes>(?:\"[^\"]*+\"|'[^']*+'|[^'\"<>])*+)>"
    r"|<[?!][^<>]*+>"
    r"|(?P<ticks>`++)(?P<code>[^`]++)(?P=ticks)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_LANGUAGE = re.compile(r"""\blang(?:uage)?(?:-|=["'])([\w+-]+)""")
_UNSEEN = re.compile("[\xad\u200b-\u200d\u2060\ufeff]")
_IN_SENTENCE = frozenset(
    {"a", "abbr", "b", "big", "cite", "del", "dfn", "em", "font", "i", "ins", "mark", "q", "s", "small"}
    | {"span", "strike", "strong", "sub", "sup", "time", "u", "wbr"}
)
_CODE = frozenset({"code", "kbd", "samp", "tt", "var"})
_VERBATIM = frozenset({"pre", "script", "style", "textarea"})
_SHOWN_BY_COMPONENTS = ("title", "label", "caption", "description")


class Collector:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.lead = ""
        """The latest passage, with its code."""
        self._pieces: list[tuple[str, int]] = []
        self._said: list[str] = []
        self._element = ""
        """The open element whose content is not prose."""
        self._held: list[str] = []
        self._held_line = 0
        self._language = ""

    def words(self, text: str, line: int) -> None:
        if self._element == "!--":
            _, closed, text = text.partition("-->")
            self._element = "" if closed else self._element
        if self._element:
            self._held.append(text)
        else:
            self._pieces.append((text if text.isascii() else _UNSEEN.sub("", text), line))
            self._said.append(text)

    def code(self, text: str, line: int) -> None:
        if self._element:
            self._held.append(text)
        else:
            self.page.spans.append(Span(text.strip(), line))
            self._pieces.append((OPAQUE, line))
            self._said.append(f"`{text}`")

    def block(self, text: str, line: int, language: str, info: str = "") -> None:
        if self._element != "!--":
            self.page.blocks.append(Block(text, line, language.lower(), info, self.lead))
        self.lead = ""

    def end_passage(self) -> None:
        if self._element in _CODE:  # never closed, so it was a placeholder such as <code>
            self._element = ""
        if not self._pieces:
            return
        offsets, length = [], 0
        for text, _ in self._pieces:
            offsets.append(length)
            length += len(text)
        texts, lines = zip(*self._pieces, strict=True)
        if (text := "".join(texts)).strip():
            self.page.passages.append(Passage(text, offsets, list(lines)))
            self.lead = "".join(self._said)
        self._pieces, self._said = [], []

    def html(self, source: str, line: int) -> None:
        if self._element == "!--":  # a comment inside an element can run over blank lines
            source, self._element = "<!--" + source, ""
        position = 0
        for match in _MARKUP.finditer(source):
            line = self._html_text(source[position : match.start()], line)
            end, position = line + match[0].count("\n"), match.end()
            if match["tag"]:
                self._tag(match, line)
            elif match["code"]:
                self.code(html.unescape(match["code"]), line)
            elif match["comment"] is not None and not self._element:
                self.page.comments.append(Comment(_UNSEEN.sub("", match["comment"]).strip(), line, end))
                self._element = "" if match["closed"] else "!--"
            line = end
        self._html_text(source[position:], line)

    def _html_text(self, text: str, line: int) -> int:
        for number, part in enumerate(text.split("\n")):
            self.words(("\n" if number else "") + html.unescape(part), line + number)
        return line + text.count("\n")

    def _tag(self, match: re.Match[str], line: int) -> None:
        name = match["tag"].lower()
        if self._element:
            if match["end"] and name == self._element:
                self._close()
            elif language := _LANGUAGE.search(match["attributes"]):
                self._language = language[1]
        elif name in _CODE | _VERBATIM:
            if not match["end"] and not match["attributes"].endswith("/"):
                language = _LANGUAGE.search(match["attributes"])
                self._element, self._held, self._held_line = name, [], line
                self._language = language[1] if language else ""
        elif name == "br":
            self.words(" ", line)
        elif name not in _IN_SENTENCE:
            self.end_passage()
            is_component = match["tag"].istitle() or not (match["tag"].islower() or match["tag"].isupper())
            for attribute in _ATTRIBUTE.finditer(match[0]):
                if attribute[1] == "alt" or (is_component and attribute[1] in _SHOWN_BY_COMPONENTS):
                    start = line + match[0].count("\n", 0, attribute.start())
                    self._html_text(attribute[2] or attribute[3] or "", start)
                    self.end_passage()

    def _close(self) -> None:
        name, text = self._element, "".join(self._held)
        self._element = ""
        if name in _CODE:
            self.code(text, self._held_line)
            return
        self.end_passage()
        if name == "pre":
            self.block(text, self._held_line, self._language)
