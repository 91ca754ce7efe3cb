"""The READMEs of published packages, checked against what those packages really offer."""

import json
import subprocess

import pytest

pytestmark = pytest.mark.integration

SETTINGS = "fastmcp.settings:Settings"


def ask(python, code):
    return subprocess.check_output([python, "-X", "utf8", "-c", code], encoding="utf-8")


@pytest.fixture
def findings(write, refsync):
    """What is reported in a README. A wrong name is added at its end, to show that the check is awake."""

    def run(readme, wrong, manifest):
        text = f"{readme}\n\nSee `{wrong}`.\n"
        write({"README.md": text, "reference.yaml": json.dumps({"version": 1, **manifest})})
        built = refsync("build")
        assert built.returncode == 1, built.stderr
        found = json.loads(refsync("check", "--prose-only", "--format", "json").stdout)["findings"]
        assert (found[-1]["rule"], found[-1]["line"]) == ("unknown-name", text.count("\n"))
        return [(each["rule"], each["message"].split("`")[1]) for each in found[:-1]]

    return run


@pytest.mark.parametrize(
    ("releases", "package", "sources", "wrong"),
    [
        ("fastmcp", "fastmcp", {"config": {"python": SETTINGS}, "env": {"python": SETTINGS}}, "FASTMCP_PROT"),
        ("libraries", "huggingface_hub", {"env": {"scan": "huggingface_hub", "prefix": "HF_"}}, "HF_TOKN"),
        ("libraries", "ag-ui-protocol", {"events": {"python": "ag_ui.core:Event"}}, "RUN_STARTD"),
        ("libraries", "mkdocs", {"cli": {"python": "mkdocs.__main__:cli"}}, "mkdocs build --strcit"),
        ("libraries", "pre-commit", {"cli": {"python": "pre_commit.main:main"}}, "pre-commit run --al-files"),
        ("servers", "mcp-server-git", {"mcp": {"command": ["mcp-server-git"]}}, "git_stauts"),
        ("servers", "mcp-server-time", {"mcp": {"command": ["mcp-server-time"]}}, "convert_tiem"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_python_packages_readme(python_with, findings, releases, package, sources, wrong):
    python = python_with(releases)
    readme = ask(python, f"import importlib.metadata as m; print(m.metadata({package!r}).get_payload())")
    assert package.split("-")[0] in readme.lower()
    specs = {kind: {"kind": kind, **spec} for kind, spec in sources.items()}
    for spec in specs.values():
        if "scan" in spec:
            spec["scan"] = [ask(python, f"import {spec['scan']} as m; print(m.__path__[0])").strip()]
    assert findings(readme, wrong, {"python": str(python), "sources": specs}) == []


@pytest.mark.needs("npm", "node")
@pytest.mark.parametrize(
    ("server", "argument", "wrong", "covers", "expected"),
    [
        (
            "filesystem",
            ".",
            "read_txt_file",
            True,
            [("coverage", "read_file"), *[("missing-entry", "read_file")] * 2],
        ),
        ("everything", "stdio", "get-tiny-imgae", False, []),
    ],
)
def test_a_node_servers_readme(node_programs, findings, server, argument, wrong, covers, expected):

    readme = (node_programs.parent / f"@modelcontextprotocol/server-{server}/README.md").read_text("utf-8")
    manifest = {
        "sources": {
            "tools": {"kind": "mcp", "command": [str(node_programs / f"mcp-server-{server}"), argument]}
        },
        "prose": {"coverage": [{"page": "README.md", "source": "tools"}] * covers},
    }
    assert findings(readme, wrong, manifest) == expected
