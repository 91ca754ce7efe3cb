"""A value that the schema gives, written at its key in the subject's own syntax."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from refsync.markdown.blocks import fence
from refsync.model.dataset import Source
from refsync.outline.members import Step
from refsync.schema.shape import MISSING, Shape

_MENTIONS = {"toml": ("toml", "taplo", "tombi"), "yaml": ("yaml", "yml"), "json": (".json",)}
_MAX_DEFAULT = 200
_as_json = json.JSONEncoder(indent=2, ensure_ascii=False).encode
_BARE_YAML = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_/<][\w./<>-]*", re.ASCII)


def syntax_of(source: Source) -> str:
    """The stated syntax, else the one that the schema's own words clearly favour, else JSON."""
    if "syntax" in source:
        return str(source["syntax"])
    top = Shape.of(source["schema"], source).keywords
    for scope, lead in (([top.get("title"), top.get("description")], 0), ([top, source.get("shapes")], 1)):
        words = repr(scope).lower()
        counts = sorted((sum(map(words.count, marks)), name) for name, marks in _MENTIONS.items())
        if counts[-1][0] > 2 * counts[-2][0] + lead:
            return counts[-1][1]
    return "json"


def examples(shape: Shape, steps: Sequence[Step], syntax: str) -> list[str]:
    """The schema's examples, else its default."""
    given = shape.examples
    at_a_key = bool(steps) and steps[-1].kind == "key"
    if not given and at_a_key and not shape.deprecated and shape.default not in (MISSING, None, "", [], {}):
        given = [shape.default] if len(str(shape.default)) < _MAX_DEFAULT else []
    return [_example(steps, value, syntax) for value in given]


def _example(steps: Sequence[Step], value: Any, syntax: str) -> str:
    for step in reversed(steps):
        value = [value] if step.kind == "item" else {step.text: value}
    if syntax == "yaml":
        return fence("\n".join(_yaml(value)), "yaml")
    if syntax == "toml" and isinstance(value, dict):
        import tomli_w

        try:
            return fence(tomli_w.dumps(value, indent=2), "toml")
        except TypeError:  # TOML has no null
            pass
    return fence(_as_json(value), "json")


def _yaml(value: Any) -> Iterator[str]:
    """JSON's scalars are YAML too. A YAML library would add a third to the run, for its import alone."""
    if not value or not isinstance(value, dict | list):
        yield _yaml_scalar(value)
    elif isinstance(value, list):
        for item in value:
            yield from (("  " if number else "- ") + line for number, line in enumerate(_yaml(item)))
    else:
        for key, inner in value.items():
            if inner and isinstance(inner, dict | list):
                yield f"{_yaml_scalar(key)}:"
                yield from ("  " + line for line in _yaml(inner))
            else:
                yield f"{_yaml_scalar(key)}: {_yaml_scalar(inner)}"


def _yaml_scalar(value: Any) -> str:
    if isinstance(value, str) and _BARE_YAML.fullmatch(value) and value != "<<":
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda m: f"\\u{ord(m[0]):04x}", quoted)
