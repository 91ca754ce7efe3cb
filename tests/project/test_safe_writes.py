"""What the upkeep page promises about a build and your files."""

import json
import os
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refsync import api
from refsync.errors import RefsyncError
from refsync.manifest import load_manifest
from refsync.pages.refill import fill
from refsync.plan import disk
from refsync.plan.outputs import Output

OPEN, END = "<!-- refsync: value=1 -->", "<!-- /refsync -->"
README = f"# A\n\n{OPEN}\n{END}\n"
DATASETS = ["reference/reference.json", "web.json"]


def refused(project, message):
    before = project.files()
    with pytest.raises(RefsyncError, match=message):
        api.build(project.root)
    assert project.files() == before


MISHAPS = [
    "```",
    "~~~",
    "````md",
    "`",
    "``",
    "<!--",
    "-->",
    "<pre>",
    "<div>",
    "</div>",
    "<Tab>",
    "</Tab>",
    "",
]
MISHAPS += ["!!! note", ":::{note}", ":::", "    x", "- x", "> x", "{", "---", "{/*", f"```\n{END}\n```"]
mishaps = st.lists(st.sampled_from(MISHAPS), max_size=3).map("\n".join)
edits = st.lists(st.tuples(st.integers(0, 60), st.sampled_from([*MISHAPS, "indent", "quote"])), max_size=3)


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(edits, mishaps | st.sampled_from([END, OPEN, f"{END}\n{OPEN}"])), min_size=1, max_size=3
    ),
    st.sampled_from(["a.md", "a.mdx"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_no_edit_to_a_page_or_a_template_loses_hand_written_text(rounds, path, newline):
    lines = ["MINE0", OPEN, END, "MINE1", OPEN, END, "", "MINE2", "", OPEN, END, "MINE3"]
    for changes, template in rounds:
        for number, change in changes:
            number %= len(lines)
            margin = {"indent": "    ", "quote": "> "}.get(change)
            lines[number : number + 1] = [margin + lines[number]] if margin else [change, lines[number]]
        text = "\n".join(lines).replace("\n", newline)
        try:
            new = fill(text, path, lambda _, template=template: template) or text
        except RefsyncError as error:
            assert str(error).startswith(f"{path}:")
            continue
        assert all(new.count(f"MINE{n}") == 1 for n in range(4))
        assert (fill(new, path, lambda _, template=template: template) or new) == new
        lines = new.split(newline)


def test_a_template_that_leaves_a_fence_open_is_refused_at_its_region(project):
    readme = f"{README}\n<!-- refsync: template=a.j2 -->\n{END}\n\nMine\n\n{README}"
    refused(
        project.set_up("regions: [README.md]", README_md=readme, a_j2="```\n"), "README.md:6: .*code fence"
    )


@pytest.mark.parametrize(
    "inside", [f"```\n{END}\nMine\n{OPEN}\n```", "x\n<!-- /refsync ->\nMine\n<!-- refsync config -->"]
)
def test_a_region_that_holds_a_marker_is_not_replaced(inside, project):
    project.set_up("regions: [README.md]", README_md=f"{OPEN}\n{inside}\n{END}\n")
    refused(project, "README.md:3: .*would delete this marker")


def test_a_template_may_show_markers_in_code():
    once = fill(README, "a.md", lambda _: f"Old\n\n```\n{OPEN}\n{END}\n```")
    assert fill(once, "a.md", lambda _: f"New\n\n```\n{OPEN}\n{END}\n```") == once.replace("Old", "New")


@pytest.mark.parametrize("moment", ["_locked", "_stage"])
def test_a_file_that_is_saved_during_a_build_is_left_as_saved(moment, project, monkeypatch):
    step = getattr(disk, moment)

    def save_first(*arguments):
        if moment != "_stage" or arguments[1].name == "README.md":
            project.write({"README.md": README + "Mine\n"})
        return step(*arguments)

    monkeypatch.setattr(disk, moment, save_first)
    with pytest.raises(RefsyncError, match=r"README\.md: this file changed"):
        api.build(project.set_up("regions: [README.md]", README_md=README).root)
    assert project.read("README.md") == README + "Mine\n"


def test_an_edit_is_written_only_over_what_was_read(project):
    manifest = load_manifest(project.set_up(a_md="a\r\n").root / "reference.yaml")
    for was in (None, "a\n"):
        with pytest.raises(RefsyncError, match="changed"):
            disk.write(manifest, [Output("a.md", "b\r\n", "edited", was)])
    assert disk.write(manifest, [Output("a.md", "b\r\n", "edited", "a\r\n")]) == ["a.md"]
    assert project.read("a.md") == "b\r\n"


@pytest.mark.parametrize(
    "mine",
    [
        '{\n  // notes\n  "a": 1\n}\n',
        "{}",
        '{"format": "uri"}',
        json.dumps({"format": 1, "sources": {"app": {"files": ["a.c"]}}}, indent=2),
        json.dumps({"format": 1, "rows": [{"name": "a"}]}, indent=2),
    ],
)
def test_json_that_refsync_did_not_write_is_kept(mine, project):
    refused(project.set_up("datasets: {root: mine.json}", mine_json=mine), "did not write this file")


def test_datasets_without_a_release_in_them_are_replaced(project):
    api.build(project.set_up("datasets: {web: web.json}").root)
    stored = json.loads(project.read(DATASETS[0]))
    project.write({DATASETS[0]: json.dumps({key: stored[key] for key in ("format", "sources")}, indent=2)})
    assert api.build(project.root).written == DATASETS[:1]


@pytest.mark.parametrize("path", [*DATASETS, "a.md"])
@pytest.mark.parametrize("line", [0, 2, 3])
def test_a_build_resolves_a_merge_conflict(path, line, project):
    api.build(project.set_up("datasets: {web: web.json}\npages: [{output: a.md, source: config}]").root)
    lines = (original := project.read(path)).split("\n")
    lines[line] = f"<<<<<<< HEAD\n{lines[line]}\n=======\n{lines[line]} x\n>>>>>>> other"
    project.write({path: "\n".join(lines)})
    api.build(project.root)
    assert project.read(path) == original


@pytest.mark.parametrize("origin", ["template", "mirror"])
def test_an_input_is_kept_even_if_it_has_the_notice(origin, project):
    api.build(project.set_up("pages: [{output: a.md, source: config}]").root)
    refused(project.set_up(f"pages: [{{output: a.md, {origin}: a.md}}]"), "it is an input")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("pages: [{output: docs/a.md, source: config}, {output: link/a.md, source: facts}]", "the same file"),
        ("pages: [{output: x/a.md, source: config}, {output: x, source: config}]", "inside x"),
        ("pages: [{output: docs, source: config}]", "not a file"),
        (
            "datasets: {web: docs/d.json}\n"
            "pages: [{output: docs/explorer.js, source: config}, {output: e.md, explorer: d.json}]",
            "outputs",
        ),
    ],
)
def test_outputs_that_collide_are_refused(manifest, message, project):
    (project.root / "docs").mkdir()
    (project.root / "link").symlink_to("docs")
    refused(project.set_up(manifest), message)


def test_a_page_with_two_names_is_filled(project):
    (project.root / "index.md").symlink_to("README.md")
    api.build(project.set_up("regions: ['*.md']", README_md=README).root)
    assert "\n1\n" in project.read("index.md")


def test_a_link_does_not_lead_a_default_output_outside(project, tmp_path_factory):
    (project.root / "reference").symlink_to(outside := tmp_path_factory.mktemp("outside"))
    refused(project.set_up(), "outside the project")
    assert not list(outside.iterdir())


def test_nothing_is_written_if_a_template_fails(project):
    refused(project.set_up("pages: [{output: a.md, template: a.j2}]", a_j2="{{ nothing }}"), "a.j2")


def test_nothing_is_written_if_the_disk_fills(project, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    refused(project.set_up("regions: [README.md]", README_md=README), "No space left")


def test_a_file_keeps_its_mode_owner_and_group(project):
    readme = project.set_up("regions: [README.md]", README_md=README).root / "README.md"
    owner = (12345, 12345) if os.getuid() == 0 else (os.getuid(), max([os.getgid(), *os.getgroups()]))
    os.chown(readme, *owner)
    readme.chmod(0o750)
    assert "README.md" in api.build(project.root).written
    assert (readme.stat().st_uid, readme.stat().st_gid, readme.stat().st_mode & 0o777) == (*owner, 0o750)


def test_only_the_temporary_files_of_a_killed_build_are_cleared(project):
    api.build(project.set_up().root)
    project.write({"reference/.reference.json.41.tmp": "{", "reference/.mine.json.41.tmp": "{"})
    api.build(project.root)
    assert sorted(os.listdir(project.root / "reference")) == [".mine.json.41.tmp", "reference.json"]


def test_a_second_build_waits_for_the_first(project, monkeypatch):
    manifest = load_manifest(project.set_up().root / "reference.yaml")
    outputs, replace = [Output("a.md", "a", "edited")], Path.replace
    second = threading.Thread(target=disk.write, args=(manifest, outputs))

    def start_second(*paths):
        monkeypatch.undo()
        second.start()
        second.join(0.2)
        assert second.is_alive()
        replace(*paths)

    monkeypatch.setattr(Path, "replace", start_second)
    assert disk.write(manifest, outputs) == ["a.md"]
    second.join()


def test_notices_and_findings_name_the_repair_command(project):
    project.set_up("repair: make docs\npages: [{output: a.md, source: config}]")
    assert all("`make docs`" in finding.remedy for finding in api.check(project.root).findings)
    api.build(project.root)
    assert "`make docs`" in project.read("a.md")


@pytest.mark.parametrize("key", ["exclude", "historical"])
def test_a_copy_that_prose_leaves_out_is_not_left_over(key, project):
    api.build(project.set_up("pages: [{output: old/a.md, source: config}]").root)
    assert [finding.path for finding in api.check(project.set_up().root).findings] == ["old/a.md"]
    assert api.check(project.set_up(f"prose: {{{key}: [old]}}").root).findings == []


def test_json_cannot_be_a_page(project):
    refused(project.set_up("pages: [{output: a.json, template: a.j2}]", a_j2="{}"), "JSON has no comments")
