"""The sentences in a dataset, and where each was typed."""

import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from refsync.manifest import Manifest
from refsync.model.dataset import Dataset, Source, dumps
from refsync.readers.spec import SourceSpec
from refsync.schema.keywords import walk

_SENTENCES = ("title", "description", "deprecated", "deprecationMessage", "instructions")
_MEMBERS = ("entries", "prompts", "resources", "templates", "arguments", "options")
_SCHEMAS = ("schema", "input", "output")
_SOURCE_SUFFIXES = (".py", ".js", ".mjs", ".ts", ".go", ".rs")
_NOT_THE_SUBJECT = frozenset({"node_modules", "site-packages", "build", "dist", "target", "tests", "test"})
_MAX_FILES = 2000
_CONTEXT = 40


def descriptions(source: Source) -> Iterator[tuple[str, str]]:
    """The name of each thing that a source describes, and the words."""
    if source["kind"] == "data":
        yield from (("", text) for text in _strings(source.get("value")) if " " in text.strip())
    holders: list[tuple[str, dict[str, Any]]] = [("", source), *source.get("notes", {}).items()]
    for name, holder in holders:  # grows as it goes
        for member in (member for key in _MEMBERS for member in holder.get(key, ())):
            holders.append((f"{name} {member.get('name') or member['flags'][0]}".strip(), member))
        yield from ((name, text) for text in _said(holder))
        for node in walk(*(holder[key] for key in _SCHEMAS if key in holder)):
            yield from ((name, text) for text in _said(node))
    for node in walk(*source.get("shapes", {}).values()):
        yield from (("", text) for text in _said(node))


def _said(holder: dict[str, Any]) -> list[str]:
    found = [holder.get(key) for key in _SENTENCES] + holder.get("enumDescriptions", [])
    return [text for text in found if isinstance(text, str)]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)


class Origins:
    """Finds a description in the project's files."""

    def __init__(self, manifest: Manifest, dataset: Dataset) -> None:
        self._manifest, self._dataset = manifest, dataset
        self._texts: dict[str, str] = {}

    def find(self, source: str, text: str, phrase: re.Pattern[str], line: int) -> list[tuple[str, int]]:
        """Where the phrase on this line of a description stands, in the first file that has it."""
        start = sum(len(each) + 1 for each in text.split("\n")[: line - 1])
        match = phrase.search(text, start)
        spec = self._manifest.sources.get(source)
        if not match or not spec:
            return []
        # The words around it tell this use from others; quotes, wraps and escapes may stand between.
        before = re.findall(r"[^\W_]+", text[: match.start()])[-6:]
        after = re.findall(r"[^\W_]+", text[match.start() :])[:8]
        gap = rf"(?:\\u\w{{4}}|\\[nrt]|\b[fr](?=[\"'])|[\W_]){{1,{_CONTEXT * 4}}}?"
        pattern = re.compile("".join(word + gap for word in before) + f"({gap.join(after)})")
        for path in self._files(spec):
            code = self._text(path)
            if starts := [found.start(1) for found in pattern.finditer(code)]:
                return [(path, code.count("\n", 0, start) + 1) for start in starts]
        return []

    def in_dataset(self, text: str) -> tuple[str, int]:
        offset = max(self.stored.find(json.dumps(text, ensure_ascii=False)), 0)
        return self._manifest.root_dataset or self._manifest.file.shown, self.stored.count(
            "\n", 0, offset
        ) + 1

    @cached_property
    def stored(self) -> str:
        return dumps(self._dataset)

    def _files(self, spec: SourceSpec) -> Iterator[str]:
        root = self._manifest.root
        named = [spec.notes, spec.file, *spec.command]
        yield from (
            Path(os.path.relpath(root / n, root)).as_posix() for n in named if n and _is_text(root, n)
        )
        if spec.file:
            siblings = (root / spec.file).parent.glob("*" + Path(spec.file).suffix)
            paths = (Path(os.path.relpath(path, root)).as_posix() for path in sorted(siblings))
            outputs = (self._manifest.root_dataset, self._manifest.web_dataset)
            yield from (path for path in paths if path not in outputs and _is_text(root, path))
        else:
            package = re.split("[.:]", spec.python or (spec.command or [""])[0])[0]
            yield from sorted(self._code, key=lambda path: package not in path.split("/"))

    @cached_property
    def _code(self) -> list[str]:
        found: list[str] = []
        root = self._manifest.root
        for folder, folders, names in os.walk(root):
            folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_THE_SUBJECT)
            paths = (Path(folder, name).relative_to(root).as_posix() for name in sorted(names))
            found += [path for path in paths if path.endswith(_SOURCE_SUFFIXES) and _is_text(root, path)]
            if len(found) > _MAX_FILES:
                break
        return found

    def _text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = (self._manifest.root / path).read_text(encoding="utf-8", errors="replace")
        return self._texts[path]


def _is_text(root: Path, name: str) -> bool:
    path = root / name
    return os.path.isfile(path) and os.access(path, os.R_OK) and path.stat().st_size < 2_000_000
