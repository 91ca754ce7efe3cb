"""Each finding names the one place to fix, through the installed command."""

import json
import subprocess

import pytest

from refsync import api
from refsync.errors import RefsyncError

SCHEMA = """\
{"type": "object", "properties": {
  "sandbox": {"type": "object", "properties": {
    "mode": {"enum": ["auto", "off"], "default": "auto",
      "description": "How to wrap."}}}}}
"""
MANIFEST = """\
version: 1
sources:
  config: {kind: config, file: schema.json}
pages:
  - {output: docs/config.md, source: config}
  - {output: docs/guide.md, template: templates/guide.md.j2}
  - {output: docs/index.md, mirror: README.md}
regions: [README.md]
prose:
  historical: ["docs/history/**"]
  retired: [write boundary]
"""
README = "# Acme\n\n<!-- refsync: config -->\n<!-- /refsync -->\n"
PROJECT = {
    "reference.yaml": MANIFEST,
    "schema.json": SCHEMA,
    "README.md": README,
    "templates/guide.md.j2": "# A\n",
}


@pytest.fixture
def places(write, refsync):
    def run(files):
        write(PROJECT | files)
        refsync("build")
        full, quick = (refsync("check", "--format", "json", *flags) for flags in ([], ["--prose-only"]))
        assert full.stdout == quick.stdout, full.stderr + quick.stderr
        findings = json.loads(full.stdout)["findings"]
        assert full.returncode == bool(findings)
        return [(finding["rule"], finding["path"], finding["line"]) for finding in findings]

    return run


def test_a_description_is_reported_where_it_was_typed_and_nowhere_else(places):
    schema = SCHEMA.replace("How to wrap.", 'Sets the \\"write\\nboundary\\", as `sandbox.moed` did.')
    template = "# A\n\n{{ sources.config.schema.properties.sandbox.properties.mode.description }}\n"
    assert places({"schema.json": schema, "templates/guide.md.j2": template}) == [
        ("retired-term", "schema.json", 4)
    ]


def test_a_template_is_reported_on_its_own_lines(places):
    template = """\
{# write boundary #}
{% for n in range(3) %}
A write boundary and `sandbox.moed`, {{ n }}.
{% endfor %}
{% include "templates/part.j2" %}

```toml
[sandbox]
mode = "strict"
```

```toml
[sandbox]
other = {{ 1 }}
moed = "off"
```
"""
    assert places({"templates/guide.md.j2": template, "templates/part.j2": "\n`sandbox.gone`\n"}) == [
        ("retired-term", "templates/guide.md.j2", 3),
        ("unknown-name", "templates/guide.md.j2", 3),
        ("invalid-example", "templates/guide.md.j2", 9),
        ("invalid-example", "templates/guide.md.j2", 15),
        ("unknown-name", "templates/part.j2", 2),
    ]


@pytest.mark.parametrize(
    ("expression", "path"),
    [("'A write boundary'", "templates/guide.md.j2"), ("'write' ~ ' boundary'", "docs/guide.md")],
)
def test_a_term_that_an_expression_makes(places, tmp_path, expression, path):
    [(_, found, line)] = places({"templates/guide.md.j2": f"# A\n\n{{{{ {expression} }}}}\n"})
    assert found == path
    assert "boundary" in (tmp_path / path).read_text().split("\n")[line - 1]


def test_a_mirror_is_reported_in_its_original_at_the_line_on_disk(places, tmp_path):
    found = places({"README.md": README + "\nThe write boundary.\n", "docs/history/1.md": "write boundary"})
    assert found == [("retired-term", "README.md", (tmp_path / "README.md").read_text().count("\n"))]


def test_a_description_is_traced_into_python_source(check):
    code = 'x = "a private home, elsewhere"\nField(description="Keeps the "\n    "private home. Always.")\n'
    source = {"kind": "mcp", "entries": [{"name": "a", "description": "Keeps the private home. Always."}]}
    sources = {"tools": {"kind": "mcp", "command": ["acme"]}}
    [finding] = check({"src/acme/tools.py": code}, {"tools": source}, sources=sources)
    assert finding[1:3] == ("src/acme/tools.py", 3)


def test_each_description_that_cannot_be_traced_is_reported_in_the_dataset(check):
    entries = [{"name": name, "description": "A private home."} for name in ("a", "b")]
    entries[1]["input"] = {"default": "read-mostly", "enum": ["x"], "enumDescriptions": ["Read-mostly."]}
    findings = check({}, {"tools": {"kind": "mcp", "entries": entries}})
    assert [finding[1:3] for finding in findings] == [("reference/reference.json", n) for n in (8, 19)]
    assert "`a` in the source `tools`" in findings[0].remedy


@pytest.mark.parametrize(
    "pattern", ["docs/old/**", "docs/old", "./docs/old/", "**/old/*.md", "docs/old/[ab].md"]
)
@pytest.mark.parametrize("key", ["exclude", "historical"])
def test_exempt_pages(check, key, pattern):
    files = {"docs/old/a.md": "private home", "docs/older/a.md": "private home"}
    assert [finding.path for finding in check(files, prose={key: [pattern]})] == ["docs/older/a.md"]


@pytest.mark.parametrize(
    ("files", "prose", "message"),
    [
        ({}, {"include": ["doc/*.md"]}, r"reference.yaml:\d+: no file matches `doc/\*.md`"),
        ({}, {"coverage": [{"page": "gone.md", "source": "cli"}]}, r"reference.yaml:\d+: there is no page"),
        ({"README.md": "é".encode("utf-16")}, {}, "README.md.*not UTF-8"),
    ],
)
def test_a_check_that_cannot_run_says_so(check, app, files, prose, message):
    with pytest.raises(RefsyncError, match=message):
        check(files, app, prose=prose)


@pytest.mark.needs("git")
def test_since_reads_the_committed_dataset(write, refsync, tmp_path):
    write(PROJECT | {"docs/use.md": "See `[sandbox]`.\n"})
    refsync("build")
    for command in ("init -q", "add .", "-c user.name=A -c user.email=a@example.com commit -qm A"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    write({"schema.json": SCHEMA.replace("sandbox", "fence")})
    assert refsync("build").returncode == 0
    result = refsync("check", "--since", "HEAD")
    assert result.returncode == 1
    assert "docs/use.md:1" in result.stdout
    assert "`fence`" in result.stdout


def test_a_folder_gives_its_pages_and_says_what_was_not_read(write):
    manifest = "version: 1\nprose: {retired: [private home], include: [README.md, docs]}\n"
    pages = dict.fromkeys(
        ["README.md", "docs/a/b.md", "docs/c.rst", "docs/d.svg", "docs/e.adoc"], "private home"
    )
    report = api.check(write({"reference.yaml": manifest, "docs/f.md": "é".encode("utf-16"), **pages}))
    assert [finding.path for finding in report.findings] == ["README.md", "docs/a/b.md", "docs/c.rst"]
    unread, unreadable = report.warnings
    assert "docs/e.adoc" in unread and "AsciiDoc" in unread
    assert "docs/f.md" in unreadable and "UTF-8" in unreadable


def test_no_page_at_all_is_a_warning(write):
    [warning] = api.check(
        write({"reference.yaml": "version: 1\nprose: {retired: [private home]}\n"})
    ).warnings
    assert "no page" in warning
