import json

import pytest

from refsync.diff import Accepted, entries_to_accept, report, review
from refsync.errors import RefsyncError
from refsync.kinds import resolve
from refsync.manifest import load_manifest
from refsync.model.dataset import assemble

MANIFEST = "version: 1\nsources: {s: {kind: config, file: s.json}}\n"
FILE = "{accepted: breaks.yaml}"


def model(**keys):
    return resolve(assemble({"s": {"kind": "config", "entries": [], "schema": {"properties": keys}}}))


@pytest.fixture
def reviewed(write):
    def run(old, new, entries="# None yet.\n", policy=FILE):
        root = write({"reference.yaml": f"{MANIFEST}diff: {policy}\n", "breaks.yaml": entries})
        return review(load_manifest(root / "reference.yaml"), old, new)

    return run


def pasted(changes):
    return entries_to_accept(changes).partition("\n\n")[2].replace("reason:", "reason: We mean *it*.")


def only_if(key):
    return {"if": {"required": ["x"]}, "then": {"required": [key]}}


@pytest.mark.parametrize(
    ("old", "new", "later"),
    [
        ({"minimum": 1}, {"minimum": 2}, {"minimum": 3}),
        ({}, only_if("y"), only_if("z")),
        ({}, {"not": {"const": 1}}, {"not": {"const": 2}}),
        ({}, {"pattern": "a" * 90}, {"pattern": "a" * 91}),
        ({"enum": list(range(30))}, {"enum": [0, 8]}, {"enum": [0, 9]}),
    ],
)
def test_a_pasted_entry_accepts_that_break_and_no_later_one(reviewed, old, new, later):
    entries = pasted(reviewed(model(a=old), model(a=new)))
    assert [type(each) for each in reviewed(model(a=old), model(a=new), entries)] == [Accepted]
    for changed in (model(a=later), model()):
        assert any(each.breaking for each in reviewed(model(a=old), changed, entries))


@pytest.mark.parametrize("key", ["no", "1.0", "12", "a: b #c", "null", "é\n'"])
def test_any_name_can_be_pasted(reviewed, key):
    old = model(**{key: {}})
    assert entries_to_accept(reviewed(old, model(), pasted(reviewed(old, model())))) == ""


def test_each_report_shows_it(reviewed):
    changes = reviewed(model(a={}), model(), pasted(reviewed(model(a={}), model())))
    assert [tuple(each) for each in changes] == [("s", "a", "removed", False, "")]
    assert report(changes, "text").splitlines()[::2] == [
        "accepted  removed       s: a: We mean *it*.",
        "1 change, none breaking, 1 accepted.",
    ]
    assert "- **Breaking, accepted:** `a` (s). We mean \\*it\\*." in report(changes, "markdown")
    assert json.loads(report(changes, "json"))["changes"][0]["accepted"] == "We mean *it*."


def test_a_file_that_is_missing_or_gives_no_reason(reviewed):
    with pytest.raises(RefsyncError, match=r"breaks.yaml:1: .* needs the key `reason`"):
        reviewed(model(), model(), "- source: s\n  name: a\n  change: removed\n  reason:\n")
    with pytest.raises(RefsyncError, match=r"other\.yaml"):
        reviewed(model(), model(), policy="{accepted: other.yaml}")


def test_what_was_deprecated_may_go_if_the_manifest_says_so(reviewed):
    section = {"deprecated": True, "properties": {"x": {}}}
    old = model(a={"deprecated": True}, b={}, c=section, d={"deprecated": True})
    new = model(c=section | {"properties": {}}, d={"deprecated": True, "type": "string"})
    for policy, failing in {
        "{}": ["a", "b", "c.x", "d"],
        "{allow_deprecated_removal: true}": ["b", "d"],
    }.items():
        assert [each.name for each in reviewed(old, new, policy=policy) if each.breaking] == failing
