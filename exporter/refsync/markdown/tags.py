"""HTML as browsers forgive it, written again as JSX and Vue demand it: every element closed, in order."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html.parser import HTMLParser

from refsync.markdown import inline
from refsync.markdown.parts import Edit, Part

_CELLS = ("td", "th")
# The elements whose end tag may be left out, each with those that its start ends.
_ENDS: dict[str, tuple[str, ...]] = {
    "p": ("p",),
    "li": ("p", "li"),
    **dict.fromkeys(("dt", "dd"), ("p", "dt", "dd")),
    **dict.fromkeys(_CELLS, ("p", *_CELLS)),
    "tr": ("p", *_CELLS, "tr"),
    **dict.fromkeys(("thead", "tbody", "tfoot"), ("p", *_CELLS, "tr", "thead", "tbody")),
}
_SHOWN_AS_TEXT = ("script", "style", "textarea", "title")  # as on GitHub
_SPACE_IN_A_TABLE = re.compile(r" ?(</?t(?:able|head|body|foot|[rdh])\b[^<>]*>) ?")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_SYNTAX = re.compile(r"[\\`*_{}\[\]<>~$:|&]|^[^\w\s]|^(?=import|export)\w|^\d(?=\d*[.)])")

Attributes = dict[str, str | None]
Opener = Callable[[str, Attributes], str]
"""Writes what stands inside a start tag."""


@dataclass(eq=False)
class _Token:
    kind: str
    """`start`, `end`, `empty`, `comment` or `text`."""
    part: Part
    words: str
    name: str = ""
    attributes: Sequence[tuple[str, str | None]] = ()
    partner: "_Token | None" = None


class _Tokens(HTMLParser):
    def __init__(self, part: Part) -> None:
        super().__init__()
        self._part, self.found = part, list[_Token]()
        self.feed(part.content if part.children else part.detail)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        typed = self.get_starttag_text() or ""
        name = typed[1 : len(tag) + 1]
        kind = "empty" if tag in inline.VOID or typed.endswith("/>") else "start"
        if tag in _SHOWN_AS_TEXT or not _NAME.fullmatch(name):
            kind = "text"
        self.found.append(_Token(kind, self._part, typed, tag if name.isupper() else name, attrs))

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self.found.append(_Token("text" if tag in _SHOWN_AS_TEXT else "end", self._part, f"</{tag}>", tag))

    def handle_comment(self, data: str) -> None:
        self.found.append(_Token("comment", self._part, " ".join(data.split())))

    def handle_data(self, data: str) -> None:
        self.found.append(_Token("text", self._part, data))

    def set_cdata_mode(self, *_: object, **__: object) -> None:
        """No element hides the tags inside it."""


def well_formed(siblings: list[Part], opener: Opener, comment: Callable[[str], str]) -> Iterator[Edit]:
    """Edits to the HTML among the children of one element, since no pair of tags may reach beyond those."""
    for tag in ("HtmlBlock", "InlineHtml"):
        parts = [part for part in siblings if part.tag == tag]
        tokens: dict[int, list[_Token]] = {part.start: [] for part in parts}
        for token in _paired([token for part in parts for token in _Tokens(part).found]):
            tokens[token.part.start].append(token)
        for part in parts:
            yield part.becomes(_written(tokens[part.start], opener, comment))


def _paired(tokens: list[_Token]) -> list[_Token]:
    """With the end tags that were left out, and without those that end nothing."""
    done: list[_Token] = []
    opened: list[_Token] = []
    count: Counter[str] = Counter()

    def abandon(part: Part) -> None:
        start = opened.pop()
        count[start.name.lower()] -= 1
        if start.name in _ENDS:
            start.partner = _Token("end", part, "", start.name, partner=start)
            done.append(start.partner)
        else:  # without attributes it is a placeholder, such as <path>
            start.kind = "empty" if start.attributes else "text"

    for token in tokens:
        if token.kind == "end":
            if not count[token.name]:
                continue
            while opened[-1].name.lower() != token.name:
                abandon(token.part)
            start = opened.pop()
            count[token.name] -= 1
            token.name, token.partner, start.partner = start.name, start, token
        elif token.kind == "start":
            while opened and opened[-1].name in _ENDS.get(token.name, ()):
                abandon(token.part)
            opened.append(token)
            count[token.name.lower()] += 1
        done.append(token)
    while opened:
        abandon(done[-1].part)
    return done


def _written(tokens: list[_Token], opener: Opener, comment: Callable[[str], str]) -> str:
    """One line, but a tag whose partner is in another block gets a block of its own."""
    blocks, keeps_lines = [""], False
    for token in tokens:
        if token.kind == "text" and keeps_lines:
            text = inline.entities(token.words.removeprefix("\n" if blocks[-1].endswith("<pre>") else ""))
        elif token.kind == "text":
            words = re.sub(r"[ \t\n]+", " ", token.words)
            words = words if blocks[-1] else words.lstrip()
            text = _SYNTAX.sub(lambda match: f"&#{ord(match[0])};", words)
        elif token.kind == "comment":
            text = comment(token.words)
        elif token.kind == "end":
            text = f"</{token.name}>"
        else:
            named = {key: value for key, value in token.attributes if _NAME.fullmatch(key)}
            text = f"<{opener(token.name, named)}{' /' * (token.kind == 'empty')}>"
        if token.name == "pre" and token.partner:
            keeps_lines = token.kind == "start"
        if token.partner and token.partner.part is not token.part and token.part.tag == "HtmlBlock":
            blocks += [text, ""]
        else:
            blocks[-1] += text
    return "\n\n".join(_SPACE_IN_A_TABLE.sub(r"\1", block.strip()) for block in blocks if block.strip())


def start_tag(name: str, attributes: Attributes) -> str:
    def quoted(value: str) -> str:
        return html.escape(" ".join(value.split())).replace("|", "&#124;")

    written = (key if value is None else f'{key}="{quoted(value)}"' for key, value in attributes.items())
    return " ".join([name, *written])
