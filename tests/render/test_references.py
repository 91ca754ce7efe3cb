import json

import pytest

from refsync import api
from refsync.kinds import resolve

FOUND = {"type": "integer", "description": "Found it."}


@pytest.mark.parametrize(
    ("reference", "rest"),
    [
        ("#/definitions/a~1b~0c", {"definitions": {"a/b~c": FOUND}}),
        ("#/$defs/a%20b%3Cc%3E", {"$defs": {"a b<c>": FOUND}}),
        ("#/$defs/list/anyOf/1", {"$defs": {"list": {"anyOf": [True, FOUND]}}}),
        ("#here", {"$defs": {"x": FOUND | {"$anchor": "here"}}}),
        ("#here", {"definitions": {"x": FOUND | {"id": "#here"}}}),
        ("#here", {"$id": "urn:example:root", "$defs": {"default": FOUND | {"$anchor": "here"}}}),
        ("inner.json", {"$id": "https://e.test/a/root.json", "$defs": {"x": FOUND | {"$id": "inner.json"}}}),
        ("https://e.test/root.json#/$defs/x", {"$id": "https://e.test/root.json", "$defs": {"x": FOUND}}),
        (
            "https://e.test/b/one",
            {"$defs": {"x": {"$id": "https://e.test/b/one", "$ref": "#/$defs/y", "$defs": {"y": FOUND}}}},
        ),
        ("#/components/schemas/x", {"components": {"schemas": {"x": FOUND}}}),
        ("b.json", {"$id": "app://s/a.json", "$defs": {"x": FOUND | {"$id": "app://s/b.json"}}}),
    ],
)
def test_a_reference_is_followed(reference, rest, render, show_on_github):
    page = show_on_github(render({"properties": {"a": {"$ref": reference}}} | rest).text)
    assert page.under("a") == "Found it. Type: integer"


@pytest.mark.parametrize("identifier", [{}, {"$id": "https://e.test/schemas/root.json"}])
def test_relative_files_are_read_in_either_syntax(identifier, write, show_on_github):
    folder = write(
        {
            "root.json": json.dumps(identifier | {"properties": {"a": {"$ref": "my%20parts/one.yaml"}}}),
            "my parts/one.yaml": "properties:\n  b: {$ref: '../two.json#/$defs/x'}\n"
            "  up: {$ref: ../root.json}\n",
            "two.json": json.dumps({"$defs": {"x": FOUND}}),
        }
    )
    rendered = api.render("config", str(folder / "root.json"))
    page = show_on_github(rendered.text)
    assert page.under("a.b").startswith("Found it. Type: integer")
    assert "Has the keys of: the top level" in page.under("a.up")
    assert rendered.warnings == []
    page.check_links()


def test_a_remote_reference_is_a_link_and_a_warning(render):
    rendered = render({"properties": {"a": {"$ref": "https://e.test/other.json#/x"}}})
    assert "(https://e.test/other.json#/x)" in rendered.text
    assert ["https://e.test/other.json#/x" in warning for warning in rendered.warnings] == [True]


@pytest.mark.parametrize("keyword", ["allOf", "anyOf", "oneOf", "prefixItems"])
def test_references_that_only_go_round_end(keyword, render, show_on_github):
    shapes = {name: {keyword: [{"$ref": "#/$defs/x"}, {"$ref": "#/$defs/y"}]} for name in "xy"}
    page = show_on_github(render({"properties": {"a": {"$ref": "#/$defs/x"}}, "$defs": shapes}).text)
    assert "a" in page.headings
    page.check_links()


@pytest.mark.parametrize("length", [1, 2, 3, 12])
@pytest.mark.parametrize("keyword", ["items", "additionalProperties"])
def test_a_ring_of_lists_or_maps_ends(keyword, length, render, show_on_github):
    shapes = {f"s{n}": {keyword: {"$ref": f"#/$defs/s{(n + 1) % length}"}} for n in range(length)}
    page = show_on_github(render({"properties": {"a": {"$ref": "#/$defs/s0"}}, "$defs": shapes}).text)
    assert "defined by" in page.text
    page.check_links()


def stored(folder, name="root.json"):
    rendered = api.render("config", str(folder / name), format="json")
    assert rendered.warnings == []
    return resolve(json.loads(rendered.text)).source("config")


def test_published_addresses_lead_to_the_files_beside_it(write):
    far = {"up": {"$ref": "../two.json"}, "whole": {"$ref": "https://e.test/s/two.json"}}
    files = {
        "root.json": {"$id": "https://e.test/s/root.json", "properties": {"a": {"$ref": "/s/sub/one.json"}}},
        "sub/one.json": {"$id": "https://e.test/s/sub/one.json", "properties": far},
        "two.json": FOUND,
    }
    source = stored(write({name: json.dumps(schema) for name, schema in files.items()}))
    assert [source.find(name).description for name in ("a.up", "a.whole")] == ["Found it."] * 2


def test_the_keywords_of_a_recent_draft_and_of_kubernetes(write):
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": {
            "moved": {"id": "sub/thing", "$ref": "two.json"},
            "both": {"$ref": "#/$defs/x", "$dynamicRef": "#/$defs/y"},
            "port": {"x-kubernetes-int-or-string": True},
        },
        "$defs": {name: {"properties": {name: FOUND}} for name in "xy"},
    }
    source = stored(write({"root.json": json.dumps(schema), "two.json": json.dumps(FOUND)}))
    types = [source.find(name).type for name in ("moved", "both.x", "both.y", "port")]
    assert types == ["integer", "integer", "integer", "string | integer"]


def test_a_discriminator_gives_its_values_to_the_alternatives(write):
    mapping = {"kitty": "#/$defs/Cat", "puss": "Cat", "hound": "#/$defs/Dog"}
    schema = {
        "oneOf": [{"$ref": "#/$defs/Cat"}, {"$ref": "#/$defs/Dog"}],
        "discriminator": {"propertyName": "kind", "mapping": mapping},
        "$defs": {"Cat": {"properties": {"kind": {}}}, "Dog": {"properties": {"kind": {"const": "dog"}}}},
    }
    source = stored(write({"root.json": json.dumps(schema)}))
    assert [each.value for each in source.find("kind").values] == ["kitty", "puss", "dog"]
