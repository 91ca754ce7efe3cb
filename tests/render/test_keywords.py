"""What the page says for each part of JSON Schema."""

import json
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}


def keys(**properties):
    return {"type": "object", "properties": properties}


def tagged(kind, **properties):
    return keys(kind={"const": kind}, **properties)


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"type": ["null", "integer"]}, "integer | null"),
        ({"anyOf": [{"type": "null"}, {"type": "array", "items": TEXT}]}, "list of string | null"),
        ({"type": "array", "items": {"anyOf": [TEXT, NUMBER]}}, "list of (string | integer)"),
        ({"type": "object", "additionalProperties": NUMBER}, "map of integer"),
        ({"allOf": [{"type": ["string", "number"]}, NUMBER]}, "integer"),
        ({"enum": ["a", True]}, "string | boolean"),
        ({"type": "array", "items": [NUMBER, TEXT], "additionalItems": False}, "[integer, string]"),
        ({"type": "string", "nullable": True}, "string | null"),
        (
            {"type": "array", "oneOf": [{"items": TEXT}, {"items": NUMBER}]},
            "list of string | list of integer",
        ),
    ],
)
def test_types_are_short(schema, expected, render):
    assert f"**Type:** `{expected}`\n" in render(keys(a=schema)).text


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"minimum": 1, "exclusiveMinimum": True, "maximum": 9}, "Limits: more than 1; at most 9"),
        ({"minItems": 1, "uniqueItems": True}, "at least 1 item; no duplicates"),
        ({"type": "array", "items": {"enum": ["x", "y"]}}, 'Each item: one of "x", "y"'),
        ({"type": "array", "contains": {"const": 1}}, "Rule: some item is 1"),
        ({"additionalProperties": {"description": "A port."}}, "Each value: A port."),
        ({"propertyNames": {"pattern": "^a"}}, "Rule: each key matches ^a"),
        ({"patternProperties": {"^x-": {}}, "additionalProperties": False}, "match: ^x-"),
        ({"dependencies": {"user": ["password"]}}, "Rule: user requires password"),
        ({"dependentSchemas": {"tls": {"required": ["key"]}}}, "When tls is set: requires key"),
        ({"not": {"required": ["x", "y"]}}, "Invalid if: x is set and y is set"),
        ({"oneOf": [{"required": ["x"]}, {"required": ["y"]}]}, "Requires exactly one of: x; y"),
        ({"if": tagged("git"), "then": {"required": ["url"]}}, 'When kind is "git": requires url'),
        ({"if": tagged("git"), "else": {"required": ["path"]}}, 'Unless kind is "git": requires path'),
        ({"enum": ["x", "y"], "enumDescriptions": ["Ex.", "Why."]}, '"x": Ex. "y": Why.'),
        ({"enum": ["x"], "meta:enum": {"x": "Ex."}}, '"x": Ex.'),
        ({"enum": ["on", "off"], "x-spellings": {"off": ["no"]}}, '"off" (or no, in any case)'),
        ({"anyOf": [{"const": 1, "deprecated": True}, {"const": 2}]}, "1: Deprecated. 2"),
        ({"anyOf": [{"enum": ["x"]}, TEXT]}, 'Forms: string: always "x" string'),
        ({"deprecationMessage": "Use b."}, "Deprecated. Use b."),
        (TEXT | {"description": "Is x.", "markdownDescription": "Is `x`. More."}, "Is x. More. Type"),
        ({"description": "Plain.", "markdownDescription": "Other."}, "Plain. Other."),
        ({"title": "The size", "description": "In bytes."}, "The size In bytes."),
        ({"propertyNames": {"enum": ["a"], "description": "A zone."}}, 'each key is "a". A zone.'),
        (
            {"oneOf": [tagged("a"), tagged("b")], "discriminator": {"propertyName": "kind"}},
            "Told apart by: kind",
        ),
        ({"default": "C:\\temp"}, "Default: 'C:\\temp'"),
    ],
)
def test_a_keyword_is_put_in_words(schema, expected, render, show_on_github):
    assert expected in show_on_github(render(keys(a=schema)).text).under("a")


def test_what_is_left_out_is_named(render):
    for_editors = {"$comment": "c", "defaultSnippets": [{"body": "x" * 200}]}
    schema = keys(a={"unit": "seconds"} | for_editors) | {"$defs": {"Spare": TEXT}}
    warnings = " ".join(render(schema).warnings)
    assert all(name in warnings for name in ("unit", "Spare"))
    assert not any(name in warnings for name in for_editors)


def test_alternatives_share_their_dotted_keys(render, show_on_github):
    forms = [
        tagged("git", url=TEXT, depth=NUMBER | {"default": 1}),
        tagged("dir", depth=NUMBER | {"default": 9}),
    ]
    page = show_on_github(render(keys(sources={"type": "array", "items": {"oneOf": forms}})).text)
    assert page.headings[1:] == [
        "sources",
        "sources[]",
        *(f"sources[].{k}" for k in ("kind", "url", "depth")),
    ]
    assert 'Only: when kind is "git"' in page.under("sources[].url")
    assert 'One of: "git", "dir"' in page.under("sources[].kind")
    assert '"git", integer: default 1 When kind is "dir", integer: default 9' in page.under("sources[].depth")


def test_a_shared_shape_appears_once_under_its_current_key(render, show_on_github):
    use = {"anyOf": [{"$ref": "#/$defs/Sort"}, {"type": "null"}]}
    schema = keys(isort=use | {"deprecated": True}, lint=keys(isort=use))
    text = render(schema | {"$defs": {"Sort": keys(order={"description": "Which first."})}}).text
    page = show_on_github(text)
    assert page.headings[1:] == ["lint", "lint.isort", "lint.isort.order", "isort"]
    assert "Has the keys of: lint.isort" in page.under("isort")
    assert text.count("Which first.") == 1
    assert not re.search(r"\$ref|\$defs|anyOf|Sort", text)


def test_a_shared_mix_in_gets_a_section(render, show_on_github):
    def mixed(name):
        return {"allOf": [{"$ref": "#/$defs/Base"}, keys(**{name: TEXT})]}

    page = show_on_github(render(keys(a=mixed("x"), b=mixed("y")) | {"$defs": {"Base": keys(id=TEXT)}}).text)
    assert page.headings[1:] == ["a", "a.x", "b", "b.y", "Shared shapes", "Base", "Base.id"]
    page.check_links()


def test_a_file_of_definitions_shows_them(render, show_on_github):
    page = show_on_github(render({"definitions": {"Point": keys(x=NUMBER), "Name": TEXT}}).text)
    assert page.headings[1:] == ["Shared shapes", "Name", "Point", "Point.x"]


def test_an_anchor_does_not_depend_on_other_keys(render):
    def anchors(**properties):
        return dict(re.findall(r'# `(.*)`<a id="(.*?)">', render(keys(**properties)).text))

    before = anchors(ab=keys(c=TEXT), **{"x y?": TEXT})
    after = anchors(ab=keys(c=TEXT), a=keys(bc=TEXT), abc=TEXT, **{"x y?": TEXT, "x y!": TEXT})
    assert before["ab.c"] == "config.ab.c"
    assert before.items() < after.items()


def test_a_selection_shows_matching_keys_and_what_is_below(render, show_on_github):
    shared = {"$ref": "#/$defs/Tls"}
    schema = keys(a=keys(tls=shared), b=keys(tls=shared, port=NUMBER), c=TEXT) | {
        "$defs": {"Tls": keys(key=TEXT)}
    }
    page = show_on_github(render(schema, only=["b.*"]).text)
    assert page.headings[1:] == ["b.tls", "b.tls.key", "b.port"]


def test_no_example_is_invented(render):
    assert "```" not in render(keys(a=TEXT, b={"enum": [1, 2]}, c={"default": None})).text


def test_examples_take_the_syntax_that_the_schema_names(render):
    schema = keys(lint=keys(width={"default": 88})) | {"description": "Settings in tool.toml."}
    assert "```toml\n[lint]\nwidth = 88\n```" in render(schema).text


scalars = (
    st.booleans() | st.integers() | st.text() | st.sampled_from(["no", "1.0", "null", "a: b", "<<", 0.5])
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)
PARSERS = {"toml": tomllib.loads, "json": json.loads, "yaml": YAML(typ="safe", pure=True).load}


@pytest.mark.parametrize("syntax", PARSERS)
@settings(max_examples=40)
@given(value=values)
def test_an_example_parses_to_the_value_at_its_key(syntax, value, render):
    schema = keys(jobs={"type": "array", "items": keys(**{"on.x": {"examples": [value]}})})
    block = re.search(rf"^(`{{3,}}){syntax}\n(.*?)\n\1$", render(schema, syntax=syntax).text, re.S | re.M)
    assert PARSERS[syntax](block[2]) == {"jobs": [{"on.x": value}]}
