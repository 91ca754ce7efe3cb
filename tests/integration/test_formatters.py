"""The manual's recipe for Prettier and markdownlint, as it is printed, with the real programs."""

import json
import re
import subprocess

import pytest

from refsync import api

pytestmark = [pytest.mark.integration, pytest.mark.needs("npm")]

RELEASES = ("prettier@3.10.3", "markdownlint-cli2@0.24.2", "markdownlint-cli@0.50.1")
PRETTIER = ("prettier", "--write", "--prose-wrap", "always", ".")
LINTERS = [("markdownlint-cli2", "--fix", "**/*.md"), ("markdownlint", "--fix", ".")]
MANIFEST = """\
version: 1
sources:
  config: {kind: config, file: schema.json}
datasets: {root: reference/reference.json, web: reference/web.json}
pages:
  - {output: docs/reference/settings.md, source: config}
  - {output: docs/reference/settings.mdx, source: config}
regions: [README.md, docs/guide.mdx]
"""
KEY = {"description": "Some *stress*.\n\n- one\n  - two", "default": ["a_*"], "enum": [["a_*"], []]}
SENTENCE = """A long sentence says <!-- refsync: value="'so many words ' * 9" --><!-- /refsync --> here."""


@pytest.fixture(scope="module")
def programs(installed):
    def install(folder):
        yield ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *RELEASES]

    return installed(RELEASES, install) / "node_modules/.bin"


@pytest.fixture
def recipe(repo_root):
    page = (repo_root / "docs/refsync/builders.md").read_text()
    files = dict(re.findall(r'```\w+ title="(.+?)"\n(.*?)```', page, re.DOTALL))
    guarded = files["README.md"].partition("\n")[2]
    files["README.md"] += re.sub("<!-- refsync.*/refsync -->", f"\n{SENTENCE}\n", guarded, flags=re.DOTALL)
    files["README.md"] += "\nWritten *by hand*.\n"
    return files


def built(write, files):
    schema = {"properties": dict.fromkeys("abcd", KEY)}
    root = write({"reference.yaml": MANIFEST, "schema.json": json.dumps(schema), **files})
    api.build(root)
    return root


def run(programs, command, root):
    return subprocess.run([programs / command[0], *command[1:]], cwd=root, capture_output=True, text=True)


def test_a_project_that_follows_the_recipe_stays_in_sync(write, recipe, programs):
    root = built(write, recipe)
    for command in (PRETTIER, *LINTERS):
        result = run(programs, command, root)
        assert result.returncode == 0, result.stdout + result.stderr
    assert "Written _by hand_." in (root / "README.md").read_text()
    assert api.check(root).findings == []


def test_without_the_recipe_every_output_drifts(write, recipe, programs):
    pages = {
        path: re.sub(".*(prettier|markdownlint)-.*\n", "", recipe[path]) for path in recipe if path[0] != "."
    }
    root = built(write, pages)
    assert [run(programs, command, root).returncode for command in LINTERS] == [1, 1]
    run(programs, PRETTIER, root)
    assert {finding.path for finding in api.check(root).findings} == {
        *pages,
        *re.findall(r"(?:docs/)?reference/[\w.]+", MANIFEST),
    }
