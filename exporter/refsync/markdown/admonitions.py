"""Notes and warnings that stand out in a box, in the syntax of any site builder."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from refsync.markdown.blocks import indent
from refsync.markdown.docstrings import FENCED, INDENTED, cleaned

# Each kind, with the nearest of the five that every builder has.
KINDS = {
    **dict.fromkeys(("note", "admonition"), "note"),
    **dict.fromkeys(("tip", "hint"), "tip"),
    **dict.fromkeys(("info", "important", "seealso", "versionadded", "versionchanged"), "info"),
    **dict.fromkeys(("warning", "attention", "caution", "deprecated"), "warning"),
    **dict.fromkeys(("danger", "error", "versionremoved"), "danger"),
}
VERSIONS = {
    "versionadded": "Added in",
    "versionchanged": "Changed in",
    "versionremoved": "Removed in",
    "deprecated": "Deprecated since",
}
_KIND = "|".join([*KINDS, "rubric"])
_OPENING = re.compile(
    rf"(?:\.\. (?=(?:{_KIND})::)|!!! ?|\?\?\?\+? ?|=== (?=\")|:{{3,}} ?\{{?|`{{3,}}\{{(?=(?:{_KIND})\}}))"
    r"(?P<kind>[\w-]+|(?=\"))(?:::|\})?(?P<title>.*)"
)
_BOX = (
    rf"(?m)^(?=[.!?=])(?=(?P<opening>{_OPENING.pattern})).*(?P<indented>{INDENTED}*)"
    rf"|^(?=(?P<rule>:{{3,}}+|`{{3,}}+(?=\{{(?:{_KIND})\}}))(?= ?[\w{{]))(?P<top>.*)"
    rf"(?P<between>(?s:.*?))(?:\n(?P=rule)[ \t]*$|\Z)|{FENCED}"
)


class Admonition(NamedTuple):
    opening: str
    """Its first line, as typed."""
    kind: str
    title: str
    """Plain text. Empty if the kind is the title."""
    body: str

    @property
    def label(self) -> str:
        return self.title or ("See also" if self.kind == "seealso" else self.kind.capitalize())


def split(text: str, trusted: bool) -> Iterator[str | Admonition]:
    """The admonitions, and the text around them. Unless it is trusted, only reStructuredText's count."""
    text, position = cleaned(text), 0
    for match in re.finditer(_BOX, text) if trusted or ".. " in text else ():
        found = _opened(match["opening"] or match["top"] or "", match["indented"] or match["between"] or "")
        if found and (trusted or found.opening.startswith("..")):
            yield from (text[position : match.start()], found)
            position = match.end()
    yield text[position:]


def _opened(line: str, body: str = "") -> Admonition | None:
    if not (match := _OPENING.fullmatch(line)):
        return None
    kind, title, body = match["kind"].lower(), match["title"].strip(), textwrap.dedent(body)
    if kind in VERSIONS and title and line[0] in ".`":
        version, _, words = title.partition(" ")
        title, body = f"{VERSIONS[kind]} {version}", words + body
    elif kind not in ("admonition", "rubric") and (line[0] in ".`" or "{" in line[: match.start("kind")]):
        title, body = "", title + body  # in Sphinx, the text may start on the first line
    return Admonition(line, kind, re.sub(r'^"(.*)"$|^\[(.*)\]$', r"\1\2", title), body)


def boxed(opening: str, body: str) -> str:
    """A body under its first line: indented, or between marks that nothing in it can close."""
    if (mark := opening[0]) not in ":`":
        return f"{opening}\n{indent(body)}"
    marks = mark * 3
    while marks in body:
        marks += mark
    return "\n\n".join(filter(None, [marks + opening.lstrip(mark), body, marks]))


def unboxed(line: str) -> str:
    """One line of a table's cell, where no box can be: a first line becomes a label, and a last one goes."""
    found = _opened(line)
    return f"**{found.label}:**" if found else "" if re.fullmatch(":{3,}|`{3,}|:class: .*", line) else line
