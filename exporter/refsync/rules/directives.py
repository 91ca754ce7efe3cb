"""The comments by which a page silences a rule, or says whose example a block is."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import NamedTuple

from refsync.findings import Finding
from refsync.pages.page import Block, Comment, Page
from refsync.rules.problems import Problem
from refsync.spelling import did_you_mean

RULE = "unused-silence"
NOBODY = "none"
"""In `refsync-example`: the block is not the subject's."""

_DIRECTIVE = re.compile(r"refsync-(ignore|example)(?![\w-])[\s:]*(.*)", re.DOTALL | re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|\{\s*/\*.*?(?:\*/\s*\}|\Z)|\A\s*(?:\.\.|%)\s*refsync-.*", re.DOTALL)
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


def marked_blocks(page: Page) -> dict[Block, str]:
    """The source that a comment names for each block, or `NOBODY`."""
    return {
        b: each.words[0]
        for each in directives(page, "example")
        if each.words
        for b in blocks_under(each, page)
    }


def blocks_under(directive: Directive, page: Page) -> list[Block]:
    first = bisect_left(page.blocks, directive.covers.start, key=lambda block: block.line)
    return page.blocks[first : bisect_left(page.blocks, directive.covers.stop, key=lambda block: block.line)]


class _Layout:
    def __init__(self, page: Page) -> None:
        self._lines = page.text.split("\n")
        extents = [*page.extents, *((each.line, each.last_line) for each in page.passages)]
        self._blocks = sorted(
            (each for each in extents if self._has_text(*each)), key=lambda e: (e[0], -e[1])
        )
        self._innermost_end = {line: last for first, last in page.extents for line in range(first, last + 1)}

    def covered(self, comment: Comment) -> range:
        """Beside text, a comment speaks of its line. Alone, it speaks of the next block."""
        if self._has_text(comment.line, comment.last_line):
            return range(comment.line, comment.last_line + 1)
        if (last := self._innermost_end.get(comment.line, 0)) > comment.last_line:  # inside an HTML element
            return range(comment.last_line, last + 1)
        index = bisect_right(self._blocks, comment.last_line, key=lambda block: block[0])
        if index == len(self._blocks):
            return range(comment.line, comment.last_line + 1)
        first, last = self._blocks[index]
        if opening := _CONTAINER.match(self._lines[first - 1]):
            closing = opening[1] or f"</{opening[2]}>"
            ends = (n for n in range(first, len(self._lines)) if self._lines[n].strip() == closing)
            last = max(last, next(ends, 0) + 1)
        return range(first, last + 1)

    def _has_text(self, first: int, last: int) -> bool:
        return bool(_COMMENT.sub("", "\n".join(self._lines[first - 1 : last])).strip(" \t\n>*+-"))


def _silences(page: Page, rules: Collection[str]) -> Iterator[Silence]:
    """A comment names one rule or several. Any other words after them give the reason."""
    for directive in directives(page, "ignore"):
        first, *rest = directive.words or [""]
        yield Silence(first, directive)
        yield from (Silence(rule, directive) for rule in takewhile(lambda word: word in rules, rest))


def apply_silences(
    page: Page, findings: list[Finding], rules: Collection[str]
) -> tuple[list[Finding], list[Silence]]:
    """The findings that no comment silences, and the comments that silence nothing."""
    by_line: dict[int, list[Finding]] = {}
    lines = page.text.split("\n")
    for finding in findings:
        wraps = finding.columns is not None and finding.columns[1] > len(lines[finding.line - 1]) + 1
        for line in range(finding.line, finding.line + 1 + wraps):
            by_line.setdefault(line, []).append(finding)
    silenced: set[Finding] = set()
    idle = []
    for silence in _silences(page, rules):
        if silence.rule == "coverage":  # it names the entries that it excuses
            named = f" {' '.join(silence.directive.words[1:])} "
            reached = [finding for finding in findings if f" {finding.name} " in named]
        else:
            reached = [finding for line in silence.directive.covers for finding in by_line.get(line, ())]
        own = {finding for finding in reached if finding.rule == silence.rule}
        silenced |= own
        idle += [] if own else [silence]
    return [finding for finding in findings if finding not in silenced], idle


def unused(silence: Silence, page: Page, rules: Collection[str]) -> Finding:
    if silence.rule in rules:
        message, remedy = f"This comment silences no `{silence.rule}` finding.", "Delete it."
    else:
        message = f"There is no rule `{silence.rule}` to silence." if silence.rule else "This names no rule."
        remedy = did_you_mean(silence.rule, rules)
    return Problem(silence.rule, message, remedy).on_line(RULE, page.path, silence.directive.line)
