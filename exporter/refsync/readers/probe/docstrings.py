"""The entries of a docstring that describe fields, in Sphinx's, Google's and NumPy's style."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Container

_HEADINGS = "(?:Args|Arguments|Attributes|Fields|Keyword Args|Keyword Arguments|Parameters|Params)"
# The rest of a line, and the lines below it that are indented further than its `margin`.
_TEXT = r"(?P<text>.*(?:\n+(?P=margin)[ \t]+\S.*)*)\n?"
_SPHINX = re.compile(
    r"^(?P<margin>[ \t]*):(?:(?P<type>type|vartype)|[ic]?var|param|parameter|arg|argument|key|keyword)"
    rf" (?:[^:\n]* )?(?P<name>\w+):{_TEXT}",
    re.MULTILINE,
)
_SECTIONS = (
    (
        re.compile(
            rf"^(?P<margin>[ \t]*){_HEADINGS}:[ \t]*$(?P<body>(?:\n+(?P=margin)[ \t]+\S.*)+\n?)", re.M
        ),
        re.compile(rf"^(?P<margin>[ \t]+)(?:[-*] )?`?(?P<name>\w+)`?(?: ?\(.*?\))?:{_TEXT}", re.M),
    ),
    (
        re.compile(
            rf"^{_HEADINGS}\n-{{3,}}$(?P<body>(?:\n+(?!.*\n-{{3,}}$)(?:[ \t].*|\w+(?: ?:.+)?$))+\n?)", re.M
        ),
        re.compile(rf"^(?P<margin>)(?P<name>\w+)(?: ?:.*)?${_TEXT}", re.M),
    ),
)


def split_fields(docstring: str, fields: Container[str]) -> tuple[str, dict[str, str]]:
    """The docstring without its entries for these fields, and each entry's text. Other entries stay."""
    described: dict[str, str] = {}

    def take(entry: re.Match[str]) -> str:
        first, _, more = entry["text"].partition("\n")
        text = f"{first}\n{textwrap.dedent(more)}".strip()
        if entry["name"] not in fields or not text:
            return entry[0]
        if not entry.groupdict().get("type"):
            described[entry["name"]] = text
        return ""

    rest = _SPHINX.sub(take, docstring)
    for section, entry in _SECTIONS:
        for found in reversed(list(section.finditer(rest))):
            body = entry.sub(take, found["body"])
            kept = rest[found.start() : found.start("body")] + body if body.strip() else ""
            rest = rest[: found.start()] + kept + rest[found.end() :]
    return (docstring if rest == docstring else re.sub(r"\n{3,}", "\n\n", rest).strip()), described
