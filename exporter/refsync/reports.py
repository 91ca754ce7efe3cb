"""Findings as text for people, JSON for scripts, or annotations for GitHub Actions."""

import json
import os
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from refsync.findings import Finding


def as_text(findings: Sequence[Finding], root: Path) -> str:
    """The places of one mistake stand together. Paths are from the working directory, for a terminal."""
    groups: dict[object, list[Finding]] = {}
    for each in findings:
        groups.setdefault((each.name, each.message, each.remedy) if each.name else each, []).append(each)
    blocks = []
    for group in groups.values():
        first, *others = dict.fromkeys(f"{os.path.relpath(root / each.path)}:{each.line}" for each in group)
        message, _, diff = group[0].message.partition("\n")
        can_fix = "Try `refsync check --fix`." * any(each.fix for each in group)
        details = [diff, group[0].remedy, can_fix, *(f"Also at {place}" for place in others)]
        indented = textwrap.indent("\n".join(filter(None, details)), "    ")
        blocks.append(f"{first}: {group[0].rule}: {message}\n{indented}\n")
    return "".join(blocks)


def as_json(findings: Sequence[Finding], root: Path, **more: object) -> str:
    records = [
        each._asdict()
        | {"name": each.name}
        | ({"column": each.columns[0], "end_column": each.columns[1]} if each.columns else {})
        | ({"fix": each.fix._asdict()} if each.fix else {})
        for each in findings
    ]
    return json.dumps({"findings": records, **more}, indent=2, ensure_ascii=False) + "\n"


def as_github(findings: Sequence[Finding], root: Path) -> str:
    """GitHub looks for an annotation's file from the top of the workspace."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    folder = root.relative_to(workspace) if root.is_relative_to(workspace) else Path()
    return "".join(
        f"::error file={_property((folder / each.path).as_posix())},line={each.line},"
        + (f"col={each.columns[0]},endColumn={each.columns[1]}," if each.columns else "")
        + f"title=refsync {each.rule}::{_data(each.message)}%0A{_data(each.remedy)}\n"
        for each in findings
    )


def count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun if number == 1 else noun.replace('entry', 'entrie') + 's'}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


FORMATS: dict[str, Callable[[Sequence[Finding], Path], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
}
