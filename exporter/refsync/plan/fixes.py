"""Hand-written files with the certain fixes applied, and no other byte changed."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from refsync.documents import read_exactly
from refsync.findings import Finding, Fix
from refsync.plan.outputs import Output

_RST_BORDER = re.compile(r"\s*(?:=+(?: +=+)+|\+[-=+]+\+)\s*")
_RST_UNDERLINE = re.compile(r"([^\w\s])\1{2,}\s*")


def fixed_files(root: Path, findings: Iterable[Finding]) -> Iterator[Output]:
    fixes: dict[str, dict[Fix, bool]] = {}
    for finding in findings:
        if finding.fix:
            fixes.setdefault(finding.path, {})[finding.fix] = finding.rule == "unknown-name"
    for path in sorted(fixes):
        was = read_exactly(root / path, path)
        if (text := _fixed(was, fixes[path], is_rst=path.lower().endswith(".rst"))) != was:
            yield Output(path, text, "edited", was=was)


def _fixed(text: str, fixes: dict[Fix, bool], *, is_rst: bool) -> str:
    """`fixes` says of each whether it renames. One that could spoil the page is left to the writer."""
    body = text.removeprefix("\ufeff")
    before = dict(enumerate(io.StringIO(body, newline=""), 1))
    lines, tables = dict(before), set(_rst_table_lines(before) if is_rst else ())
    for fix in sorted(fixes, reverse=True):  # so that the columns before stay true
        number, column, old, new = fix
        line, below = lines.get(number, ""), before.get(number + 1, "")
        if not line.startswith(old, column - 1):  # the file has changed, or two fixes overlap
            continue
        line = line[: column - 1] + new + line[column - 1 + len(old) :]
        # As in "`old` is now `new`".
        has_both_names = fixes[fix] and re.search(rf"(?<![\w.-]){re.escape(new)}(?![\w-])", before[number])
        moves_a_column = number in tables and len(new) != len(old)
        outgrows = is_rst and _RST_UNDERLINE.fullmatch(below) and len(line.rstrip()) > len(below.rstrip())
        if not (has_both_names or moves_a_column or outgrows):
            lines[number] = line
    return text.removesuffix(body) + "".join(lines.values())


def _rst_table_lines(lines: dict[int, str]) -> Iterator[int]:
    """A table ends at a border that has a blank line below it."""
    is_inside = False
    for number, line in lines.items():
        if _RST_BORDER.fullmatch(line):
            is_inside = bool(lines.get(number + 1, "").strip())
        elif is_inside:
            yield number
