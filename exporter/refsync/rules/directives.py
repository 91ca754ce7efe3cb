"""The comments by which a page silences a rule, or says whose example a block is."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from refsync.pages.page import Comment, Hit, Page
from refsync.spelling import did_you_mean

RULE = "unused-silence"
SILENCEABLE = ("retired-term", "unknown-name", "invalid-example", "coverage")

_DIRECTIVE = re.compile(r"refsync-(ignore|example)(?![\w-])[\s:]*(.*)", re.DOTALL | re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|\{\s*/\*.*?(?:\*/\s*\}|\Z)", re.DOTALL)
# To the parser, what these hold is a run of separate blocks.
_CONTAINER = re.compile(r"\s*(?:(:{3,}) *\w|<([A-Za-z]+)(?:\s[^<>]*)?(?<!/)>\s*$)")


class Directive(NamedTuple):
    words: list[str]
    line: int
    covers: range
    """The lines that it speaks of."""


class Silence(NamedTuple):
    rule: str
    directive: Directive


def directives(page: Page, verb: str) -> Iterator[Directive]:
    layout = None
    for comment in page.comments:
        if (match := _DIRECTIVE.match(comment.text)) and match[1].lower() == verb:
            layout = layout or _Layout(page)
            words = [word.strip("`:;\"'") for word in re.split(r"[\s,]+", match[2]) if word]
            yield Directive(words, comment.line, layout.covered(comment))


class _Layout:
    def __init__(self, page: Page) -> None:
        self._lines = page.text.split("\n")
        extents = [*page.extents, *((each.lines[0], each.lines[-1]) for each in page.passages)]
        self._blocks = sorted(
            (each for each in extents if self._has_text(*each)), key=lambda e: (e[0], -e[1])
        )
        self._innermost_end = {line: last for first, last in page.extents for line in range(first, last + 1)}

    def covered(self, comment: Comment) -> range:
        """Beside text, a comment speaks of its line. Alone, it speaks of the next block."""
        if self._has_text(comment.line, comment.end):
            return range(comment.line, comment.end + 1)
        if (last := self._innermost_end.get(comment.line, 0)) > comment.end:  # inside an HTML element
            return range(comment.end, last + 1)
        index = bisect_right(self._blocks, comment.end, key=lambda block: block[0])
        if index == len(self._blocks):
            return range(comment.line, comment.end + 1)
        first, last = self._blocks[index]
        if opening := _CONTAINER.match(self._lines[first - 1]):
            closing = opening[1] or f"</{opening[2]}>"
            ends = (n for n in range(first, len(self._lines)) if self._lines[n].strip() == closing)
            last = max(last, next(ends, 0) + 1)
        return range(first, last + 1)

    def _has_text(self, first: int, last: int) -> bool:
        return bool(_COMMENT.sub("", "\n".join(self._lines[first - 1 : last])).strip(" \t\n>*+-"))


def silences(page: Page) -> list[Silence]:
    """A comment names one rule or several. Any other words after them give the reason."""
    found = []
    for directive in directives(page, "ignore"):
        first, *rest = directive.words or [""]
        found.append(Silence(first, directive))
        while rest and rest[0] in SILENCEABLE:
            found.append(Silence(rest.pop(0), directive))
    return found


def apply_silences(
    page: Page, hits: list[Hit], disabled: Collection[str], is_needed: Callable[[Silence], bool]
) -> list[Hit]:
    """The hits that no comment silences, and one for each comment that silences nothing."""
    by_line: dict[int, list[Hit]] = {}
    for hit in hits:
        for line in range(hit.line, hit.line + hit.wraps + 1):
            by_line.setdefault(line, []).append(hit)
    silenced: set[Hit] = set()
    unused = []
    for silence in silences(page):
        if silence.rule == "coverage":  # it names the entries that it excuses
            named = f" {' '.join(silence.directive.words[1:])} "
            reached = [hit for hit in hits if f" {hit.evidence} " in named]
        else:
            reached = [hit for line in silence.directive.covers for hit in by_line.get(line, ())]
        own = {hit for hit in reached if hit.rule == silence.rule}
        silenced |= own
        if not (own or silence.rule in disabled or RULE in disabled or is_needed(silence)):
            unused.append(_unused(silence))
    return [hit for hit in hits if hit not in silenced] + unused


def _unused(silence: Silence) -> Hit:
    if silence.rule in SILENCEABLE:
        message, remedy = f"This comment silences no `{silence.rule}` finding.", "Delete it."
    else:
        message = f"There is no rule `{silence.rule}` to silence." if silence.rule else "This names no rule."
        remedy = did_you_mean(silence.rule, SILENCEABLE)
    return Hit(RULE, silence.directive.line, message, remedy, "refsync-ignore")
