"""Real processes that print help."""

import pytest

from refsync.errors import RefsyncError
from refsync.readers.help import crawl

pytestmark = pytest.mark.needs("sh")

KILN = r"""
    echo "$* <$(cat)" >> calls
    shared='Options:\n  -q, --quiet  Hush\n  -h, --help   Help\n'
    case "$*" in
    --help | "loop --help" | "help --help")
        printf "Usage: kiln [command]\n\n$shared  --home <dir>  Where (default: \"$HOME/k\")\n\nCommands:\n"
        printf '  %s  Listed\n' shelf fire burn loop broken help ;;
    "shelf --help") printf "Usage: kiln shelf [command]\n\n$shared\nCommands:\n  add  Add\n" ;;
    "shelf add --help") printf "Usage: kiln shelf add\n\n$shared  --top  High\n" >&2; exit 2 ;;
    "fire --help" | "burn --help") echo 'A newer kiln is out' >&2; printf "Usage: kiln fire\n\n$shared" ;;
    *) exit 3 ;;
    esac
"""


def read(project, script, **keys):
    reading = project.write({"run.sh": script}).read("cli", command=["sh", "run.sh"], **keys)
    return reading, {entry["name"]: entry for entry in reading.source["entries"]}


def test_each_listed_command_is_asked_once_and_only_for_help(project):
    reading, entries = read(project, KILN)
    asked = ["", "broken ", "burn ", "fire ", "help ", "loop ", "shelf ", "shelf add "]
    assert sorted((project.root / "calls").read_text().splitlines()) == [f"{each}--help <" for each in asked]
    assert reading.source["from_help"]
    assert reading.source["order"] == [
        f"kiln {each}".strip() for each in ("", "shelf", "shelf add", "fire", "loop", "broken")
    ]
    assert (entries["kiln fire"]["aliases"], entries["kiln"]["hidden"]) == (["burn"], ["help"])
    assert entries["kiln loop"] == {"name": "kiln loop", "description": "Listed"}
    assert reading.warnings == [
        "`kiln loop --help` was not read: it prints the help of `kiln` again",
        "`kiln broken --help` was not read: `sh` exited with status 3",
    ]


def test_an_inherited_flag_is_stored_once(project):
    _, entries = read(project, KILN, program="oven")
    quiet, _, home = entries["oven"]["options"]
    assert (quiet["inherited"], "inherited" in home, home["default"]) == (True, False, "~/k")
    assert "options" not in entries["oven shelf"]
    assert entries["oven shelf add"]["options"] == [{"flags": ["--top"], "description": "High"}]


def test_text_that_is_not_help_is_a_warning(project):
    reading, entries = read(project, "echo 'Try --harder next time'")
    assert entries == {"run": {"name": "run"}}
    assert reading.warnings == ["`run --help` was not read: its text was not understood"]


@pytest.mark.parametrize(
    ("script", "message"),
    [("true", "printed nothing"), ("echo no >&2; exit 1", "status 1\n.*\n  no"), ("seq 200000", "limit")],
)
def test_a_program_without_help_is_an_error(project, script, message):
    with pytest.raises(RefsyncError, match=message):
        read(project, script)


@pytest.mark.parametrize(("limit", "value", "count"), [("MAX_DEPTH", 2, 7), ("MAX_COMMANDS", 3, 4)])
def test_an_endless_tree_ends_at_a_limit(project, monkeypatch, limit, value, count):
    monkeypatch.setattr(crawl, limit, value)
    reading, entries = read(project, r'printf "Usage: deep $*\n\nCommands:\n  a  A\n  b  B\n"')
    assert len(entries) == count and "complete" not in entries["deep a a"]
    assert len(reading.warnings) == 1 and "past the limit" in reading.warnings[0]


def test_a_command_that_hangs_is_stopped(project, is_gone):
    script = r"""
        [ "$1" = serve ] && echo $$ > pid && exec sleep 60
        printf 'Usage: kiln [command]\n\nCommands:\n  %s  Listed\n' serve
    """
    reading, entries = read(project, script, timeout=4)
    assert "kiln serve" in entries and "timed out" in reading.warnings[0]
    assert is_gone(int((project.root / "pid").read_text()))


def test_the_timeout_is_for_all_commands_together(project):
    script = r"""
        [ "$1" = --help ] || exec sleep 60
        printf 'Usage: kiln [command]\n\nCommands:\n'; printf '  c%s  Listed\n' $(seq 40)
    """
    with pytest.raises(RefsyncError, match="timed out after 1 s"):
        read(project, script, timeout=1)


def test_render_takes_a_program(refsync, write):
    write({"run.sh": KILN})
    result = refsync("render", "cli", "--", "sh", "run.sh")
    assert "kiln shelf add" in result.stdout and "--top" in result.stdout
    assert "`kiln broken --help` was not read" in result.stderr
