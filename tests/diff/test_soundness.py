"""Random schemas over every stored keyword, with jsonschema as the judge.

For a long run: `REFSYNC_EXAMPLES=20000 pytest tests/diff/test_soundness.py`.
"""

import copy
import json
import os

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from refsync.schema.keywords import TYPES, walk

KEYS = ["a", "b", "ab"]
SCALARS = [None, True, False, -1, 0, 1, 2, 3, 4, 6, 0.5, 1.5, "", "a", "b", "ab", "ba", "abc"]
PATTERNS = ["^a", "b$", "^a+$", "^(a|b)$", ".*"]
SIZES = [f"{end}{what}" for end in ("min", "max") for what in ("Length", "Items", "Properties", "Contains")]
BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]
INNER = [
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "items",
    "unevaluatedItems",
    "contains",
]

seeded = given(rng=st.randoms(use_true_random=True))
many = settings(max_examples=int(os.environ.get("REFSYNC_EXAMPLES", "80")))


def value(rng, depth=2):
    roll = rng.random() if depth else 1
    if roll < 0.4:
        return {key: value(rng, depth - 1) for key in rng.sample([*KEYS, "c"], rng.randint(0, 3))}
    return [value(rng, depth - 1) for _ in range(rng.randint(0, 3))] if roll < 0.6 else rng.choice(SCALARS)


def keyword(rng, depth):
    def some(options):
        return rng.sample(options, rng.randint(1, 2))

    def same():
        return schema(rng, depth - 1)

    def inner():  # only here may a schema refer to itself, or the judge would never finish
        return {"$ref": "#/$defs/T"} if rng.random() < 0.15 else same()

    leaves = [
        *[lambda: {"type": some(TYPES)}] * 3,
        lambda: {"enum": [value(rng, rng.choice([0, 0, 1])) for _ in range(3)]},
        lambda: {"const": value(rng, rng.choice([0, 0, 1]))},
        lambda: {rng.choice(BOUNDS): rng.choice([0, 1, 1.5, 3])},
        lambda: {rng.choice(SIZES): rng.randint(0, 2)},
        lambda: {"multipleOf": rng.choice([0.5, 1, 2, 3])},
        lambda: {"pattern": rng.choice(PATTERNS)},
        lambda: {"uniqueItems": True},
        lambda: {"required": some(KEYS)},
        lambda: {"dependentRequired": {rng.choice(KEYS): some(KEYS)}},
    ]
    branches = [
        *[lambda: {"properties": {key: inner() for key in some(KEYS)}}] * 5,
        *[lambda: {rng.choice(INNER): inner()}] * 4,
        *[lambda: {rng.choice(["allOf", "anyOf", "oneOf"]): [same() for _ in range(rng.randint(1, 3))]}] * 4,
        lambda: {"oneOf": [{"properties": {"a": {"const": tag}, "b": inner()}} for tag in some(SCALARS)]},
        lambda: {rng.choice(INNER[:2]): False},
        lambda: {"patternProperties": {pattern: inner() for pattern in some(PATTERNS)}},
        lambda: {"prefixItems": [inner() for _ in range(rng.randint(1, 2))]},
        lambda: {"contains": inner(), rng.choice(["minContains", "maxContains"]): rng.randint(0, 2)},
        lambda: {"not": same()},
        lambda: {"if": same(), **{key: same() for key in some(["then", "else"])}},
        lambda: {"dependentSchemas": {rng.choice(KEYS): same()}},
    ]
    return rng.choice(leaves + branches if depth > 0 else leaves)()


def schema(rng, depth):
    if rng.random() < 0.07:
        return rng.random() < 0.5
    return {key: each for _ in range(rng.randint(1, 3)) for key, each in keyword(rng, depth).items()}


def whole(rng):
    shared = keyword(rng, 1) | keyword(rng, 1)
    top = {"$ref": "#/$defs/T"} if rng.random() < 0.2 else {}
    return top | keyword(rng, 2) | keyword(rng, 2) | keyword(rng, 1) | {"$defs": {"T": shared}}


def nodes(document):
    return list(walk(document, document["$defs"]["T"]))


def edited(rng, document):
    document = copy.deepcopy(document)
    for _ in range(rng.randint(1, 2)):
        node = rng.choice(nodes(document))
        if rng.random() < 0.5 and (own := sorted(node.keys() - {"$defs"})):
            held = node[key := rng.choice(own)]
            if key in ("properties", "anyOf", "oneOf", "enum", "required", "type") and len(held) > 1:
                held.pop(rng.choice(list(held)) if key == "properties" else 0)
            else:
                del node[key]
        else:
            node.update(keyword(rng, 1))
    return document


def holds_key(document, keys):
    return any(f'"{key}":' in json.dumps(document) for key in keys)


@many
@seeded
def test_a_document_that_is_now_refused_is_never_passed_over(changes, rng):
    one = whole(rng)
    other = edited(rng, one)
    judges = Draft202012Validator(one), Draft202012Validator(other)
    verdicts = [
        (each, *(judge.is_valid(each) for judge in judges)) for each in [value(rng) for _ in range(80)]
    ]
    for old, new, lost in (
        (one, other, [each for each, was, now in verdicts if was and not now]),
        (other, one, [each for each, was, now in verdicts if now and not was]),
    ):
        for found in (changes(old, new), changes(new, old, "events")) if lost else ():
            # A new key is harmless, and so is an output that opens itself to more keys.
            new_keys = [each.name.rpartition(".")[2] for each in found if each.change == "added"]
            is_opened = any(
                e.name.startswith("e") and "other keys are now allowed" in e.detail for e in found
            )
            shown = [each for each in lost if not holds_key(each, [*KEYS, "c"] if is_opened else new_keys)]
            is_flagged = any(each.breaking or each.change == "unclassified" for each in found)
            assert is_flagged or not shown, json.dumps([old, new, shown[0], found])


def respelt(rng, node):
    """Another way to say the same. It leaves alone the keywords that `unevaluated*` may look at."""
    kept = {key: node.pop(key) for key in sorted(node) if key in ("$defs", *INNER[1::3])}
    plain = copy.deepcopy(node)
    extra = {rng.choice(SIZES[:3]): 1} if rng.random() < 0.5 else {"type": rng.choice(TYPES)}
    ways = [
        {"allOf": [plain, True]},
        {"anyOf": [plain, False]},
        {"anyOf": [plain, {"allOf": [plain, extra]}]},
        {"oneOf": [{"allOf": [plain, extra]}, {"allOf": [plain, {"not": extra}]}]},
        {"if": extra, "then": plain, "else": plain},
        {"anyOf": [{"type": name, "allOf": [plain]} for name in TYPES]},
    ]

    def instead(key, same):
        ways.extend([{"allOf": [{k: v for k, v in plain.items() if k != key}, same]}] * 4)

    if "enum" in plain:
        instead("enum", {"anyOf": [{"const": each} for each in plain["enum"]]})
    if isinstance(plain.get("type"), list):
        instead("type", {"anyOf": [{"type": each} for each in plain["type"]]})
    if "dependentRequired" in plain:
        needs = {key: {"required": each} for key, each in plain["dependentRequired"].items()}
        instead("dependentRequired", {"dependentSchemas": needs})
    if "minimum" in plain:
        instead("minimum", {"not": {"type": "number", "exclusiveMaximum": plain["minimum"]}})
    if "required" in plain:
        instead("required", {"not": {"type": "object", "not": {"required": plain["required"]}}})
    node.clear()
    node.update(json.loads(json.dumps(rng.choice(ways))) | kept)


@many
@seeded
def test_a_rewrite_that_accepts_the_same_documents_never_breaks(changes, rng):
    old = whole(rng)
    new = copy.deepcopy(old)
    for _ in range(rng.randint(1, 2)):
        respelt(rng, rng.choice(nodes(new)))
    judges = Draft202012Validator(old), Draft202012Validator(new)
    assert all(
        len({judge.is_valid(each) for judge in judges}) == 1 for each in [value(rng) for _ in range(10)]
    )
    for found in (changes(old, new), changes(new, old), changes(old, new, "events")):
        assert not any(each.breaking for each in found), json.dumps([old, new, found])
