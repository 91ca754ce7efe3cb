"""Passages about what once was, or is yet to be, where a name that does not exist is no mistake."""

import re
from itertools import zip_longest

from refsync.pages.page import Block, Page

_WORDS = re.compile(
    r"""\b(?:formerly | previously | deprecat\w+ | obsolete | legacy | no\slonger | used\sto\sbe\b
    | removed\sin | renamed\s(?:from|to|in) | (?:replaces|supersedes)\s(?:the\s)?\ufffc
    | (?:was|were|been|now)\s(?:removed|renamed|replaced|dropped|called|named)
    | (?:before|prior\sto|until|up\sto)\s(?:\w+\s)?v?\d+\.\d
    | (?:old|older|earlier|previous)\s(?:version|release|name|\ufffc)
    | there\s(?:is|are)\sno\s\ufffc | (?:does\snot|doesn't)\s(?:have|provide|offer)\s(?:an?\s)?\ufffc
    | not\syet\s(?:implemented|supported|available) | planned | proposed | out\sof\sscope)""",
    re.IGNORECASE | re.VERBOSE,
)
_TITLE = re.compile(
    r"\b(?:(?:migrat|upgrad)\w+ (?:from|to|guide|notes)|change ?log|release notes|what's new|breaking changes"
    r"|deprecat|removed|legacy|roadmap|proposal)|^\W*(?:version )?v?\d+\.\d+\.\d|^(?:migration|migrating)$",
    re.IGNORECASE,
)
_OF_PLANS = re.compile(
    r"(?:^|/)(?:rfcs?|adrs?|plans|proposals|decisions|specs|designs?)/"
    r"|[_-](?:design|plan|proposal|spike|triage)\.|(?:^|/)(?:plan|rfc|roadmap|todo|future|ideas|wishlist)[_.-]",
    re.IGNORECASE,
)
_OLD_EXAMPLE = re.compile(
    r"(?:#|//)\s*(?:before|old|deprecated|legacy|wrong|bad|invalid|\u274c)(?!\w)", re.IGNORECASE
)
_ON_PURPOSE = re.compile(
    r"\b(?:(?:won't|will not|doesn't|does not) work|will (?:error|fail)|(?:don't|do not|never) do this|typo"
    r"|(?:is|are) (?:invalid|wrong|incorrect))\b|\u274c",
    re.IGNORECASE,
)
_OLD_LEAD = re.compile(r"\W*(?:before|old|wrong|bad|invalid|incorrect|\u274c)\b.{0,20}$", re.IGNORECASE)


def lines_of_the_past(page: Page) -> set[int]:
    texts = [passage for passage in page.passages if _WORDS.search(passage.text)]
    said = set(texts)
    lines = {line for text in texts for line in range(text.line, text.last_line + 1)}
    raw = page.text.split("\n")
    for heading, after in zip_longest(page.headings, page.headings[1:]):  # a note may follow a name's heading
        line = heading.title.line
        below = raw[line : min(line + 5, after.title.line - 1 if after else len(raw))]
        lines.update([line] if _WORDS.search(" ".join(below)) else [])
    for block in page.blocks:
        if (
            block.before in said
            or _OLD_LEAD.match(block.lead)
            or _OLD_EXAMPLE.search(block.text)
            or _is_wrong_on_purpose(block)
        ):
            lines.update(range(block.line, block.last_line + 1))
    for items in page.lists:
        for item in items.items:
            own = [*item.terms, *item.passages]
            if own and (
                not said.isdisjoint(own) or (items.before in said and items.before.text.endswith(":"))
            ):
                lines.update(range(item.line, own[-1].last_line + 1))
    return lines


def _is_wrong_on_purpose(block: Block) -> bool:
    comments = re.findall(r"(?:#|//) .*", block.text)
    return any(map(_ON_PURPOSE.search, [re.split(r"[.!?]\s", block.lead)[-1], *comments]))


def is_under_a_past_title(page: Page, line: int) -> bool:
    titles = (heading.title.text for heading in page.headings_above(line))
    return bool(_OF_PLANS.search(page.path)) or any(map(_TITLE.search, titles))
