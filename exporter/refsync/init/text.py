"""The proposed manifest, as commented YAML."""

import io
import os
import re
import sys
import textwrap
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from refsync.findings import Finding
from refsync.init.project import Project
from refsync.init.trial import Trials
from refsync.manifest import DEFAULT_DATASET
from refsync.readers.spec import SourceSpec

_HEADER = """\
# What refsync reads, writes and checks. Paths are relative to this file.
# `refsync build` writes the pages; `refsync check` fails when they no longer match the code.
# Both run the programs that are named here, as `make` would.
version: 1
"""
_FOOTER = """
# Files in which to fill `<!-- refsync: SOURCE -->` ... `<!-- /refsync -->` regions.
# regions: [README.md]
"""
_KEYS = ("kind", "file", "python", "command", "scan", "program", "env")


def manifest_text(project: Project, trials: Trials, findings: list[Finding]) -> str:
    lines = [f"python: {_value(project.subject.python)}"] if project.subject.python else []
    lines += ["", "sources:"]
    for candidate, spec, _ in trials.accepted:
        lines += [*_comment(candidate.why + "."), *(f"  {line}" for line in _source(spec))]
    for candidate, spec, reason in trials.rejected:
        lines += ["", *_comment(f"{candidate.why} is left out: {_without_host(reason, project.root)}")]
        lines += [f"  # {line}" for line in _source(spec)]
    lines += ["", "# Commit the dataset: pages, prose checks and `refsync diff` work from it.", "datasets:"]
    lines += [
        f"  root: {_value(_free(project.root, DEFAULT_DATASET))}",
        "",
        "pages:",
        *_pages(project, trials),
    ]
    return _HEADER + "\n".join([*lines, *_prose(findings)]) + "\n" + _FOOTER


def _source(spec: SourceSpec) -> list[str]:
    keys = [key for key in _KEYS if getattr(spec, key)]
    return [f"{_value(spec.name)}:", *(f"  {key}: {_value(getattr(spec, key))}" for key in keys)]


def _pages(project: Project, trials: Trials) -> Iterator[str]:
    pages = [
        (_free(project.root, f"docs/reference/{each.spec.name}.md"), each.spec) for each in trials.accepted
    ]
    classes = [each.spec for each in trials.accepted if each.spec.kind == "env" and each.spec.python]
    if len(classes) == 1 and not any(project.root.glob(".env.*")):
        pages.append((".env.example", classes[0]))
    for output, spec in pages:
        yield f"  - {_value({'output': output, 'source': spec.name})}"


def _prose(findings: list[Finding]) -> Iterator[str]:
    if findings:
        yield from [
            "",
            "prose:",
            "  # These rules find something today. Take each off the list, and mend what it shows.",
        ]
        yield "  disable:"
    for rule in dict.fromkeys(finding.rule for finding in findings):
        first, *others = [finding for finding in findings if finding.rule == rule]
        more = f" (and {len(others)} more)" if others else ""
        yield from _comment(f"{first.path}:{first.line}: {first.message}{more}", indent="    ")
        yield f"    - {rule}"


def _free(root: Path, wanted: str) -> str:
    """A path like `wanted` at which nothing stands, below no file and no symbolic link."""
    folder, name = os.path.split(wanted)
    path = Path(name)

    def is_folder_free(candidate: Path) -> bool:
        steps = [root / each for each in (candidate, *candidate.parents[:-1])]
        return not any(step.is_symlink() or step.is_file() for step in steps)

    folders = (Path(folder if n == 0 else "generated" + "-refsync" * (n - 1)) for n in count())
    free = next(filter(is_folder_free, folders))
    names = (free / f"{path.stem}{'.generated' * n}{path.suffix}" for n in count())
    return next(each for each in names if not os.path.lexists(root / each)).as_posix()


def _comment(text: str, indent: str = "  ") -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    wrapped = textwrap.wrap(" ".join(printable.split()), 100, break_on_hyphens=False, max_lines=6)
    return [f"{indent}# {line}" for line in wrapped]


def _without_host(reason: str, root: Path) -> str:
    """The manifest is committed, so an error in it keeps no path of this machine, and only its last words."""
    first, *rest = reason.replace(f"{root}{os.sep}", "").splitlines()
    return re.sub(r"(?<![\w.:/])/(?:[^\s/]+/)+", "…/", " ".join([first, *rest[-1:]]))


def _value(value: Any) -> str:
    """YAML on one line."""
    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = True, sys.maxsize
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump({0: value}, stream)
    return stream.getvalue().removeprefix("{0: ").removesuffix("}\n")
