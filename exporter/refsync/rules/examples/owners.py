"""The examples of a page that are the subject's, each with the item that it shows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from refsync.kinds.config import ConfigSource
from refsync.kinds.events import EventSource
from refsync.model.items import Item
from refsync.model.sources import Source
from refsync.pages.page import Block, Page
from refsync.rules.context import Context
from refsync.rules.directives import NOBODY, marked_blocks
from refsync.rules.examples import recognition
from refsync.rules.examples.comparison import Comparison
from refsync.rules.examples.key_lines import Path
from refsync.rules.examples.parsing import SYNTAXES, Example, examples
from refsync.rules.examples.values import Leniency
from refsync.rules.names import rule as names
from refsync.rules.names.keys import is_read
from refsync.rules.problems import Problem
from refsync.rules.shell import PLAIN
from refsync.rules.subject import files_in, names_subject

_JUST_ABOVE = 20
"""Lines."""


class OwnExample(NamedTuple):
    example: Example
    path: Path = ()
    """Of the subject's part, such as `tool.acme`."""
    item: Item | None = None
    """None if no schema describes it."""
    problems: Sequence[tuple[Path, Problem]] = ()


@lru_cache(maxsize=1)
def own_examples(page: Page, context: Context) -> dict[Block, list[OwnExample]]:
    found, marked, known = {}, marked_blocks(page), context.now
    for block in page.blocks:
        claim = context.model.sources.get(marked.get(block, ""))
        stated = claim.syntax if block.language in PLAIN and isinstance(claim, ConfigSource) else None
        syntax = SYNTAXES.get(block.language, stated)
        if not syntax or marked.get(block) == NOBODY:
            continue
        said = f"{block.text} {block.info} {block.lead}".lower()
        has_schemas = known.configs or known.tools or known.events
        if claim or has_schemas or any(name in said for name in context.subject):
            owned = (_owned(example, page, context, claim) for example in examples(block, syntax))
            found[block] = list(filter(None, owned))
    return found


def _owned(example: Example, page: Page, context: Context, claim: Source | None) -> OwnExample | None:
    if found := _as_message(example, context) or _as_config(example, page, context, claim):
        return found
    block, subject = example.block, context.subject
    files = recognition.labels(block) or files_in(block.lead)[-1:]
    is_named = names_subject(
        [file for file in files if example.syntax[:2] in file[-5:].replace("yml", "yaml")], subject
    )
    has_table = example.syntax == "toml" and any(f"[tool.{name}" in block.text for name in subject)
    return OwnExample(example) if example.error and (claim or is_named or has_table) else None


def _as_message(example: Example, context: Context) -> OwnExample | None:
    """A call of one of the subject's tools, or one of its events."""
    value: Any = example.value
    path: Path = ()
    if isinstance(value, dict) and value.get("method") == "tools/call":
        path, value = ("params",), value.get("params")
    match value:
        case {"name": str(name), "arguments": given} if (tool := context.now.tools.get(name)) and tool.shape:
            found = Comparison(given, tool.contents, Leniency(coerces=True), context, tool.name)
            return OwnExample(example, (*path, "arguments"), tool, found.problems)
        case dict():
            for source in context.model.of(EventSource):
                if (event := source.root.child(str(value.get(source.tag)))) and event.shape:
                    fields = {key: each for key, each in value.items() if key != source.tag}
                    leniency = Leniency(yaml=example.syntax == "yaml")
                    found = Comparison(fields, event.contents, leniency, context, event.name)
                    if len(found.known + found.slips) >= len(found.foreign):
                        return OwnExample(example, (), event, found.problems)
    return None


def _as_config(example: Example, page: Page, context: Context, claim: Source | None) -> OwnExample | None:
    """Of the config sources that recognise the example, one that accepts it, else the one that knows most."""
    found, accepted, subject = [], [0], context.subject
    for source in (each for each in context.now.configs if claim in (None, each)):
        root = source.root
        leniency = Leniency(source.coerces, example.syntax == "yaml", bool(example.error))
        own_syntax = source.syntax == example.syntax if source.syntax else None
        path, value = recognition.own_part(example.value, subject, root.contents) or ((), example.value)
        if not claim and recognition.is_of_another_kind(value, root):
            continue
        at_top = Comparison(value, root.contents, leniency, context)
        if (path or not at_top.known) and not claim and _is_for_another_file(at_top, root, context):
            continue
        if not claim and _goes_with_another_file(at_top, page, root, context):
            continue
        block = None if path else example.block  # a table with the subject's name may also be a dependency
        is_own = (
            claim
            or path[:1] == ("tool",)
            or recognition.is_recognised(at_top, block, subject, own_syntax=own_syntax)
        )
        is_own = is_own or _repeats(at_top, example.block, page, context)
        fits = {root: at_top}
        may_be_inner = (is_own and at_top.problems) or ((claim or not is_own) and at_top.foreign)
        if may_be_inner and (is_own or context.now.configs[1:]) and not path and not example.error:
            sections = recognition.sections(source, value, context.now)  # it may show the inside of one
            fits |= {each: Comparison(value, each.contents, leniency, context) for each in sections}
        best = max(fits, key=lambda each: _fit(fits[each]))
        fit = fits[best]
        is_accepted = fit.known and not (example.error or fit.problems)
        accepted += [len(fit.known)] if is_accepted else []
        if is_own or (is_accepted and not fit.foreign):
            own = OwnExample(example, path, best if is_own else None, fit.problems)
            found.append((own, len(fit.known + fit.slips)))
    # What one schema accepts is not held against another that knows less of it.
    found.sort(key=lambda each: (bool(each[0].problems), -each[1], len(each[0].problems)))
    return next((own for own, known in found if not own.problems or known >= max(accepted)), None)


def _is_for_another_file(comparison: Comparison, root: Item, context: Context) -> bool:
    """Whether the schema lacks most of the keys, though the program reads them."""
    keys, named = (str(path[0]) for path in comparison.foreign if len(path) == 1), root.contents.named
    # A key of the schema's that holds the wrong thing, or is put in the plural, is a mistake in this file.
    lacking = (key for key in keys if all(key.removesuffix(end) not in named for end in ("", "s", "es")))
    return sum(is_read(key, context) for key in lacking) > len(comparison.known)


def _goes_with_another_file(comparison: Comparison, page: Page, root: Item, context: Context) -> bool:
    """Whether the program reads the unknown keys, and the page is about a file that the schema is not."""
    unknown = [str(path[-1]) for path in comparison.foreign + comparison.slips]
    is_wrong = comparison.problems and unknown
    return (
        bool(is_wrong)
        and _is_about_another_file(page, root, context)
        and all(is_read(key, context) for key in unknown)
    )


@lru_cache(maxsize=8)
def _is_about_another_file(page: Page, root: Item, context: Context) -> bool:
    """Whether the schema knows nothing of most examples that bear the name of the subject's file."""
    named = [
        Comparison(example.value, root.contents, Leniency(), context)
        for block in page.blocks
        if block.language in SYNTAXES and names_subject(recognition.labels(block), context.subject)
        for example in examples(block, SYNTAXES[block.language])
    ]
    others = sum(not each.known and _is_for_another_file(each, root, context) for each in named)
    return others > max(1, len(named) - others)


def _repeats(comparison: Comparison, block: Block, page: Page, context: Context) -> bool:
    """Whether an example has a key that is reported just above it."""
    wrong = {problem.name for _, problem in comparison.problems}
    reported = names.check(page, context) if wrong else []
    return any(each.name in wrong and 0 < block.line - each.line <= _JUST_ABOVE for each in reported)


def _fit(comparison: Comparison) -> tuple[int, int]:
    return len(comparison.known) + len(comparison.slips) - len(comparison.foreign), -len(comparison.problems)
