"""The values in a page's front matter."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode, SequenceNode
from ruamel.yaml.error import YAMLError

_FRONT = re.compile(
    r"---[ \t]*\n(?=(?:(?:#.*)?\n)*[\w\"'$-][^\n:]*:)(?s:.*?)\n(?:---|\.\.\.)[ \t]*$"
    r"|\+\+\+[ \t]*\n(?s:.*?)\n\+\+\+[ \t]*$",
    re.MULTILINE,
)
# Their values are addresses and identifiers, which no reader sees as words.
_ADDRESS_KEY = re.compile(
    r"id|uid|slug|url|permalink|alias(es)?|redirects?([_-]\w+)?|layout|template|icon|image", re.IGNORECASE
)
_TOML_TOKEN = re.compile(r'''#.*|([\w"-]+)[ \t]*=|"""((?s:.*?))"""|"((?:\\.|[^"\n])*)"|'([^'\n]*)\'''')
_YAML_LINE = re.compile(r"^[ \t]*([\w-]+):[ \t]+(.+)", re.MULTILINE)


def split(text: str) -> tuple[str, str]:
    """The front matter, and the page with blank lines in its place."""
    match = _FRONT.match(text)
    return (match[0], "\n" * match[0].count("\n") + text[match.end() :]) if match else ("", text)


def values(front: str) -> Iterator[tuple[str, int]]:
    """Each text value as it was typed, and the line on which it starts."""
    for key, value, offset in (_toml if front.startswith("+") else _yaml)(front.rpartition("\n")[0]):
        if not _ADDRESS_KEY.fullmatch(key):
            yield re.sub(r"(?m)^[ \t]+", "", value), front.count("\n", 0, offset) + 1


def _toml(front: str) -> Iterator[tuple[str, str, int]]:
    key = ""
    for match in _TOML_TOKEN.finditer(front):
        key = match[1] or key
        if value := match[2] or match[3] or match[4]:
            yield key, value, match.start()


def _yaml(front: str) -> Iterator[tuple[str, str, int]]:
    try:
        stack: list[tuple[str, Any]] = [("", YAML(typ="safe", pure=True).compose(front))]
    except (YAMLError, RecursionError):  # some site builders take `title: a: b`
        yield from ((match[1], match[2], match.start()) for match in _YAML_LINE.finditer(front))
        return
    seen = set()
    while stack:
        key, node = stack.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, MappingNode):
            stack += [(str(name.value), value) for name, value in node.value]
        elif isinstance(node, SequenceNode):
            stack += [(key, item) for item in node.value]
        elif isinstance(node, ScalarNode):
            typed = front[node.start_mark.index : node.end_mark.index]
            yield key, re.sub(r"\A[|>].*", "", typed), node.start_mark.index
