"""The workflow of the CI page, run step by step against a local remote."""

import os
import re
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

pytestmark = [pytest.mark.integration, pytest.mark.needs("git")]

SCHEMA = '{"properties": {"firing": {"properties": {"peak_heat": {"type": "integer"}, "soak": {}}}}}'
PROJECTS = {
    "no package": {"kiln.schema.json": SCHEMA, "pyproject.toml": "[tool.ruff]\n", "a/x": "", "b/x": ""},
    "python": {
        "kiln.schema.json": SCHEMA,
        "pyproject.toml": '[project]\nname = "kiln"\nversion = "1"\ndependencies = ["iniconfig"]\n'
        '[project.scripts]\nkiln = "kiln:main"\n',
        "kiln.py": "import argparse, iniconfig\ndef main():\n    argparse.ArgumentParser().parse_args()\n",
    },
}


@pytest.fixture(scope="module")
def workflow(repo_root):
    page = (repo_root / "docs/refsync/ci.md").read_text()
    whole, extra_step, *_ = re.findall(r"^```yaml\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return whole + extra_step


def git(folder, *words):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    return subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True, text=True)


@pytest.mark.needs("actionlint")
def test_actionlint_accepts_both_workflows(workflow, repo_root, write):
    files = [write({"refsync.yml": workflow}) / "refsync.yml", repo_root / ".github/workflows/ci.yml"]
    result = subprocess.run(["actionlint", *files], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_the_first_pull_request_passes_and_a_later_removal_fails(
    files, workflow, clone, write, commit, refsync, tmp_path_factory
):
    runner = tmp_path_factory.mktemp("runner")
    subprocess.run([sys.executable, "-m", "venv", runner / "python"], check=True)
    pinned = git(clone, "rev-parse", "HEAD").stdout.strip()
    filled = workflow.replace("REFSYNC_GIT_URL", clone.as_uri()).replace("COMMIT", pinned)
    steps = [step["run"] for step in YAML(typ="safe").load(filled)["jobs"]["check"]["steps"] if "run" in step]

    def pull_request(branch, base, steps):
        git(remote, "add", ".")
        git(remote, "commit", "-m", branch)
        git(runner, "clone", "--branch", branch, remote, branch)
        environment = os.environ | {
            "PATH": f"{runner / 'python/bin'}:{os.environ['PATH']}",
            "GITHUB_BASE_REF": base,
            "GITHUB_STEP_SUMMARY": str(runner / "summary.md"),
        }
        options = {"cwd": runner / branch, "env": environment, "capture_output": True, "text": True}
        return [subprocess.run(["bash", "-e", "-c", step], **options) for step in steps]

    remote = write(files | {"README.md": "Lower `peak_heat` for glass.\n"})
    commit(remote)
    git(remote, "branch", "--move", "trunk")
    git(remote, "switch", "--create", "adopt")
    assert refsync("init").returncode == refsync("build").returncode == 0
    results = pull_request("adopt", "trunk", steps)
    assert [each.stdout + each.stderr for each in results if each.returncode] == []

    git(remote, "switch", "--create", "removal")
    write({"kiln.schema.json": SCHEMA.replace('"peak_heat": {"type": "integer"}, ', "")})
    refsync("build")
    check, changes = pull_request("removal", "adopt", steps[-2:])
    assert (check.returncode, changes.returncode) == (1, 1)
    assert "::error file=README.md,line=1" in check.stdout
    assert "firing.peak_heat" in (runner / "summary.md").read_text()
