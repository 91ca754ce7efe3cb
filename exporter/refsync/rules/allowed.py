"""`wrong-values`: a list of the values that an item takes holds one that it does not."""

import re
from collections.abc import Iterator

from refsync.findings import Finding
from refsync.markdown.inline import literal
from refsync.model.items import Item
from refsync.model.names import Step
from refsync.pages.page import Page
from refsync.pages.text import Text
from refsync.rules.context import Context
from refsync.rules.literals import unquoted
from refsync.rules.problems import Problem
from refsync.rules.reference.binding import reference
from refsync.rules.reference.meanings import shared_name
from refsync.rules.reference.statements import LITERAL, Statement, Wording, statements
from refsync.spelling import squash

RULE = "wrong-values"

_KINDS = r"(?:(?:the )?(?:allowed|possible|valid|supported|accepted|available|permitted) )"
_VALUES = r"(?:values|options|choices)"
_WORDING = Wording(
    label=re.compile(rf"{_KINDS}?(?:values?|options|choices):?|allowed|enum|type:?"),
    phrase=re.compile(
        rf"\b{_KINDS}{_VALUES}(?: (?:of|for) `(?P<name>[^`]+)`)?(?: are:?|:)\s*"
        rf"|\b(?:{_VALUES}|type|enum)(?: are:?|:)\s*"
        r"|\b(?:(?:is|takes|accepts|supports|(?:must|can|may|should) be(?: set to)?) )?"
        rf"(?:one of(?: the following)?|either|the following {_VALUES})(?: {_VALUES})?:?\s*"
        r"|\b(?:accepts|(?:must|can|may) be(?: set to)?)\s*:?\s+",
        re.IGNORECASE,
    ),
    hints=(
        "alues",
        "ptions",
        "hoices",
        "ne of",
        "ither",
        "ccepts",
        "ust be",
        "an be",
        "ay be",
        "ype:",
        "num:",
    ),
)
_MEMBER = re.compile(rf"({LITERAL})(?:\s*\([^()]*\))?(?:\s*(?:,? (?:or|and)\s|[,|/\n])\s*|())")
_IN_ONE = re.compile(r"""[^\s|,{}<>\[\]]+""")
_NOT_VALUES = re.compile(
    r"null|none|nil|unset|undefined|str|string|int|integer|number|float|bool|boolean|array|list|object|table"
    r"|enum|etc|default|.*[<*$\u2026].*|\.\.\.|",
    re.IGNORECASE,
)


def check(page: Page, context: Context) -> Iterator[Finding]:
    bullets = {items.before: items for items in page.lists}
    for statement in statements(page, context, _WORDING):
        shown = list(_in_words(statement))
        if not statement.text.text[statement.start :].strip() and statement.passage in bullets:
            firsts = [(item.terms or item.passages)[:1] for item in bullets[statement.passage].items]
            shown = [first.code[0] for [first] in filter(None, firsts) if 0 in first.code]
        yield from _not_allowed(shown, statement.items)
    for bound in reference(page, context).listings:
        for row, items in bound.items.items():  # as in `--pace {slow,fast}`
            text = row.mention.text
            if items and (match := re.compile(r"[ =][<{\[(]?([\w|,-]+)").match(text.text, row.mention.end)):
                yield from _not_allowed(list(_split(text.part(*match.span(1)))), items)


def _in_words(statement: Statement) -> Iterator[Text]:
    text, position = statement.text, statement.start
    first = ""
    while match := _MEMBER.match(text.text, position):
        mark = match[1][0] if match[1][0] in "`\"'" else "plain"
        first = first or mark
        # A plain word is a value only among others, and where no sentence goes on after it.
        if mark != first or (
            mark == "plain" and match[2] is not None and re.match(r" \w", text.text[match.end() :])
        ):
            return
        yield from _split(text.part(match.start(1) + (mark == "`"), match.end(1) - (mark == "`")))
        if match[2] is not None:
            return
        position = match.end()


def _split(text: Text) -> Iterator[Text]:
    """`a | b` is two values."""
    parts = list(_IN_ONE.finditer(text.text)) if re.search(r"[|,]", text.text) else []
    yield from (text.part(*part.span()) for part in parts) if parts else [text]


def _not_allowed(shown: list[Text], items: list[Item]) -> Iterator[Finding]:
    listed = [each.values or ((inner := each.at(Step("item", "[]"))) and inner.values) for each in items]
    if len(shown) < 2 or not all(listed):
        return
    values = [value for each in listed for value in each or ()]
    allowed = {str(word).lower() for each in values for word in (each.value, *each.spellings)}
    words = [unquoted(each.text).lower() for each in shown]
    # A list with no right value in it is about something else.
    if {squash(word) for word in words}.isdisjoint(map(squash, allowed)):
        return
    for text, word in zip(shown, words, strict=True):
        if word not in allowed and not _NOT_VALUES.fullmatch(word):
            name, choices = shared_name(items), dict.fromkeys(f"`{literal(each.value)}`" for each in values)
            message = f"`{name}` cannot be `{unquoted(text.text)}`."
            yield Problem(name, message, f"It takes {', '.join(choices)}.").at(RULE, text)
