"""The conventions that the entries of every kind share."""

from collections.abc import Iterable, Mapping
from typing import Any

from refsync.schema.bundle import Bundler
from refsync.schema.keywords import Node, shape_name, walk

Entry = dict[str, Any]


def compact(record: Mapping[str, Any]) -> dict[str, Any]:
    """Without its empty and false keys. A default is a fact even when it is empty."""
    return {key: value for key, value in record.items() if value or key in ("default", "entries")}


def by_name(entries: Iterable[Mapping[str, Any]]) -> list[Entry]:
    return sorted(map(compact, entries), key=lambda entry: entry["name"])


def dedent(text: str) -> str:
    """A description without the indentation that it had as a docstring."""
    first, *rest = text.replace("\r\n", "\n").split("\n")
    margin = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    # What is indented under "Example:" is meant to be, unless closing quotes were indented with it.
    if first.rstrip().endswith(":") and rest and rest[-1].strip():
        margin = 0
    return "\n".join([first, *(line[margin:].rstrip() for line in rest)]).strip()


def add_generated(bundler: Bundler, document: Any, shown: str) -> Node:
    """Store a schema that was derived from code, whose descriptions may be raw docstrings."""
    node = bundler.add(document, shown)
    _drop_secrets(node, *(bundler.shapes[name] for name in _reached([node], bundler.shapes)))
    return _dedented(node)


def used_shapes(bundler: Bundler, nodes: Iterable[Node]) -> dict[str, Node]:
    """The shapes of a generated source that these schemas still refer to."""
    return {name: _dedented(bundler.shapes[name]) for name in sorted(_reached(nodes, bundler.shapes))}


def opened(node: Node, shapes: Mapping[str, Node]) -> Node:
    """A schema with its own fields in place of a reference to them, unless they lead back to it."""
    if isinstance(node, dict) and len(node.get("allOf", ())) == 1 and isinstance(node["allOf"][0], dict):
        node = node["allOf"][0] | {key: value for key, value in node.items() if key != "allOf"}
    if not isinstance(node, dict) or not (name := shape_name(node)):
        return node
    shape = shapes[name]
    clashes = "properties" in node or "required" in node
    if not isinstance(shape, dict) or clashes or name in _reached([shape], shapes):
        return node
    return _dedented(opened(shape | {key: value for key, value in node.items() if key != "$ref"}, shapes))


def _reached(nodes: Iterable[Node], shapes: Mapping[str, Node]) -> set[str]:
    names: set[str] = set()
    waiting = list(nodes)
    while waiting:
        for inner in walk(waiting.pop()):
            if (name := shape_name(inner)) and name not in names:
                names.add(name)
                waiting.append(shapes[name])
    return names


def _dedented(node: Node) -> Node:
    for inner in walk(node):
        if "description" in inner:
            inner["description"] = dedent(inner["description"])
            if not inner["description"]:
                del inner["description"]
    return node


def _drop_secrets(*nodes: Node) -> None:
    """A server or a command may print the default of a password along with any other."""
    from refsync.readers.probe.ambient import sounds_secret, without_password

    for inner in walk(*nodes):
        if isinstance(inner.get("default"), str):
            inner["default"] = without_password(inner["default"])
        for name, field in inner.get("properties", {}).items():
            default = field.get("default") if isinstance(field, dict) else None
            is_text = default and isinstance(default, str) and {"enum", "const", "$ref"}.isdisjoint(field)
            if is_text and (sounds_secret(name) or field.get("format") == "password"):
                del field["default"]
