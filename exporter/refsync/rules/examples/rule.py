"""Decides whose example each block is, and checks the subject's."""

from collections.abc import Iterator
from typing import Any

from refsync.findings import Finding
from refsync.kinds.config import ConfigSource
from refsync.kinds.env import EnvSource
from refsync.kinds.events import EventSource
from refsync.model.sources import Source
from refsync.pages.page import Block, Page
from refsync.rules.context import Context
from refsync.rules.directives import NOBODY, blocks_under, directives, marked_blocks
from refsync.rules.examples import environment, recognition
from refsync.rules.examples.comparison import Comparison
from refsync.rules.examples.key_lines import Path
from refsync.rules.examples.parsing import SYNTAXES, Example, examples
from refsync.rules.examples.values import Leniency
from refsync.rules.problems import Problem
from refsync.rules.shell import PLAIN, SHELLS
from refsync.spelling import did_you_mean

RULE = "invalid-example"


def check(page: Page, context: Context) -> Iterator[Finding]:
    sources, marked = context.model.sources, marked_blocks(page)
    for marker in directives(page, "example"):
        name = next(iter(marker.words), "")
        if name != NOBODY and name not in sources:
            message = f"No source is named `{name}`." if name else "This marker names no source."
            yield Problem(name, message, did_you_mean(name, [*sources, NOBODY])).on_line(
                RULE, page.path, marker.line
            )
        elif not blocks_under(marker, page):
            problem = Problem(name, "No code block follows this marker.", "Put it just before one.")
            yield problem.on_line(RULE, page.path, marker.line)
    for block in page.blocks:
        if marked.get(block) != NOBODY:
            for problem, start, end in _problems(block, context, sources.get(marked.get(block, ""))):
                yield problem.at(RULE, block, start, end)


def _problems(block: Block, context: Context, claim: Source | None) -> Iterator[environment.Placed]:
    known = context.now
    syntax = SYNTAXES.get(block.language) or (
        block.language in PLAIN and isinstance(claim, ConfigSource) and claim.syntax
    )
    if environment.is_env_file(block) or (isinstance(claim, EnvSource) and block.language not in SHELLS):
        yield from environment.in_env_file(block, context, claimed=bool(claim))
    elif not syntax:
        yield from environment.in_shell(block, context)
    elif known.configs or known.tools or known.events:
        for example in examples(block, syntax):
            found = _as_message(example, context) or _as_config(example, context, claim)
            if example.error and (found or claim):
                start, end = example.line_extent(example.error[0])
                message = f"The example is {example.error[1]}."
                yield Problem(block.text[start:end], message, "Correct its syntax."), start, end
            elif found:
                yield from (
                    (problem, *example.extent((*found[0], *path))) for path, problem in found[1].problems
                )


def _as_message(example: Example, context: Context) -> tuple[Path, Comparison] | None:
    """A call of one of the subject's tools, or one of its events."""
    value: Any = example.value
    path: Path = ()
    if isinstance(value, dict) and value.get("method") == "tools/call":
        path, value = ("params",), value.get("params")
    match value:
        case {"name": str(name), "arguments": arguments} if (
            tool := context.now.tools.get(name)
        ) and tool.shape:
            return (*path, "arguments"), Comparison(
                arguments, tool.contents, Leniency(True), context, tool.name
            )
        case dict():
            for source in context.model.of(EventSource):
                if (event := source.root.child(str(value.get(source.tag)))) and event.shape:
                    fields = {key: each for key, each in value.items() if key != source.tag}
                    found = Comparison(
                        fields, event.contents, Leniency(yaml=example.syntax == "yaml"), context, event.name
                    )
                    return ((), found) if len(found.known + found.slips) >= len(found.foreign) else None
    return None


def _as_config(example: Example, context: Context, claim: Source | None) -> tuple[Path, Comparison] | None:
    """Of the config sources that recognise the example, the one that finds least fault with it."""
    found, subject = [], context.subject
    for source in context.now.configs:
        if claim not in (None, source):
            continue
        root = source.root.contents
        leniency = Leniency(source.coerces, example.syntax == "yaml", bool(example.error))
        own_syntax = source.syntax == example.syntax if source.syntax else None
        path, value = recognition.own_part(example.value, subject, root) or ((), example.value)
        comparison = Comparison(value, root, leniency, context)
        block = (
            None if path else example.block
        )  # a table with the subject's name may also be a job or a dependency
        is_own = claim or path[:1] == ("tool",)
        if not (is_own or recognition.is_recognised(comparison, block, subject, own_syntax=own_syntax)):
            continue
        if (comparison.problems or (claim and comparison.foreign)) and not path and not example.error:
            # It may show the inside of a section.
            inner = (
                Comparison(value, each.contents, leniency, context)
                for each in recognition.sections(source, value, context.now)
            )
            comparison = max([comparison, *inner], key=_fit)
        found.append((path, comparison))
    return min(found, key=lambda each: len(each[1].problems), default=None)


def _fit(comparison: Comparison) -> tuple[int, int]:
    return len(comparison.known) + len(comparison.slips) - len(comparison.foreign), -len(comparison.problems)
