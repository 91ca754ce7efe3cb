"""Decides whose example each block is, and checks the subject's."""

from collections.abc import Iterator

from refsync.findings import Finding
from refsync.kinds.env import EnvSource
from refsync.model.sources import Source
from refsync.pages.page import Block, Page
from refsync.rules.context import Context
from refsync.rules.directives import NOBODY, blocks_under, directives, marked_blocks
from refsync.rules.examples import commands, environment
from refsync.rules.examples.owners import own_examples
from refsync.rules.problems import Problem
from refsync.rules.shell import SHELLS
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
            for problem, start, end in _problems(block, page, context, sources.get(marked.get(block, ""))):
                yield problem.at(RULE, block, start, end)
    for span in (span for span in page.spans if " -" in span.text):
        yield from (
            problem.at(RULE, span, *place) for problem, *place in commands.wrong_values(span, context)
        )


def _problems(
    block: Block, page: Page, context: Context, claim: Source | None
) -> Iterator[environment.Placed]:
    if environment.is_env_file(block) or (isinstance(claim, EnvSource) and block.language not in SHELLS):
        yield from environment.in_env_file(block, context, claimed=bool(claim))
        return
    yield from environment.in_shell(block, context)
    yield from commands.wrong_values(block, context)
    for own in own_examples(page, context).get(block, ()):
        if error := own.example.error:
            start, end = own.example.line_extent(error[0])
            yield (
                Problem(block.text[start:end], f"The example is {error[1]}.", "Correct its syntax."),
                start,
                end,
            )
        else:
            yield from ((problem, *own.example.extent((*own.path, *path))) for path, problem in own.problems)
