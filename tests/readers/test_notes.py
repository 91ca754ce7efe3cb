import json

import pytest

from refsync.errors import RefsyncError

PORT = {"properties": {"port": {"type": "integer"}}}
SCHEMA = {
    "properties": {
        "mode": {"type": "string", "description": "Old words."},
        "hosts": {"type": "array", "items": PORT},
        "pools": {"additionalProperties": PORT},
        "editor.size": {"type": "integer"},
        "child": {"$ref": "#"},
    }
}
LISTING = {
    "tools": [{"name": "files.read", "inputSchema": PORT, "outputSchema": {"properties": {"text": {}}}}],
    "prompts": [{"name": "review", "arguments": [{"name": "tone"}]}],
    "resources": [{"name": "all", "uri": "notes://all"}],
}
SOURCES = {"config": SCHEMA, "mcp": LISTING, "data": {"a": 1}}


def noted(project, kind, notes):
    project.write({"s.json": json.dumps(SOURCES[kind]), "notes.yaml": notes})
    return project.read(kind, file="s.json", notes="notes.yaml")


@pytest.mark.parametrize(
    ("kind", "written", "stored"),
    [
        ("config", "hosts[].port", "hosts[].port"),
        ("config", "hosts.port", "hosts[].port"),
        ("config", "pools.*.port", "pools.<name>.port"),
        ("config", "editor.size", '"editor.size"'),
        ("config", "child.child.mode", "child.child.mode"),
        ("config", "hosts.prot", None),
        ("config", "mode.x", None),
        ("mcp", "files.read.port", "files.read.port"),
        ("mcp", "files.read.text", "files.read().text"),
        ("mcp", "review.tone", "review().tone"),
        ("mcp", "all", "notes://all"),
        ("mcp", "files.write", None),
        ("data", "a", "a"),
    ],
)
def test_a_note_is_stored_under_the_full_name_or_is_stale(project, kind, written, stored):
    reading = noted(project, kind, f"'{written}': Words.")
    assert reading.source.get("notes") == (stored and {stored: {"description": "Words."}})
    assert [finding.rule for finding in reading.findings] == ([] if stored else ["stale-note"])


def test_a_note_is_laid_over_its_entry(project):
    notes = "mode:\n  description: |\n    New words.\n  status: deprecated\n  formerly: style\n\nhost: Gone."
    reading = noted(project, "config", notes)
    note = {"description": "New words.", "deprecated": True}
    assert {"name": "mode", "type": "string", **note} in reading.source["entries"]
    assert reading.source["notes"] == {"mode": note | {"formerly": ["style"]}}
    (finding,) = reading.findings
    assert (finding.path, finding.line) == ("notes.yaml", 7) and "`hosts`" in finding.remedy


def test_a_file_whose_last_note_was_removed(project):
    assert noted(project, "config", "---\n# mode: Old.\n") == project.read("config", file="s.json")


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ("mode:\n  descripton: x", "notes.yaml:2: unknown key `descripton`.*`description`"),
        ("mode: {status: internl}", "notes.yaml:1: .*Did you mean `internal`"),
        ("- mode", "notes.yaml:1: the file must be a mapping"),
        ("mode: {declare: true}", "only for environment variables"),
        ("hosts.port: a\nhosts[].port: b", "notes.yaml:2: this is a second note"),
    ],
)
def test_a_bad_notes_file(project, notes, message):
    with pytest.raises(RefsyncError, match=message):
        noted(project, "config", notes)


def test_notes_answer_findings_and_reach_the_pages(project, refsync):
    files = {
        "reference.yaml": """
            version: 1
            sources:
              env: {kind: env, python: "app:Settings", scan: [app.py], notes: env.yaml}
              cli: {kind: cli, python: "app:parser", notes: cli.yaml}
            pages:
              - {output: env.md, source: env}
              - {output: cli.md, source: cli}
              - {output: .env.example, source: env}
        """,
        "app.py": """
            import argparse, os
            from pydantic_settings import BaseSettings

            class Settings(BaseSettings, env_prefix="APP_", extra="ignore"):
                port: int = 80

            os.getenv("APP_TRACE"), os.getenv("AWS_REGION"), os.getenv("APP_NEW") or os.getenv("APP_OLD")
            os.getenv("APP_FORGOTTEN")
            parser = argparse.ArgumentParser("app")
            parser.add_argument("-q", "--quiet")
        """,
        "env.yaml": """
            APP_TRACE: {status: internal}
            AWS_REGION: {status: external}
            APP_NEW: The new thing.
            APP_PLUGIN_X: {declare: true, description: For the plugin.}
        """,
        "cli.yaml": "app -q: Say less.",
    }
    project.write(files)
    refsync("build")
    findings = json.loads(refsync("check", "--format", "json").stdout)["findings"]
    assert [(f["rule"], f["path"], f["line"]) for f in findings] == [("undescribed-variable", "app.py", 8)]
    assert "Say less." in (project.root / "cli.md").read_text()
    assert "For the plugin." in (project.root / "env.md").read_text()
    example = (project.root / ".env.example").read_text()
    assert "## The new thing." in example and "# APP_PORT=80" in example and "APP_TRACE" not in example
