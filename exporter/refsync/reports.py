"""Findings as text for people, JSON for scripts, or annotations for GitHub Actions."""

import json
import os
import textwrap
from collections.abc import Sequence
from pathlib import Path

from refsync.findings import Finding


def as_text(findings: Sequence[Finding], root: Path) -> str:
    """Paths are from the working directory, so that a terminal can open them."""
    blocks = []
    for finding in findings:
        message, _, diff = finding.message.partition("\n")
        detail = textwrap.indent("\n".join(filter(None, [diff, finding.remedy])), "    ")
        blocks.append(
            f"{os.path.relpath(root / finding.path)}:{finding.line}: {finding.rule}: {message}\n{detail}\n"
        )
    return "".join(blocks)


def as_json(findings: Sequence[Finding], root: Path) -> str:
    return (
        json.dumps({"findings": [each._asdict() for each in findings]}, indent=2, ensure_ascii=False) + "\n"
    )


def as_github(findings: Sequence[Finding], root: Path) -> str:
    """GitHub looks for an annotation's file from the top of the workspace."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or root).resolve()
    folder = root.relative_to(workspace) if root.is_relative_to(workspace) else Path()
    return "".join(
        f"::error file={_property((folder / each.path).as_posix())},line={each.line},"
        f"title=refsync {each.rule}::{_data(each.message)}%0A{_data(each.remedy)}\n"
        for each in findings
    )


def count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


FORMATS = {"text": as_text, "json": as_json, "github": as_github}
