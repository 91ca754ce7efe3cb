import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from refsync.diff import compare
from refsync.diff.graph import MAX_NAMES
from refsync.kinds import resolve
from refsync.model.dataset import assemble
from refsync.schema.bundle import Bundler

TEXT, WHOLE, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))


def table(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def dataset(schema, kind):
    bundler = Bundler()
    stored = bundler.add(json.loads(json.dumps(schema)), "schema.json")
    body = (
        {"schema": stored, "entries": []}
        if kind == "config"
        else {"entries": [{"name": "e", "schema": stored}]}
    )
    return resolve(assemble({"s": {"kind": kind, "shapes": bundler.shapes, **body}}))


def changes(old, new, kind="config"):
    return compare(dataset(old, kind), dataset(new, kind))


def tagged(name, **properties):
    return table(kind={"const": name}, **properties)


# Before, after, the name, the change, and whether it breaks an input and an output.
CASES = [
    (table(b=TEXT), table(), "a.b", "removed", True, True),
    (table(), table(b=TEXT), "a.b", "added", False, False),
    (table(), table("b", b=TEXT), "a.b", "added", True, False),
    (table(), table(b=table("c", c=TEXT)), "a.b", "added", False, False),
    (table(b=TEXT), table("b", b=TEXT), "a.b", "changed", True, False),
    (table("b", b=TEXT), table(b=TEXT), "a.b", "changed", False, True),
    (table(), table() | {"additionalProperties": False}, "a", "changed", True, False),
    (TEXT, WHOLE, "a", "changed", True, True),
    (NUMBER, WHOLE, "a", "changed", True, False),
    (WHOLE, NUMBER, "a", "changed", False, True),
    (TEXT, {"anyOf": [TEXT, NULL]}, "a", "changed", False, True),
    (table(b=TEXT), {"anyOf": [table(b=TEXT), NULL]}, "a", "changed", False, True),
    ({}, TEXT, "a", "changed", True, False),
    (TEXT, False, "a", "changed", True, False),
    ({"enum": ["x", "y"]}, {"enum": ["x"]}, "a", "changed", True, False),
    ({"enum": ["x"]}, {"enum": ["x", "y"]}, "a", "changed", False, True),
    (TEXT, {"enum": ["x"]}, "a", "changed", True, False),
    ({"enum": ["x"]}, TEXT, "a", "changed", False, True),
    ({"enum": ["x"], "x-spellings": {"x": ["ex"]}}, {"enum": ["x"]}, "a", "changed", True, False),
    (WHOLE, WHOLE | {"minimum": 0}, "a", "changed", True, False),
    (NUMBER | {"exclusiveMaximum": 5}, NUMBER | {"maximum": 5}, "a", "changed", False, True),
    (WHOLE | {"multipleOf": 2}, WHOLE | {"multipleOf": 4}, "a", "changed", True, False),
    (TEXT | {"maxLength": 9}, TEXT | {"maxLength": 8}, "a", "changed", True, False),
    (TEXT, TEXT | {"pattern": "^a"}, "a", "changed", True, False),
    (TEXT | {"pattern": "^a"}, TEXT | {"pattern": "^b"}, "a", "unclassified", False, False),
    (TEXT, TEXT | {"format": "uri"}, "a", "unclassified", False, False),
    (TEXT | {"not": {"const": "x"}}, TEXT | {"not": {"const": "y"}}, "a", "unclassified", False, False),
    (table(), table() | {"if": table("x"), "then": table("y")}, "a", "unclassified", False, False),
    ({"$ref": "https://example.com/a"}, {"$ref": "https://example.com/b"}, "a", "unclassified", False, False),
    (TEXT | {"default": "x"}, TEXT | {"default": "y"}, "a", "changed", False, False),
    (TEXT | {"description": "x"}, TEXT | {"description": "y"}, "a", "changed", False, False),
    (TEXT, TEXT | {"deprecated": True}, "a", "deprecated", False, False),
    ({"items": table(b=TEXT)}, {"items": table()}, "a[].b", "removed", True, True),
    ({"prefixItems": [TEXT, NUMBER]}, {"prefixItems": [TEXT, WHOLE]}, "a[1]", "changed", True, False),
    (
        {"additionalProperties": table(b=TEXT)},
        {"additionalProperties": table()},
        "a.<name>.b",
        "removed",
        True,
        True,
    ),
    ({"oneOf": [tagged("x"), tagged("y")]}, {"oneOf": [tagged("y")]}, "a", "changed", True, False),
    (tagged("x"), {"oneOf": [tagged("y"), tagged("x")]}, "a", "changed", False, True),
    (
        {"oneOf": [tagged("x", b=TEXT), tagged("y", b=TEXT)]},
        {"oneOf": [tagged("y"), tagged("x", b=TEXT)]},
        *("a.b", "removed", True, True),
    ),
    (
        table(b=TEXT, c=TEXT) | {"oneOf": [table("x"), table("y")]},
        table(b=TEXT) | {"oneOf": [table("y"), table("x")]},
        *("a.c", "removed", True, True),
    ),
    (
        {"anyOf": [table(b=TEXT), table(c=TEXT)]},
        {"anyOf": [table(d=TEXT), table(e=TEXT)]},
        *("a", "unclassified", False, False),
    ),
]


@pytest.mark.parametrize(("old", "new", "name", "change", "breaks_input", "breaks_output"), CASES)
def test_one_change(old, new, name, change, breaks_input, breaks_output):
    assert [each[1:4] for each in changes(table(a=old), table(a=new))] == [(name, change, breaks_input)]
    found = changes(table(a=old), table(a=new), "events")
    assert [each[1:4] for each in found] == [(f"e.{name}", change, breaks_output)]


def test_a_key_that_only_a_condition_describes():
    old, new = (table() | {"if": table("x"), "else": each} for each in (table(b=TEXT), table()))
    assert [each[1:4] for each in changes(old, new)] == [("b", "removed", True), ("s", "unclassified", False)]


def defined(name, shape):
    return table(a={"$ref": f"#/$defs/{name}"}) | {"$defs": {name: shape | {"title": name}}}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (defined("Old", table(b=TEXT)), defined("New", table(b=TEXT))),
        (defined("Old", table(b=TEXT)), table(a=table(b=TEXT))),
        (defined("A", table(b={"$ref": "#/$defs/A"})), defined("B", table(b={"$ref": "#/$defs/B"}))),
        (table("a", "b", a=TEXT, b=TEXT), {"allOf": [table("b", b=TEXT), table("a", a=TEXT)]}),
        ({"type": ["string", "null"]}, {"anyOf": [NULL, TEXT]}),
        ({"enum": ["x", "y"]}, {"oneOf": [{"const": "y"}, TEXT | {"const": "x"}]}),
        (TEXT, {"anyOf": [TEXT, {"const": "x"}]}),
        ({"type": "boolean"}, {"enum": [True, False]}),
        (WHOLE | {"minimum": 1, "default": 1}, WHOLE | {"exclusiveMinimum": 0, "default": 1.0}),
        (table(), table() | {"additionalProperties": True}),
        (TEXT | {"description": "a b", "examples": [1]}, TEXT | {"description": "a\nb", "x-order": 2}),
    ],
)
def test_another_spelling_is_no_change(old, new):
    assert changes(old, new) == changes(new, old) == []


def diamond(leaf, depth=60):
    levels = {f"d{i}": table(**dict.fromkeys("lr", {"$ref": f"#/$defs/d{i + 1}"})) for i in range(depth)}  # noqa: RUF024
    return {"$ref": "#/$defs/d0", "$defs": levels | {f"d{depth}": leaf}}


def test_a_shared_shape_is_listed_under_each_name_up_to_a_limit():
    assert [each.name for each in changes(diamond(TEXT, 1), diamond(WHOLE, 1))] == ["l", "r"]
    found = changes(diamond(TEXT), diamond(WHOLE))
    assert len(found) == MAX_NAMES
    assert all(each.breaking and each.detail.endswith("also under other names") for each in found)


def test_a_recursive_shape_is_listed_once():
    def tree(leaf):
        return defined("T", {"allOf": [table(next={"$ref": "#/$defs/T"}), table(next=table(), leaf=leaf)]})

    assert changes(tree(NUMBER), tree(WHOLE))[0][1:4] == ("a.leaf", "changed", True)
    old, new = (defined("T", table(next={"$ref": "#/$defs/T"}, leaf=leaf)) for leaf in (NUMBER, WHOLE))
    assert [each.name for each in changes(old, new)] == ["a.leaf"]


LEAVES = st.sampled_from(
    [
        TEXT,
        WHOLE,
        NUMBER,
        NULL,
        {"enum": ["x", 1]},
        {"const": "x"},
        WHOLE | {"minimum": 1},
        TEXT | {"minLength": 1},
    ]
)
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(lambda item: {"type": "array", "items": item}, inner)
        | st.builds(lambda a, needed: table(*needed, a=a), inner, st.sampled_from(["", "a"]))
        | st.builds(lambda options: {"anyOf": options}, st.lists(inner, min_size=2, max_size=3))
    ),
    max_leaves=5,
)
SAMPLES = ["", "x", "y", 0, 1, 2, 0.5, None, [], {}]
SAMPLES += [wrapped for value in SAMPLES for wrapped in ([value], {"a": value})]


def shuffled(value, rng):
    if isinstance(value, dict):
        return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}
    return (
        [shuffled(item, rng) for item in rng.sample(value, len(value))] if isinstance(value, list) else value
    )


@given(SCHEMAS, st.integers(0, 99))
def test_order_is_no_change(schema, seed):
    assert changes(schema, shuffled(schema, random.Random(seed))) == []


@given(SCHEMAS, SCHEMAS)
def test_a_value_that_is_now_refused_is_never_passed_over(old, new):
    before, after = Draft202012Validator(old), Draft202012Validator(new)
    refused = any(before.is_valid(value) and not after.is_valid(value) for value in SAMPLES)
    assert not refused or any(each.breaking or each.change == "unclassified" for each in changes(old, new))
    assert not refused or any(
        each.breaking or each.change == "unclassified" for each in changes(new, old, "events")
    )
