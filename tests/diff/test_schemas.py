import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refsync.diff.graph import MAX_NAMES

TEXT, WHOLE, NUMBER, NULL = ({"type": name} for name in ("string", "integer", "number", "null"))


def table(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def tagged(name, **properties):
    return table("kind", kind={"const": name}, **properties)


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
    (TEXT | {"not": {"const": "x"}}, TEXT | {"not": {"const": "y"}}, "a", "changed", True, True),
    (table(), table() | {"if": table("x"), "then": table("y")}, "a", "changed", True, False),
    (table(), table() | {"dependentRequired": {"x": ["y"]}}, "a", "changed", True, False),
    (table(), table() | {"propertyNames": {"maxLength": 3}}, "a", "changed", True, False),
    ({"type": "array"}, {"type": "array", "contains": TEXT}, "a", "changed", True, False),
    ({"anyOf": [WHOLE, NUMBER]}, {"oneOf": [WHOLE, NUMBER]}, "a", "changed", True, False),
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
]


@pytest.mark.parametrize(("old", "new", "name", "change", "breaks_input", "breaks_output"), CASES)
def test_one_change(changes, old, new, name, change, breaks_input, breaks_output):
    assert [each[1:4] for each in changes(table(a=old), table(a=new))] == [(name, change, breaks_input)]
    found = changes(table(a=old), table(a=new), "events")
    assert [each[1:4] for each in found] == [(f"e.{name}", change, breaks_output)]


def test_a_key_that_only_a_condition_describes(changes):
    old, new = (table() | {"if": table("x"), "else": each} for each in (table(b=TEXT), table()))
    assert [each[1:4] for each in changes(old, new)] == [("b", "removed", True)]


def test_a_new_format_may_break_an_input_only(changes):
    old, new = table(a=TEXT), table(a=TEXT | {"format": "uri"})
    assert [each[1:4] for each in changes(old, new)] == [("a", "unclassified", False)]
    assert [each[1:4] for each in changes(old, new, "events")] == [("e.a", "changed", False)]


def test_a_removed_name_is_listed_whatever_alternatives_surround_it(changes):
    old = table(port=WHOLE) | {"anyOf": [table(a=TEXT), table(b=TEXT)]}
    for new in (table(c=TEXT), {"oneOf": [table("c", c=TEXT), table("d", d=TEXT)]}, TEXT):
        assert [e.name for e in changes(old, new) if e.change == "removed" and e.breaking] == [
            "a",
            "b",
            "port",
        ]


@pytest.mark.parametrize(
    ("around", "breaks"),
    [
        ({}, False),
        ({"additionalProperties": False}, False),
        ({"additionalProperties": TEXT}, True),
        ({"patternProperties": {"^b": TEXT}}, True),
        ({"required": ["b"]}, True),
    ],
)
def test_a_new_key_breaks_only_where_the_old_schema_spoke_of_it(changes, around, breaks):
    assert any(each.breaking for each in changes(table() | around, table(b=WHOLE) | around)) == breaks


def test_one_break_does_not_hide_another(changes):
    new = table(a=WHOLE) | {"if": table("a"), "then": table("b")}
    assert [each.name for each in changes(table(a=NUMBER), new) if each.breaking] == ["a", "s"]


def test_each_public_schema_against_itself_and_against_one_key(changes, shared):
    for name in ("tsconfig", "github-workflow", "dependabot"):
        schema = json.loads((shared / f"corpus/{name}.json").read_bytes())
        assert changes(schema, schema) == []
        removed = {e.name for e in changes(schema, table(one=TEXT)) if e.change == "removed" and e.breaking}
        assert removed >= set(schema.get("properties", ["compilerOptions", "files", "include"]))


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
def test_another_spelling_is_no_change(changes, old, new):
    assert changes(old, new) == changes(new, old) == []


def diamond(leaf, depth=60):
    levels = {f"d{i}": table(**dict.fromkeys("lr", {"$ref": f"#/$defs/d{i + 1}"})) for i in range(depth)}  # noqa: RUF024
    return {"$ref": "#/$defs/d0", "$defs": levels | {f"d{depth}": leaf}}


def test_a_shared_shape_is_listed_under_each_name_up_to_a_limit(changes):
    assert [each.name for each in changes(diamond(TEXT, 1), diamond(WHOLE, 1))] == ["l", "r"]
    found = changes(diamond(TEXT), diamond(WHOLE))
    assert len(found) == MAX_NAMES
    assert all(each.breaking and each.detail.endswith("also under other names") for each in found)


def test_a_recursive_shape_is_listed_once(changes):
    def tree(leaf):
        return defined("T", {"allOf": [table(next={"$ref": "#/$defs/T"}), table(next=table(), leaf=leaf)]})

    assert changes(tree(NUMBER), tree(WHOLE))[0][1:4] == ("a.leaf", "changed", True)
    old, new = (defined("T", table(next={"$ref": "#/$defs/T"}, leaf=leaf)) for leaf in (NUMBER, WHOLE))
    assert [each.name for each in changes(old, new)] == ["a.leaf"]


TOP = {"$ref": "#"}


@pytest.mark.parametrize(
    "use", [TOP, TOP | {"type": "object"}, TOP | {"maxProperties": 9}, {"anyOf": [TOP, NULL]}]
)
def test_a_key_of_a_top_that_many_keys_refer_to_is_listed_once(changes, use):
    uses = dict.fromkeys("abcdefgh", use)
    old, new = table(**uses), table(**uses, z=TEXT)
    assert [each[1:4] for each in changes(old, new)] == [("z", "added", False)]
    assert [each[1:4] for each in changes(new, old)] == [("z", "removed", True)]


@pytest.mark.parametrize("rule", [{"required": ["z"]}, {"if": table("y"), "then": table("z")}])
def test_a_new_rule_of_a_top_that_many_keys_refer_to_is_listed_once(changes, rule):
    old = table(**{key: TOP | {"maxProperties": 9} for key in "abcdefgh"}, y=TEXT, z=TEXT)
    assert [each.breaking for each in changes(old, old | rule)] == [True]


def test_a_new_type_in_a_top_that_many_keys_refer_to_is_listed_once(changes):
    uses = {key: TOP | {"maxProperties": 9} for key in "abcdefgh"}
    assert [each[1:4] for each in changes(table(**uses, z=TEXT), table(**uses, z=WHOLE))] == [
        ("z", "changed", True)
    ]


def test_what_a_reference_to_the_top_adds_is_still_listed(changes):
    found = changes(table(a=TOP, z=TEXT), table(a=TOP | {"required": ["z"]}, z=TEXT, y=TEXT))
    assert {each[1:4] for each in found} == {("a.z", "changed", True), ("y", "added", False)}


def test_like_changes_to_separate_schemas_are_each_listed(changes):
    found = changes(table(a=table()), table(a=table(z=TEXT), z=TEXT))
    assert [each.name for each in found] == ["a.z", "z"]


def test_one_key_more_in_renovate_is_one_change(changes, shared):
    old = json.loads((shared / "corpus/renovate.json").read_bytes())
    new = old | {"properties": old["properties"] | {"another": TEXT}}
    assert [each.name for each in changes(old, new)] == ["another"]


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


def shuffled(value, rng):
    if isinstance(value, dict):
        return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}
    return (
        [shuffled(item, rng) for item in rng.sample(value, len(value))] if isinstance(value, list) else value
    )


@given(schema=SCHEMAS, seed=st.integers(0, 99))
def test_order_is_no_change(changes, schema, seed):
    assert changes(schema, shuffled(schema, random.Random(seed))) == []


def test_a_field_that_is_first_described_may_also_stop_being_required(changes):
    found = changes(table("a"), table(a=TEXT), "events")
    assert [each.detail for each in found if each.breaking] == ["no longer required"]


def test_what_depends_on_a_key_evaluates_no_item_of_a_list(changes):
    old = {"dependentSchemas": {"a": {"items": {"type": "string"}}}}
    assert any(each.breaking for each in changes(old, old | {"unevaluatedItems": False}))
