"""A value that the schema gives, written at its key in the subject's own syntax."""

import io
import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from refsync.kinds.config import ConfigSource
from refsync.model.names import Name
from refsync.schema.shape import MISSING, Shape

_MENTIONS = {"toml": ("toml", "taplo", "tombi"), "yaml": ("yaml", "yml"), "json": (".json",)}
_MAX_DEFAULT = 200
_as_json = json.JSONEncoder(indent=2, ensure_ascii=False).encode


def syntax_of(source: ConfigSource) -> str:
    """The stated syntax, else the one that the schema's own words clearly favour, else JSON."""
    if source.syntax:
        return source.syntax
    top = Shape(source.schema, source.shapes).keywords
    for scope, lead in (([top.get("title"), top.get("description")], 0), ([top, source.shapes], 1)):
        words = repr(scope).lower()
        counts = sorted((sum(map(words.count, marks)), name) for name, marks in _MENTIONS.items())
        if counts[-1][0] > 2 * counts[-2][0] + lead:
            return counts[-1][1]
    return "json"


def examples(shape: Shape, name: Name, syntax: str) -> list[tuple[str, str]]:
    """The schema's examples, else its default, each with its language."""
    given = shape.examples
    at_a_key = bool(name) and name.steps[-1].kind == "key"
    if not given and at_a_key and not shape.deprecated and shape.default not in (MISSING, None, "", [], {}):
        given = [shape.default] if len(str(shape.default)) < _MAX_DEFAULT else []
    return [_example(name, value, syntax) for value in given]


def _example(name: Name, value: Any, syntax: str) -> tuple[str, str]:
    for step in reversed(name.steps):
        value = [value] if step.kind == "item" else {step.text: value}
    if syntax == "yaml":
        _yaml_writer()(value, text := io.StringIO())
        return text.getvalue().removesuffix("...\n"), syntax
    if syntax == "toml" and isinstance(value, dict):
        import tomli_w

        try:
            return tomli_w.dumps(value, indent=2), syntax
        except TypeError:  # TOML has no null
            pass
    return _as_json(value), "json"


@cache
def _yaml_writer() -> Callable[[Any, io.StringIO], Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.representer import SafeRepresenter

    class Representer(SafeRepresenter):
        def represent_text(self, text: str) -> Any:
            """Quotes what YAML 1.1 would read as a boolean or a time, and keeps any text on one line."""
            unsafe = re.fullmatch(r"(?i)y|n|yes|no|on|off|[\d:]+", text) or not text.isprintable()
            return self.represent_scalar("tag:yaml.org,2002:str", text, style='"' if unsafe else None)

    Representer.add_representer(str, Representer.represent_text)
    yaml = YAML(typ="safe", pure=True)
    yaml.Representer, yaml.default_flow_style, yaml.width = Representer, False, 1_000_000
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml.dump
