"""What users stored with each release still opens whole. The samples are never edited."""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).with_name("released").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)


def test_its_dataset_serves_the_prose_checks(stored, refsync):
    assert refsync("check", "--prose-only").returncode == 0
    with (stored / "README.md").open("a") as readme:
        readme.write("\nSet `firing.top`.\n")
    assert "`firing.peak`" in refsync("check", "--prose-only").stdout


def test_its_pages_and_regions_are_rebuilt_in_place(stored, refsync):
    source = stored / "kiln.py"
    source.write_text(source.read_text().replace('{"stoneware"', '{"raku": 900, "stoneware"'))
    (stored / "notes.yaml").write_text("firing.peak: Hottest.\n")
    assert refsync("build").returncode == 0
    assert "-->3<!--" in (stored / "README.md").read_text()
    assert "Hottest." in (stored / "config.md").read_text()


@pytest.mark.needs("git")
def test_its_dataset_shows_no_change_in_the_same_program(stored, refsync, commit):
    commit(stored)
    assert json.loads(refsync("diff", "--format", "json").stdout) == {"changes": []}


@pytest.mark.parametrize("stored", RELEASES[:1], indirect=True, ids=lambda path: path.name)
def test_check_says_when_only_the_version_explains_the_drift(stored, refsync):
    assert "only the refsync version: 0.1 wrote" in refsync("check").stdout
    schema = stored / "kiln.json"
    schema.write_text(schema.read_text().replace("peak", "summit"))
    result = refsync("check")
    assert "drift" in result.stdout and "refsync version" not in result.stdout


@pytest.mark.parametrize("stored", RELEASES[1:], indirect=True, ids=lambda path: path.name)
def test_its_baseline_and_accepted_breaks_still_apply(stored, refsync, commit):
    assert "excuses 1 finding" in refsync("check", "--prose-only").stderr
    commit(stored)
    (stored / "tools.json").write_text(
        '{"tools": [{"name": "cool_kiln", "inputSchema": {"type": "object"}}]}'
    )
    result = refsync("diff")
    assert result.returncode == 0 and "It fires by itself now." in result.stdout
