"""`coverage`: a page that is declared to cover a source mentions every entry."""

import os
import posixpath
import re
from collections.abc import Iterator

from refsync.findings import Finding
from refsync.kinds.cli import Command
from refsync.kinds.env import Variable
from refsync.manifest import Manifest
from refsync.model.sources import Source
from refsync.pages.page import Page
from refsync.rules.context import Context
from refsync.rules.problems import Problem

RULE = "coverage"

_NOT_ASKED_FOR = ("flag", "argument", "prompt", "resource")


def declared(manifest: Manifest) -> dict[str, list[str]]:
    """The sources that each page is to cover."""
    pages: dict[str, list[str]] = {}
    outputs = [page.output for page in manifest.pages]
    for index, (page, source) in enumerate(manifest.prose.coverage):
        path = posixpath.normpath(page.replace("\\", "/"))
        if path not in outputs and not os.path.isfile(manifest.root / path):
            raise manifest.file.error(["prose", "coverage", index, "page"], f"there is no page `{page}`")
        pages.setdefault(path, []).append(source)
    return pages


def check(page: Page, context: Context) -> Iterator[Finding]:
    for name in declared(context.manifest).get(page.path, ()):
        for missing in (
            _unmentioned(page, context.model.sources[name]) if name in context.model.sources else ()
        ):
            message = f"`{missing}` of the source `{name}` is not mentioned."
            yield Problem(missing, message, "Describe it on this page.").on_line(RULE, page.path, 1)


def _unmentioned(page: Page, source: Source) -> Iterator[str]:
    code = "\n".join([*(span.text for span in page.spans), *(block.text for block in page.blocks)])
    text = "\n".join([code, *(" ".join(passage.text.split()) for passage in page.passages)])
    tokens = set(re.findall(r"[\w-]+", text))
    for item in source.walk() if source.kind == "cli" else source.items:
        name = str(item.name)
        if item.status or item.role in _NOT_ASKED_FOR or (isinstance(item, Variable) and item.alias_of):
            continue
        if isinstance(item, Command):
            # Options may stand between a command and its subcommand.
            words = r"(?: +-\S+(?: +\S+)??)* +".join(map(re.escape, name.split()))
            mentioned = _has(words, text) or any(span.text == name.partition(" ")[2] for span in page.spans)
        else:
            names = [item.name.last, *item.aliases]
            mentioned = any(n in tokens or (n in text and _has(re.escape(n), text)) for n in names)
        if not mentioned and item.name.steps[-1].kind in ("word", "key"):
            yield name


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"(?<![\w-]){pattern}(?![\w-])", text) is not None
