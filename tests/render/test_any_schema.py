"""Whatever the keywords and however they nest, every description shows and every link resolves."""

import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

SHAPES = ["A", "B", "C"]
keys = st.sampled_from(["a", "b", "kind"])
references = st.sampled_from(["#", *(f"#/$defs/{name}" for name in SHAPES)])
leaves = st.booleans() | st.fixed_dictionaries(
    {},
    optional={
        "$ref": references,
        "type": st.sampled_from(["string", "null", "object", "array", ["object", "null"]]),
        "enum": st.lists(st.sampled_from(["x", "y", 1, None]), max_size=2),
        "required": st.lists(keys, max_size=2),
        "default": st.sampled_from([0, "x", {"a": None}]),
    },
)


def containers(inner):
    several = st.lists(inner, min_size=1, max_size=3)
    parts = {
        **dict.fromkeys(
            ["properties", "patternProperties", "dependentSchemas"], st.dictionaries(keys, inner)
        ),
        **dict.fromkeys(["allOf", "anyOf", "oneOf", "prefixItems"], several),
        **dict.fromkeys(["items", "additionalProperties"], inner),
        "$ref": references,
    }
    chosen = st.lists(st.sampled_from(list(parts)), min_size=1, max_size=3, unique=True)
    conditional = st.fixed_dictionaries({"if": leaves, "then": inner})
    return conditional | chosen.flatmap(
        lambda names: st.fixed_dictionaries({name: parts[name] for name in names})
    )


schemas = st.recursive(leaves, containers, max_leaves=8)


def described(node, numbers, said):
    """The schema with a description of its own on every named key."""
    if isinstance(node, list):
        return [described(each, numbers, said) for each in node]
    if not isinstance(node, dict):
        return node
    result = {
        key: value if key == "default" else described(value, numbers, said) for key, value in node.items()
    }
    for key, value in result.get("properties", {}).items():
        if isinstance(value, dict):
            said.append(f"Text {next(numbers)}.")
            result["properties"][key] = value | {"description": said[-1]}
    return result


@settings(max_examples=100)
@given(schemas, st.fixed_dictionaries(dict.fromkeys(SHAPES, schemas)), st.sampled_from(["sections", "table"]))
def test_nothing_is_lost_and_no_link_is_dead(render, show_on_github, top, shapes, layout):
    uses = {name: {"$ref": f"#/$defs/{name}"} for name in SHAPES}
    said = []
    schema = described({"properties": {"top": top, **uses}, "$defs": shapes}, itertools.count(), said)
    page = show_on_github(render(schema, layout=layout).text)
    assert [text for text in said if text not in page.text] == []
    page.check_links()
    show_on_github(render(schema, layout=layout, exclude=["A"]).text).check_links()
