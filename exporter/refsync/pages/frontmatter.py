"""The values in a page's front matter."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from refsync.pages.text import Text

_FRONT = re.compile(
    r"---[ \t]*\n(?=(?:(?:#.*)?\n)*[\w\"'$-][^\n:]*:)(?P<yaml>(?s:.*?))\n(?:---|\.\.\.)[ \t]*$"
    r"|\+\+\+[ \t]*\n(?P<toml>(?s:.*?))\n\+\+\+[ \t]*$",
    re.MULTILINE,
)
# Their values are addresses and identifiers, which no reader sees as words.
_ADDRESS_KEY = re.compile(
    r"id|uid|slug|url|permalink|alias(es)?|redirects?([_-]\w+)?|layout|template|icon|image", re.IGNORECASE
)
_MARGIN = re.compile(r"\A[|>].*|^[ \t]+", re.MULTILINE)


def split(source: Text) -> tuple[list[Text], Text]:
    """The text values of the front matter, and the rest of the page."""
    if not (match := _FRONT.match(source.text)):
        return [], source
    front = source.part(*match.span(match.lastgroup or 0))
    try:
        values = list(_yaml(front) if match["yaml"] else _toml(front))
    except (ValueError, RecursionError):  # some site builders take `title: a: b`
        values = [("", front)]
    shown = [value for key, value in values if not _ADDRESS_KEY.fullmatch(key)]
    return [value.sub(_MARGIN, lambda _: "") for value in shown], source.part(match.end())


def _toml(front: Text) -> Iterator[tuple[str, Text]]:
    """tomllib gives no positions, so each value is looked up after the one before it."""
    position = 0
    for key, value in _strings("", tomllib.loads(front.text)):
        first_word = re.split(r"[^\w ]", value)[0]
        start = front.text.find(first_word, max(front.text.find(key, position, position + 200), position))
        found = front.located(value, start if start >= 0 else max(front.text.find(first_word), 0))
        position = found.end
        yield key, found


def _strings(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict | list):
        for name, member in value.items() if isinstance(value, dict) else ((key, each) for each in value):
            yield from _strings(name, member)


def _yaml(front: Text) -> Iterator[tuple[str, Text]]:
    from ruamel.yaml import YAML, MappingNode, ScalarNode
    from ruamel.yaml.error import YAMLError

    try:
        stack: list[tuple[str, Any]] = [("", YAML(typ="safe", pure=True).compose(front.text))]
    except YAMLError as error:
        raise ValueError from error
    seen = {id(None)}
    while stack:
        key, node = stack.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, ScalarNode):
            yield key, front.part(node.start_mark.index, node.end_mark.index)
        elif isinstance(node, MappingNode):
            stack += [(str(name.value), value) for name, value in reversed(node.value)]
        else:
            stack += [(key, item) for item in reversed(node.value)]
