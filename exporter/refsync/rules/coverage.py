"""`coverage`: a page that is declared to cover a source mentions every entry."""

import os
import posixpath
import re
from collections.abc import Iterator

from refsync.manifest import Manifest
from refsync.model.dataset import Source
from refsync.pages.page import Hit, Page

RULE = "coverage"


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


def hits(page: Page, source_name: str, source: Source) -> Iterator[Hit]:
    code = "\n".join([*(span.text for span in page.spans), *(block.text for block in page.blocks)])
    text = "\n".join([code, *(" ".join(passage.text.split()) for passage in page.passages)])
    tokens = set(re.findall(r"[\w-]+", text))
    notes = source.get("notes", {})
    for entry in source["entries"]:
        name = entry["name"]
        if "status" in notes.get(name, {}) or "alias_of" in entry:
            continue
        if source["kind"] == "cli":
            # Options may stand between a command and its subcommand.
            words = r"(?: +-\S+(?: +\S+)??)* +".join(map(re.escape, name.split()))
            mentioned = _has(words, text) or any(span.text == name.partition(" ")[2] for span in page.spans)
        else:
            names = [name, *entry.get("aliases", ())]
            mentioned = any(n in tokens or (n in text and _has(re.escape(n), text)) for n in names)
        if not mentioned:
            message = f"`{name}` of the source `{source_name}` is not mentioned."
            yield Hit(RULE, 1, message, "Describe it on this page.", name)


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"(?<![\w-]){pattern}(?![\w-])", text) is not None
