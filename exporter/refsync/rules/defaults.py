"""`wrong-default`: a page gives another default than the source does."""

import re
from collections.abc import Iterator

from refsync.findings import Finding
from refsync.kinds.cli import Parameter
from refsync.markdown.inline import literal
from refsync.model.items import Item
from refsync.pages.page import Block, Page
from refsync.pages.text import Text
from refsync.rules.context import Context
from refsync.rules.examples.owners import own_examples
from refsync.rules.known import follow
from refsync.rules.literals import differs, spelt_like, unquoted
from refsync.rules.problems import Problem
from refsync.rules.reference.meanings import shared_name
from refsync.rules.reference.statements import LITERAL, Wording, statements

RULE = "wrong-default"

_NAME = r"(?:the )?`(?P<name>[^`]+)`(?: \w+)?"
_WORDING = Wording(
    label=re.compile(r"defaults?(?: value)?:?"),
    phrase=re.compile(
        rf"(?:\b(?:the )?default(?: value)? (?:of|for)|\bby default,?) {_NAME} is(?: set to)?\s+"
        r"|\b(?:defaults?|defaulting) to:?\s+|\b(?:(?:the|its) )?default(?: value)?(?: is:?\s+|\s*[:=]\s*)"
        r"|(?<=[(\[])default\s+|\bis(?: set to)?\s+(?=(?:`[^`]+`|\S+) by default)",
        re.IGNORECASE,
    ),
    hints=("efault", "EFAULT"),
)
# Words after a value give it a unit or a condition.
_VALUE = re.compile(
    rf"\s*({LITERAL})(?: by default)?(?:\s*$|[.;](?:\s|$)|\s*[)\]]|\n(?=[A-Z])| [-|\u2013\u2014] "
    r"|\s*\((?!(?:on|in|if|when|for|unless|linux|mac|win|unix)\w*\b)|, (?:which|\w+ing|so|i\.e)\b)",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*?\bdefaults?(?: value)?(?:\s*[:=]| is| to)\s*", re.IGNORECASE)
_ONLY_A_COMMENT = re.compile(r"\s*(?:#|//)(?!\s*(?![Dd]efault)[a-z_][\w.-]*\s*[=:]|\s*[A-Z_]+=)")
"""Not a key that is commented out."""


def check(page: Page, context: Context) -> Iterator[Finding]:
    stated = [(each.items, each.text, each.start) for each in statements(page, context, _WORDING)]
    for items, text, start in [*stated, *_in_comments(page, context)]:
        if value := _VALUE.match(text.text, start):
            is_code = value[1].startswith("`")
            start, end = value.start(1) + is_code, value.end(1) - is_code
            if problem := wrong_default(items, text.text[start:end], context, is_code=is_code):
                yield problem.at(RULE, text, start, end)


def wrong_default(items: list[Item], written: str, context: Context, *, is_code: bool) -> Problem | None:
    if written in context.now.variables or (context.now.has(written) and "." in written):
        return None  # it falls back on another setting
    if not all(_is_wrong(written, item, is_code=is_code) for item in items):
        return None
    last = items[0].name.last
    if items[0].role == "variable" and context.repository.count(
        last, rf"{last}:?[-=]\W?{re.escape(written)}\W?\}}"
    ):
        return None  # a script, such as an installer, has this default
    name, defaults = shared_name(items), {literal(each) for item in items for each in item.defaults}
    message = f"The default of `{name}` is `{literal(items[0].default)}`, not `{' '.join(written.split())}`."
    replacement = spelt_like(written, items[0].default) if len(defaults) == 1 else ""
    return Problem(name, message, "Correct the page, unless the code is at fault.", replacement)


def _is_wrong(written: str, item: Item, *, is_code: bool) -> bool:
    if isinstance(item, Parameter) and not item.value and item.flags:
        return False  # for `--no-color`, a page may give the default of either the switch or the colour
    definitions = item.contents.shapes
    if (definitions[1:] and len(item.defaults) < len(definitions)) or (
        item.parent and item.parent.contents.shapes[2:]
    ):
        return False  # alternatives define it in their own ways, and the page may speak of any
    spellings = {
        str(word).lower(): each.value for each in item.values or () for word in (each.value, *each.spellings)
    }
    if (word := unquoted(written).lower()) in spellings:
        return bool(item.defaults) and all(
            each not in (None, "", "default", spellings[word]) for each in item.defaults
        )
    known = [each for each in item.defaults if each != [] or item.role == "setting"]
    return bool(known) and all(differs(written, each, is_code=is_code) for each in known)


def _in_comments(page: Page, context: Context) -> Iterator[tuple[list[Item], Text, int]]:
    """A comment speaks of the key on its line, or else of the one just below."""
    for block in page.blocks:
        if "efault" in block.text and _COMMENT.search(block.text):
            items, lines = _set_on_lines(block, page, context), list(re.finditer(r"(?m)^.*", block.text))
            for number, line in enumerate(lines):
                if comment := _COMMENT.search(line[0]):
                    while number + 1 < len(lines) and _ONLY_A_COMMENT.match(lines[number][0]):
                        number += 1
                    if number in items:
                        yield [items[number]], block.part(*line.span()), comment.end()


def _set_on_lines(block: Block, page: Page, context: Context) -> dict[int, Item]:
    names = (re.match(r"\s*(?:export )?(\w+)=", line) for line in block.text.split("\n"))
    found = {n: item for n, name in enumerate(names) if name and (item := context.now.variables.get(name[1]))}
    for own in own_examples(page, context).get(block, ()):
        for path, line in own.example.lines.items():
            keys = [step for step in path[len(own.path) :] if isinstance(step, str)]
            if own.item and path[: len(own.path)] == own.path and not (lookup := follow(own.item, keys)).rest:
                found[line] = lookup.item
    return found
