import json

import pyromark
import pytest

from refsync.diff import Change, compare, report
from refsync.kinds import KINDS, resolve
from refsync.model.dataset import assemble


def fields(*names):
    return {"type": "object", "properties": {name: {"type": "string"} for name in names}}


def source(kind, *entries, **keys):
    return {"kind": kind, "entries": [{"name": e} if isinstance(e, str) else e for e in entries], **keys}


def command(*options, **keys):
    return source("cli", {"name": "acme run", "options": list(options), **keys})


def flag(*flags, **keys):
    return {"flags": list(flags), **keys}


def between(old, new):
    return [
        " ".join([c.name, c.change, "!" * c.breaking]).strip()
        for c in compare(resolve(assemble(old)), resolve(assemble(new)))
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (source("env", "A"), source("env", "B"), ["A removed !", "B added"]),
        (source("env"), source("env", {"name": "A", "required": True}), ["A added !"]),
        (source("env", "A"), source("env", {"name": "A", "required": True}), ["A changed !"]),
        (source("env", "A"), source("env", {"name": "A", "read_in": ["a.py"]}), []),
        (source("env", "A"), source("env", {"name": "A", "deprecated": "Use B."}), ["A deprecated"]),
        (source("env", "A", notes={"A": {"status": "internal"}}), source("env"), ["A removed"]),
        (source("env", "A"), source("env", "B", notes={"B": {"formerly": ["A"]}}), ["A renamed !"]),
        (source("env", "A"), source("env", "A", "B", notes={"B": {"formerly": ["A"]}}), ["B added"]),
        (source("events", "a"), source("events", "b"), ["a removed !", "b added"]),
        (source("events", tag="type"), source("events", tag="event"), ["s changed !"]),
        (
            source("config", schema=fields("a", "c")),
            source(
                "config", schema=fields("b", "c"), notes={"b": {"formerly": ["a"]}, "c": {"deprecated": True}}
            ),
            ["a renamed !", "c deprecated"],
        ),
        (
            source("mcp", {"name": "t", "input": fields("a"), "output": fields("b")}),
            source("mcp", {"name": "t", "input": fields(), "output": fields("c") | {"required": ["c"]}}),
            ["t().b removed !", "t().c added", "t.a removed !"],
        ),
        (source("mcp", {"name": "t", "output": fields()}), source("mcp", "t"), ["t() removed !"]),
        (
            source("mcp", "t"),
            source("mcp", {"name": "t", "annotations": {"readOnlyHint": True}}),
            ["t changed"],
        ),
        (
            source("mcp", prompts=[{"name": "p"}], resources=[{"name": "r", "uri": "a://b"}]),
            source("mcp"),
            ["a://b removed !", "prompt p removed !"],
        ),
        (command(flag("-a", "--all")), command(), ["acme run --all removed !"]),
        (
            command(flag("-a", "--all")),
            command(flag("--all", "-A")),
            ["acme run -A added", "acme run -a removed !"],
        ),
        (command(flag("-a"), flag("-b")), command(flag("-b"), flag("-a")), []),
        (command(), command(flag("--to", required=True)), ["acme run --to added !"]),
        (command(flag("-a")), command(flag("-a", value="N")), ["acme run -a changed !"]),
        (command(flag("-a", value="N")), command(flag("-a", value="COUNT")), []),
        (
            command(flag("-a", choices=["x", "y"])),
            command(flag("-a", choices=["x"])),
            ["acme run -a changed !"],
        ),
        (command(flag("-a", choices=["x"])), command(flag("-a")), ["acme run -a changed"]),
        (command(flag("-a", type="string")), command(flag("-a", type="integer")), ["acme run -a changed !"]),
        (command(flag("-a", type="path")), command(flag("-a", type="url")), ["acme run -a unclassified"]),
        (command(flag("-a", multiple=True)), command(flag("-a")), ["acme run -a changed !"]),
        (command(flag("-a", env=["A"])), command(flag("-a")), ["acme run -a changed !"]),
        (command(arguments=[{"name": "A"}]), command(arguments=[{"name": "B"}]), []),
        (command(arguments=[{"name": "A"}]), command(), ["acme run A removed !"]),
        (command(aliases=["r"]), command(), ["acme run changed !"]),
        (command(passthrough=True), command(), ["acme run changed !"]),
        (
            command(),
            source("cli", {"name": "acme go", "aliases": ["run"]}),
            ["acme go added", "acme run renamed"],
        ),
        (
            source("data", value={"a": {"x": 1, "y": 2}, "b": 1}),
            source("data", value={"c": 1, "a": {"y": 2, "x": 3}}),
            ["a.x unclassified", "b removed", "c added"],
        ),
    ],
)
def test_each_kind(old, new, expected):
    assert between({"s": old}, {"s": new}) == expected
    assert between({"s": new}, {"s": new}) == []


def test_sources_come_go_and_change_their_names():
    tools = source("mcp", "t")
    assert between({"a": tools}, {"b": tools}) == []
    assert between({"a": tools}, {"a": source("env", {"name": "A", "required": True})}) == [
        "A added",
        "t removed !",
    ]


def test_a_new_kind_is_compared_by_its_flow(monkeypatch):
    for flow, expected in {"in": "a removed !", "out": "a removed !", "neither": "a removed"}.items():
        monkeypatch.setitem(KINDS, "metrics", KINDS["events"]._replace(flow=flow))
        assert between({"s": source("metrics", "a")}, {"s": source("metrics")}) == [expected]


def test_an_internal_key_with_a_dot_may_go():
    def editor(*keys, **more):
        return {"s": source("config", schema={"properties": {"editor": fields(*keys)}}, **more)}

    old = editor("font.size", "font", notes={'editor."font.size"': {"status": "internal"}})
    assert between(old, editor()) == ['editor."font.size" removed', "editor.font removed !"]


def tree(top=(), **below):
    commands = ({"name": f"app {name}", "options": options} for name, options in below.items())
    return {"s": source("cli", {"name": "app", "options": list(top)}, *commands)}


def test_an_option_moves_between_a_command_and_its_ancestor():
    own, passed = flag("--x"), flag("--x", inherited=True)
    assert between(tree(a=[own], b=[]), tree([passed], a=[], b=[])) == ["app --x added"]
    assert between(tree(a=[own]), tree([own], a=[])) == ["app --x added", "app a --x removed !"]
    assert between(tree([passed], a=[]), tree(a=[own])) == ["app --x changed"]
    assert between(tree([passed], a=[], b=[]), tree(a=[own], b=[])) == ["app --x removed !"]
    assert between(tree([passed], a=[]), tree([own], a=[])) == ["app --x changed !"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (source("env", "A"), source("env", {"name": "A", "schema": {"type": "integer", "default": 1}})),
        (command(flag("-a", choices=["1", "2"])), command(flag("-a", choices=["low", "high"]))),
        (source("env", "A"), source("env", sets=["A"])),
        (command(description="[bold]Run[/bold] it."), command(description="Run it.")),
        (
            command(flag("-a"), flag("-b")),
            command(flag("-a", group="G"), flag("-b"), exclusive=[{"names": ["-a", "-b"]}], usage="run"),
        ),
        (
            source("config", schema=fields("a") | {"description": "All.\n\n:ivar a: One."}),
            source("config", schema={"description": "All.", **fields("a")}),
        ),
    ],
)
def test_what_the_first_release_read_less_well_is_no_change(old, new):
    assert compare(resolve({"format": 1, "sources": {"s": old}}), resolve(assemble({"s": new}))) == []
    assert between({"s": old}, {"s": new})


CHANGES = [
    Change("config", "a", "changed", False, "default was `1`, is now `2`"),
    Change("config", "b", "renamed", True, "now `c`"),
    Change("env", "A", "removed", True),
    Change("env", "B", "added", False),
]


def test_text():
    assert report(CHANGES[1:], "text").split("\n") == [
        "BREAKING  renamed       config: b (now `c`)",
        "BREAKING  removed       env: A",
        "          added         env: B",
        "",
        "3 changes, 2 breaking.",
        "",
    ]


def test_markdown_has_the_sections_of_a_changelog():
    assert report(CHANGES, "markdown").split("\n\n") == [
        "### Added",
        "- `B` (env)",
        "### Changed",
        "- **Breaking:** `b` (config): renamed, now `c`\n- `a` (config): default was `1`, is now `2`",
        "### Removed",
        "- **Breaking:** `A` (env)\n",
    ]


def test_the_subjects_words_stay_text():
    change = Change("s", "a`\n# <b>", "deprecated", False, "<img src=x> *so* `a`\x1b[2J [b](c) `")
    html = pyromark.html(report([change], "markdown"))
    assert not any(tag in html for tag in ("<b>", "<img", "<em>", "<a ", "<h1"))
    assert len(report([change], "text").splitlines()) == 3
    assert "\x1b" not in report([change], "text")


def test_json_and_no_changes():
    assert json.loads(report(CHANGES[2:3], "json")) == {
        "changes": [{"source": "env", "name": "A", "change": "removed", "breaking": True, "detail": ""}]
    }
    assert json.loads(report([], "json")) == {"changes": []}
    assert report([], "text") == report([], "markdown") == "No changes.\n"


def test_the_loss_of_numbers_that_users_typed_breaks_even_against_a_dataset_of_the_first_release():
    old = assemble({"s": command(flag("-a", choices=["1", "2"], type="integer"))})
    new = assemble({"s": command(flag("-a", choices=["low", "high"]))})
    del old["refsync"]
    assert any(each.breaking for each in compare(resolve(old), resolve(new)))
