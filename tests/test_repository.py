"""This repository's own reference: the real engine, through the real manifest."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

DERIVED = ["reference/reference.json", "site/data/reference.json", "docs/agents/sandbox.md"]


@pytest.fixture
def checkout(repo_root, tmp_path):
    """A copy whose sources import its own copy of the engine."""
    folder = tmp_path / "checkout"
    ignored = shutil.ignore_patterns(".*", "build", "tests", "__pycache__")
    shutil.copytree(repo_root, folder, ignore=ignored)
    (folder / "workfence").symlink_to("engine/workfence")
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_committed_files_are_current_on_any_host(checkout, refsync, tmp_path):
    (tmp_path / "home/.config/workfence").mkdir(parents=True)
    (tmp_path / "home/.config/workfence/config.toml").write_text("broken")
    (tmp_path / "bin").mkdir()  # a PATH without bubblewrap
    elsewhere = {
        "HOME": str(tmp_path / "home"),
        "PATH": str(tmp_path / "bin"),
        "TZ": "Asia/Tokyo",
        "LC_ALL": "C",
    }
    result = refsync("check", cwd=checkout, env=os.environ | elsewhere | {"WORKFENCE_SANDBOX_MODE": "bad"})
    assert (result.returncode, result.stderr) == (0, ""), result.stdout


def test_rewording_a_setting_fails_the_check_and_reaches_every_output(checkout, refsync):
    edit(checkout / "engine/workfence/config.py", "Whether commands are wrapped", "If commands get a wrapper")
    result = refsync("check", cwd=checkout)
    assert result.returncode == 1
    assert "Run `make reference`" in result.stdout
    assert refsync("build", cwd=checkout).returncode == 0
    assert all("If commands get a wrapper" in (checkout / path).read_text() for path in DERIVED)


def test_a_retired_phrase_in_the_readme_is_found_there_and_not_in_its_mirror(checkout, refsync):
    edit(checkout / "README.md", "# refsync\n", "# refsync\n\nThe fence is a Write\nboundary.\n")
    result = refsync("check", "--prose-only", cwd=checkout)
    assert result.returncode == 1
    assert result.stdout.startswith("README.md:3: retired-term")
    assert result.stdout.endswith("1 finding.\n")
    assert "process fence" in result.stdout


def test_rendering_a_json_schema_imports_nothing_heavy(repo_root):
    schema = repo_root / "exporter/refsync/formats/manifest.schema.json"
    program = f"import sys, refsync.api; refsync.api.render('config', {str(schema)!r}); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "refsync.render.renderer" in modules.split()
    assert {"jsonschema", "docutils", "tree_sitter", "rapidfuzz"}.isdisjoint(modules.split())


@pytest.mark.needs("git")
def test_renaming_a_setting_its_variable_and_a_tool_points_at_every_use(checkout, refsync, commit):
    with (checkout / "README.md").open("a") as readme:
        readme.write(
            "\n`WORKFENCE_SANDBOX_LIFECYCLE_TIMEOUT`, or:\n\n```toml\nsandbox.lifecycle_timeout = 5\n```\n"
        )
    commit(checkout)
    for module in (checkout / "engine/workfence").glob("*.py"):
        module.write_text(
            module.read_text().replace("lifecycle_timeout", "step_limit").replace("run_bash", "shell")
        )
    edit(checkout / "reference.yaml", "[workfence, mcp]", "[python, -m, workfence, mcp]")
    findings = json.loads(refsync("check", "--since", "HEAD", "--format", "json", cwd=checkout).stdout)[
        "findings"
    ]
    uses = {
        (path.relative_to(checkout).as_posix(), number)
        for path in [checkout / "README.md", *checkout.glob("templates/*")]
        for number, line in enumerate(path.read_text().split("\n"), 1)
        if re.search("lifecycle_timeout|run_bash", line, re.IGNORECASE)
    }
    assert len(uses) > 5
    assert {(each["path"], each["line"]) for each in findings if each["rule"] != "drift"} == uses
