"""What `init` makes of projects in other languages, and of their docs."""

import json
import re

import pytest

from refsync import api
from refsync.init import propose

SCHEMA = '{"properties": {"port": {"type": "integer"}}}'
GO = {
    "go.mod": "module example.org/team/kiln/v2\n",
    "main.go": 'package main\nimport "github.com/spf13/cobra"\nfunc main() { os.Getenv("KILN_PEAK") }',
    "internal/fan.go": 'package fan\nimport "os"\nvar speed = os.Getenv("KILN_FAN")',
    "scripts/release.go": 'package main\nimport "os"\nfunc main() { os.Getenv("RELEASE_KEY") }',
}
RUST = {
    "Cargo.toml": '[package]\nname = "kiln-cli"\n[[bin]]\nname = "kiln"\n[dependencies]\nclap = "4"',
    "src/main.rs": 'fn main() { std::env::var("KILN_PEAK"); std::env::var("KILN_FAN"); }',
    "build.rs": 'fn main() { std::env::var("RELEASE_KEY"); }',
}
NODE = {
    "package.json": json.dumps({"name": "@a/kiln", "bin": "dist/cli.js", "dependencies": {"commander": "1"}}),
    "src/cli.ts": "export const both = [process.env.KILN_PEAK, process.env.KILN_FAN];",
    "vite.config.ts": "process.env.RELEASE_KEY",
}
HELP = "Usage: kiln [options]\n\nOptions:\n  --cones <n>  How far it goes.\n  -h, --help   Help.\n"


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        (GO, "`go build .`.*command: \\[./kiln\\]"),
        (RUST, "`cargo build --bin kiln`.*command: \\[./target/debug/kiln\\]"),
        (NODE, "`npm run build`.*command: \\[node, dist/cli.js\\]"),
    ],
)
def test_variables_are_read_and_an_unbuilt_program_is_suggested(files, advice, write):
    _, run, [left_out] = propose(write(files))
    assert [str(item.name) for item in sorted(run.model.source("env").items, key=lambda i: str(i.name))] == [
        "KILN_FAN",
        "KILN_PEAK",
    ]
    assert run.manifest.sources["env"].prefix == "KILN_"
    assert re.search(advice, left_out, re.DOTALL)


@pytest.mark.parametrize(("has_parser", "sources"), [(True, ["env", "cli"]), (False, ["env"])])
def test_a_built_program_is_started_only_if_it_has_a_parser(has_parser, sources, write):
    files = GO if has_parser else GO | {"main.go": "package main\nfunc main() {}"}
    root = write(files | {"bin/kiln": f"#!/bin/sh\ntouch started\ncat <<'END'\n{HELP}END\n"})
    (root / "bin/kiln").chmod(0o755)
    assert list(propose(root).run.manifest.sources) == sources
    assert (root / "started").exists() == has_parser


@pytest.mark.parametrize(
    ("files", "output", "dialect"),
    [
        ({"doc/a.md": ""}, "doc/reference/app.md", None),
        (
            {"mkdocs.yml": "docs_dir: manual/src\nx: !ENV Y", "manual/src/a.md": ""},
            "manual/src/reference/app.md",
            None,
        ),
        ({"web/docusaurus.config.ts": "", "web/docs/a.mdx": ""}, "web/docs/reference/app.mdx", "mdx"),
        (
            {"w/astro.config.mjs": "", "w/src/content/docs/a.md": ""},
            "w/src/content/docs/reference/app.mdx",
            "mdx",
        ),
        ({"guide/.vitepress/config.mts": "", "guide/a.md": ""}, "guide/reference/app.md", "vitepress"),
        (
            {"docs/src/conf.py": "extensions = ['myst_parser']", "docs/src/a.rst": ""},
            "docs/src/reference/app.md",
            "myst",
        ),
    ],
)
def test_the_sites_own_config_gives_the_folder_and_the_dialect(files, output, dialect, write):
    root = write(files | {"app.schema.json": SCHEMA})
    api.init(root)
    assert output in api.build(root).written
    assert propose(root).run.manifest.dialect == dialect


def test_changelogs_and_translations_are_not_checked(write):
    pages = [
        "README.md",
        "CHANGELOG.md",
        "README.zh-CN.md",
        "docs/use.md",
        "docs/blog/a.md",
        "docs/de-DE/use.md",
    ]
    pages += ["docs/release-notes.md", "docs/upgrading-to-2.md", "docs/id-tokens.md", "docs/cli/upgrade.md"]
    root = write(dict.fromkeys(pages, "Words.\n") | {"app.schema.json": SCHEMA})
    assert api.audit(root).pages == ["README.md", "docs/cli/upgrade.md", "docs/id-tokens.md", "docs/use.md"]


def test_a_past_releases_schema_is_left_out(write):
    files = {"schema/app.json": SCHEMA, "schema/app.v1.2.json": SCHEMA + " ", "schema/data.json": "[1]"}
    assert [spec.file for spec in propose(write(files)).run.manifest.sources.values()] == ["schema/app.json"]
    root = write({"schema/app.next.json": SCHEMA, "web/schema/app.next.json": SCHEMA})
    assert {n: s.file for n, s in propose(root).run.manifest.sources.items()} == {
        "app": "schema/app.next.json"
    }
