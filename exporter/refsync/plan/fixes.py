"""Hand-written files with the certain fixes applied, and no other byte changed."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from refsync.documents import read_exactly
from refsync.findings import Finding, Fix
from refsync.plan.outputs import Output


def fixed_files(root: Path, findings: Iterable[Finding]) -> Iterator[Output]:
    fixes: dict[str, set[Fix]] = {}
    for finding in findings:
        if finding.fix:
            fixes.setdefault(finding.path, set()).add(finding.fix)
    for path in sorted(fixes):
        was = read_exactly(root / path, path)
        if (text := _fixed(was, fixes[path])) != was:
            yield Output(path, text, "edited", was=was)


def _fixed(text: str, fixes: set[Fix]) -> str:
    """A fix whose old text is not where it says is left out: the file has changed, or two fixes overlap."""
    body = text.removeprefix("\ufeff")
    lines = dict(enumerate(io.StringIO(body, newline=""), 1))
    for number, column, old, new in sorted(fixes, reverse=True):  # so that the columns before stay true
        line = lines.get(number, "")
        if line.startswith(old, column - 1):
            lines[number] = line[: column - 1] + new + line[column - 1 + len(old) :]
    return text.removesuffix(body) + "".join(lines.values())
