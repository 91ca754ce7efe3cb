"""The recipes of the manual's page on sources, run as it prints them."""

import json
import re
import subprocess
import sys

import pytest

from refsync import api
from refsync.kinds import resolve
from refsync.schema.shape import MISSING

NODE_RELEASES = ("zod@4.6.7", "tsx@4.23.16")
PYTHON_RELEASES = ("gunicorn==27.0.1", "datasette==0.65.7", "pdm==2.29.4")
ZOD = """
import { z } from "zod";

export const Config = z.object({
  port: z.number().int().default(80).describe("Where it listens."),
  hosts: z.string().transform((text: string) => text.split(",")),
  since: z.date().optional(),
});
"""


@pytest.fixture
def recipe(repo_root):
    """The code blocks under a heading, by their language."""

    def blocks(heading):
        page = (repo_root / "docs/refsync/sources.md").read_text(encoding="utf-8")
        section = page.partition(f"### {heading}\n")[2].partition("\n#")[0]
        return dict(re.findall(r"^```(\w+)\n(.*?)^```", section, re.MULTILINE | re.DOTALL))

    return blocks


def built(folder, sources):
    (folder / "reference.yaml").write_text(f"version: 1\n{sources}")
    (folder / "README.md").write_text("A project.\n")
    assert api.build(folder).warnings == []
    (source,) = json.loads((folder / "reference/reference.json").read_bytes())["sources"].values()
    return source["entries"]


def test_a_folder_of_saved_tools(recipe, write):
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("get", "get_all")]
    folder = write({f"pkg/server/__toolsnaps__/{tool['name']}.snap": json.dumps(tool) for tool in tools})
    entries = built(folder, recipe("A folder of saved tools")["yaml"])
    assert entries == [{"name": tool["name"], "input": tool["inputSchema"]} for tool in tools]


def test_a_registry_of_settings(recipe, write):
    folder = write(
        {"app.py": "from collections import namedtuple\n" + recipe("A registry of settings")["python"]}
    )
    entries = built(folder, "sources: {config: {kind: config, python: 'app:SETTINGS'}}")
    assert entries == [
        {"name": "page_size", "type": "integer", "default": 100, "description": "Rows on a page."}
    ]


@pytest.mark.integration
@pytest.mark.needs("npm")
def test_zod(recipe, write, installed):
    def install(folder):
        yield ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *NODE_RELEASES]

    folder = write({"src/config.ts": ZOD, "scripts/config-schema.ts": recipe("zod")["ts"]})
    (folder / "node_modules").symlink_to(installed(NODE_RELEASES, install) / "node_modules")
    assert built(folder, recipe("zod")["yaml"]) == [
        {"name": "hosts", "type": "string", "required": True},
        {"name": "port", "type": "integer", "default": 80, "description": "Where it listens."},
        {"name": "since", "type": "any"},
    ]


@pytest.mark.integration
@pytest.mark.parametrize(
    ("target", "names", "facts"),
    [
        ("gunicorn.config:KNOWN_SETTINGS", "[each.name for each in it]", {"workers": 1, "user": MISSING}),
        ("datasette.app:SETTINGS", "[each.name for each in it]", {"default_page_size": 100}),
        ("pdm.project.config:Config._config_map", "list(it)", {"pypi.verify_ssl": True}),
    ],
)
def test_published_registries(installed, target, names, facts):
    def install(folder):
        yield [sys.executable, "-m", "venv", folder]
        yield [folder / "bin/python", "-m", "pip", "install", "--quiet", *PYTHON_RELEASES]

    python = str(installed(PYTHON_RELEASES, install) / "bin/python")
    code = f"import pkgutil; it = pkgutil.resolve_name({target!r}); print(*{names})"
    expected = subprocess.check_output([python, "-c", code], text=True).split()
    source = resolve(json.loads(api.render("config", target, python=python, format="json").text)).source(
        "config"
    )
    assert expected and all(source.find(name).description for name in expected)
    assert {name: source.find(name).default for name in facts} == facts
