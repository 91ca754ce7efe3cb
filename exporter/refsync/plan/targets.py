"""Which files a build may replace: inside the project, each once, no input, and only what refsync wrote."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from refsync.errors import RefsyncError
from refsync.manifest import Manifest
from refsync.plan.notices import has_notice
from refsync.plan.outputs import Output

_CONFLICT = re.compile(r"^<{7}[^\n]*\n(.*?)^(?:={7}|\|{7}).*?(?:^>{7}[^\n]*\n|\Z)", re.MULTILINE | re.DOTALL)
# Not parsed as JSON, since a merge or a hand edit may have broken that. Release 0.1 did not name itself.
_DATASET = re.compile(
    r'\{\s*"format":\s*\d+,\s*(?:"refsync":\s*"\d[^"]*",'
    r'|(?:"rows":\s*\[\s*\]|"sources": \{\})\s*\}\s*\Z|"rows":\s*\[\s*\{\s*"source":\s*"[^"]*",\s*"kind":'
    r'|"sources": \{\n    "[^"]*": \{(?s:.*?)\n      "(?:entries": \[|kind": "data"))'
)


def is_generated(text: str) -> bool:
    """`text` has `\\n` line ends."""
    text = _CONFLICT.sub(r"\1", text) if "<<<<<<<" in text else text
    return bool(_DATASET.match(text)) or has_notice(text)


def targets(manifest: Manifest, outputs: Sequence[Output]) -> dict[Path, Output]:
    """Each output by its real path, with symbolic links followed."""

    def real(path: str) -> Path:
        return Path(os.path.realpath(manifest.root / path))

    inputs = set(map(real, _inputs(manifest)))
    originals = {page.output: real(page.mirror) for page in manifest.pages if page.mirror}
    found: dict[Path, Output] = {}
    by_name: dict[str, Output] = {}  # some file systems ignore case
    for output in outputs:
        target = real(output.path)
        if manifest.root not in target.parents or ".git" in target.relative_to(manifest.root).parts:
            raise RefsyncError(f"{output.path}: this leads outside the project, so it is not written")
        if target.exists() and not target.is_file():
            raise RefsyncError(f"{output.path}: this is not a file, so it cannot be an output")
        if not output.is_hand_written and (target in inputs or target == originals.get(output.path)):
            message = "refsync did not write this file: it is an input. Change the output."
            raise RefsyncError(f"{output.path}: {message}")
        other = by_name.setdefault(str(target).casefold(), output)
        # A hand-written page may have two names, as long as both would get the same text.
        if other is not output and not (output.is_hand_written and other.text == output.text):
            raise RefsyncError(f"{output.path}: {other.path} is the same file. Change one of these outputs.")
        found.setdefault(target, output)
    for target, output in found.items():
        for outer in filter(None, (by_name.get(str(folder).casefold()) for folder in target.parents)):
            raise RefsyncError(f"{output.path}: it would be inside {outer.path}, which is an output too")
    return found


def _inputs(manifest: Manifest) -> Iterator[str]:
    named = [manifest.file.shown, manifest.prose.baseline, manifest.diff.accepted]
    named += [page.template for page in manifest.pages]
    for spec in manifest.sources.values():
        named += [spec.file, spec.notes, *spec.scan]
    return filter(None, named)
