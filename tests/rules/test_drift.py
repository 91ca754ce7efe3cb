"""Hand-written pages beside one small program, read from its real files."""

import tomllib
from pathlib import Path

import pytest

from refsync import api

CASES = tomllib.loads((Path(__file__).parent / "cases/drift.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("kilno")
    for name, text in (CASES["files"] | {"docs/guide.md": "", "docs/guide.rst": ""}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    api.build(root)
    return root


@pytest.mark.parametrize("case", CASES["case"], ids=lambda case: case["name"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_model_labelled_cases(project, case, newline):
    page = project / case.get("page", "docs/guide.md")
    page.write_text(case["text"], "utf-8", newline=newline)
    findings = api.check(project, prose_only=True).findings
    page.write_text("")
    ranges = [
        range(each, each + 1) if isinstance(each, int) else range(each[0], each[1] + 1)
        for each in case["lines"]
    ]
    lines = {finding.line for finding in findings if finding.path.startswith("docs/")}
    assert all(lines.intersection(each) for each in ranges), findings
    assert lines <= {line for each in ranges for line in each}, findings
