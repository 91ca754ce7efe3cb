"""Decides whose example each block is, and checks the subject's."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from refsync.model.contents import Contents
from refsync.pages.page import Block, Hit, Page
from refsync.rules.directives import directives
from refsync.rules.examples import environment, recognition
from refsync.rules.examples.documents import SYNTAXES, Document, documents
from refsync.rules.examples.outline import Path
from refsync.rules.examples.survey import Survey
from refsync.rules.examples.values import Leniency
from refsync.rules.names.past import Past
from refsync.rules.shell import PLAIN, SHELLS
from refsync.spelling import did_you_mean

RULE = "invalid-example"
NOBODY = "none"
"""In a marker: the block is not the subject's."""


def claims(page: Page, sources: Collection[str]) -> tuple[dict[Block, str], list[Hit]]:
    """The source that a marker names for each block, and the markers that are of no use."""
    claimed: dict[Block, str] = {}
    faults = []
    for marker in directives(page, "example"):
        name = next(iter(marker.words), "")
        blocks = [block for block in page.blocks if block.line in marker.covers]
        if name != NOBODY and name not in sources:
            message = f"No source is named `{name}`." if name else "This marker names no source."
            faults.append(Hit(RULE, marker.line, message, did_you_mean(name, [*sources, NOBODY]), name))
        elif not blocks:
            message = "No code block follows this marker."
            faults.append(Hit(RULE, marker.line, message, "Put it just before one.", "refsync-example"))
        else:
            claimed |= dict.fromkeys(blocks, name)
    return claimed, faults


def hits(page: Page, past: Past, subject: Collection[str], claimed: Mapping[Block, str]) -> Iterator[Hit]:
    for block in page.blocks:
        if claimed.get(block) != NOBODY:
            lines = block.text.split("\n")
            for line, message, remedy in _complaints(block, past, subject, claimed.get(block)):
                yield Hit(RULE, line, message, remedy, lines[line - block.line].strip())


def _complaints(
    block: Block, past: Past, subject: Collection[str], claim: str | None
) -> Iterator[environment.Complaint]:
    source = past.now.sources.get(claim or "", {})
    syntax = SYNTAXES.get(block.language) or (block.language in PLAIN and source.get("syntax"))
    if environment.is_env_file(block) or (source.get("kind") == "env" and block.language not in SHELLS):
        yield from environment.in_env_file(block, past, claimed=bool(claim))
    elif not syntax:
        yield from environment.in_shell(block, past)
    elif past.now.configs or past.now.tools or past.now.events:
        for document in documents(block, syntax):
            found = _as_message(document, past) or _as_config(document, block, past, subject, claim)
            if document.error and (found or claim):
                yield document.error[0], f"The example is {document.error[1]}.", "Correct its syntax."
            elif found:
                for path, message, remedy in found[1].problems:
                    yield document.line_of((*found[0], *path)), message, remedy


def _as_message(document: Document, past: Past) -> tuple[Path, Survey] | None:
    """A call of one of the subject's tools, or one of its events."""
    value: Any = document.value
    path: Path = ()
    if isinstance(value, dict) and value.get("method") == "tools/call":
        path, value = ("params",), value.get("params")
    match value:
        case {"name": str(name), "arguments": arguments} if name in past.now.tools:
            entry, source = past.now.tools[name]
            slot = Contents.of(entry.get("input", True), source)
            return (*path, "arguments"), Survey(arguments, slot, Leniency(coerces=True), past, (name,))
        case dict():
            for name, (entry, source) in past.now.events.items():
                if "tag" in source and value.get(source["tag"]) == name:
                    slot = Contents.of(entry.get("schema", True), source)
                    fields = {key: each for key, each in value.items() if key != source["tag"]}
                    survey = Survey(fields, slot, Leniency(yaml=document.syntax == "yaml"), past, (name,))
                    return ((), survey) if len(survey.known + survey.slips) >= len(survey.strange) else None
    return None


def _as_config(
    document: Document, block: Block, past: Past, subject: Collection[str], claim: str | None
) -> tuple[Path, Survey] | None:
    """Of the config sources that recognise the example, the one that finds least fault with it."""
    found = []
    for name, root in past.now.configs.items():
        if claim not in (None, name):
            continue
        source = past.now.sources[name]
        leniency = Leniency(source.get("coerces", False), document.syntax == "yaml")
        own_syntax = source["syntax"] == document.syntax if "syntax" in source else None
        path, value = recognition.own_part(document.value, subject, root) or ((), document.value)
        survey = Survey(value, root, leniency, past, parsed=not document.error)
        if path:  # a table with the subject's name may also be a job or a dependency
            block = block._replace(info="", lead="", text="")
        is_own = claim or path[:1] == ("tool",)
        if not (is_own or recognition.is_recognised(survey, block, subject, own_syntax=own_syntax)):
            continue
        if (survey.problems or (claim and survey.strange)) and not path and not document.error:
            # It may show the inside of a section.
            inner = (Survey(value, slot, leniency, past) for slot in recognition.sections(root, value))
            survey = max([survey, *inner], key=_fit)
        found.append((path, survey))
    return min(found, key=lambda each: len(each[1].problems), default=None)


def _fit(survey: Survey) -> tuple[int, int]:
    return len(survey.known) + len(survey.slips) - len(survey.strange), -len(survey.problems)
