"""Markdown that GitHub and MkDocs render alike. Other dialects override what their builder needs."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Any

import pyromark

from refsync.markdown import blocks, descriptions, inline


class Dialect:
    """All escaping, anchors and comments. `trusted` says that a description may keep its own markup."""

    suffixes: tuple[str, ...] = ()
    """Files with these are in this dialect unless their page names another."""

    def text(self, words: Any) -> str:
        return inline.text(words)

    def code(self, words: Any) -> str:
        return inline.code(words)

    def value(self, json_value: Any) -> str:
        return self.code(inline.literal(json_value))

    def names(self, names: Iterable[str]) -> str:
        return ", ".join(map(self.code, names))

    def link(self, label: str, target: str) -> str:
        return inline.link(label, target)

    def anchor(self, anchor: str) -> str:
        """Within a line, or alone on one."""
        return f'<a id="{anchor}"></a>'

    def heading(self, title: str, level: int, anchors: Iterable[str] = ()) -> str:
        # Zensical copies a heading into a link, which an anchor in front of the title would cut short.
        return f"{'#' * min(level, 6)} {title}{''.join(map(self.anchor, anchors))}"

    def comment(self, words: str) -> str:
        return f"<!-- {words.replace('-->', '-- >')} -->"

    def fence(self, body: Any, language: str = "") -> str:
        return blocks.fence(body, language)

    def folded(self, summary: str, markdown: str) -> str:
        """A block that opens on a click. It is HTML on one line, since renderers differ on Markdown in it."""
        inside = pyromark.html(markdown).strip()
        inside = re.sub(r"(?<=>)[^<]+", lambda text: inline.entities(html.unescape(text[0])), inside)
        return f"<details><summary>{summary}</summary>{inside}</details>"

    def cell(self, markdown: Any) -> str:
        return inline.cell(markdown)

    def table(self, headers: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
        return blocks.table(headers, rows)

    def prose(self, description: Any, trusted: bool = False) -> str:
        """A description at the top level of a page."""
        return descriptions.prose(description)

    def blocks(self, description: str, trusted: bool = False) -> Sequence[str]:
        """A description for the inside of a list item."""
        return descriptions.blocks(description)

    def summary(self, description: Any, trusted: bool = False) -> str:
        return descriptions.summary(description)

    def finish(self, page: str) -> str:
        """The last step for a whole page, region or mirror."""
        return page
