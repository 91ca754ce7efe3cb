"""The baseline: findings that a project has for now, which do not fail the check."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from refsync.documents import parse, read_exactly
from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.manifest import Manifest
from refsync.plan.outputs import Output
from refsync.reports import count
from refsync.rules.check import Checked
from refsync.validation import problem_in

_MAX_TEXT = 80


class Entry(NamedTuple):
    """It has no line number, so it survives moved lines."""

    path: str
    rule: str
    name: str
    text: str
    """The start of the line, which tells two findings about one name apart."""


class Sorted(NamedTuple):
    new: list[Finding]
    known: list[Finding]
    mended: int
    """How many entries match no finding."""


class Baseline:
    def __init__(self, manifest: Manifest) -> None:
        self._root, self.path = manifest.root, manifest.prose.baseline or ""
        exists = self.path and (self._root / self.path).exists()
        self._stored = read_exactly(self._root / self.path, self.path) if exists else None
        self.entries = [] if self._stored is None else _parsed(self._stored, self.path)

    def excuse(self, checked: Checked, *, is_complete: bool = True) -> Checked:
        """Without the known findings. Only a check that ran every rule can tell that one is mended."""
        new, known, mended = self.sort(checked.findings)
        notes = []
        if known:
            notes.append(f"{self.path} excuses {count(len(known), 'finding')}. `refsync audit` lists them.")
        if mended and is_complete:
            notes.append(
                f"{self.path} holds {count(mended, 'mended finding')}. Run `refsync baseline --prune`."
            )
        return checked._replace(findings=new, warnings=checked.warnings + notes)

    def sort(self, findings: Sequence[Finding]) -> Sorted:
        """Each entry excuses one finding: that on the same text, else one on a reworded line."""
        if not self.entries:
            return Sorted(list(findings), [], 0)
        left = Counter(self.entries)
        unmatched = []
        for index, entry in enumerate(_entries(findings, self._root)):
            if left[entry]:
                left[entry] -= 1
            else:
                unmatched.append((index, entry))
        left_without_text = Counter(entry[:3] for entry in left.elements())
        new = set()
        for index, entry in unmatched:
            if left_without_text[entry[:3]]:
                left_without_text[entry[:3]] -= 1
            else:
                new.add(index)
        return Sorted(
            [finding for index, finding in enumerate(findings) if index in new],
            [finding for index, finding in enumerate(findings) if index not in new],
            left_without_text.total(),
        )

    def holding(self, findings: Sequence[Finding]) -> Output:
        """The file with these findings. An entry to a line keeps its diffs and merges simple."""
        entries = sorted(_entries(findings, self._root))
        lines = ",".join("\n    " + json.dumps(entry._asdict(), ensure_ascii=False) for entry in entries)
        text = f'{{\n  "format": 1,\n  "findings": [{lines}\n  ]\n}}\n'
        return Output(self.path, text, "edited", was=self._stored)


def _parsed(text: str, shown: str) -> list[Entry]:
    value = parse(text.removeprefix("\ufeff"), "json", shown)
    if problem := problem_in(value, "baseline"):
        raise RefsyncError(f"{shown}: this is not a refsync baseline: {problem[1]}")
    return [Entry(**entry) for entry in value["findings"]]


def _entries(findings: Iterable[Finding], root: Path) -> list[Entry]:
    @cache
    def lines(path: str) -> list[str]:
        file = root / path
        return file.read_text("utf-8-sig", errors="replace").split("\n") if file.is_file() else []

    def line_start(finding: Finding) -> str:
        line = "".join(lines(finding.path)[finding.line - 1 : finding.line])
        return " ".join(line.split())[:_MAX_TEXT]

    return [Entry(each.path, each.rule, each.name, line_start(each)) for each in findings]
