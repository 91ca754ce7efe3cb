"""A schema's limits and conditions in plain words, as inline Markdown."""

import re
from collections.abc import Iterator

from refsync.render.dialects.markdown import Dialect
from refsync.schema.keywords import REMOTE, Node
from refsync.schema.shape import Shape
from refsync.schema.typenames import type_name

_LIMITS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "more than {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "at least {} character{s}",
    "maxLength": "at most {} character{s}",
    "minItems": "at least {} item{s}",
    "maxItems": "at most {} item{s}",
    "minContains": "at least {} matching item{s}",
    "maxContains": "at most {} matching item{s}",
    "minProperties": "at least {} key{s}",
    "maxProperties": "at most {} key{s}",
    "uniqueItems": "no duplicates",
    "readOnly": "read-only",
    "writeOnly": "write-only",
    "pattern": "matches {}",
    "format": "format {}",
    "contentMediaType": "media type {}",
    "contentEncoding": "encoded as {}",
}
_VISIBLE = {9: r"\t", 10: r"\n", 13: r"\r"}
"""Written as escapes, a pattern's line breaks and tabs match the same and can be seen."""
_MACHINE_NUMBER = re.compile(r"u?int\d*|float|double")
_PARTS = {"contains": "some item", "items": "each item", "propertyNames": "each key"}
_MAX_DEPTH = 4
_MAX_CLAUSES = 64
_MAX_VALUES = 100


def limits(shape: Shape, write: Dialect) -> list[str]:
    if _LIMITS.keys().isdisjoint(shape.keywords):
        return []
    phrases = (
        wording.format(
            write.code(limit.translate(_VISIBLE)) if isinstance(limit, str) else write.text(limit),
            s="" if limit == 1 else "s",
        )
        for keyword, wording in _LIMITS.items()
        for limit in shape.every(keyword)
        if limit is not False and not (keyword == "format" and _MACHINE_NUMBER.fullmatch(limit))
    )
    return list(dict.fromkeys(phrases))


def remote(url: str, write: Dialect) -> str:
    return write.link(write.code(url), url) if url.startswith(("http://", "https://")) else write.code(url)


def condition(node: Node, context: Shape, write: Dialect, subject: str = "it") -> str:
    """What it takes to match a schema: "`kind` is `"git"` and `url` is set"."""
    return _Condition(context, write).words(node, subject, "", 0)


class _Condition:
    def __init__(self, context: Shape, write: Dialect) -> None:
        self._shapes, self._write = context.shapes, write
        self._room = _MAX_CLAUSES

    def words(self, node: Node, subject: str, path: str, depth: int) -> str:
        shape, code = Shape(node, self._shapes), self._write.code
        self._room -= 1
        if shape.never:
            return f"{subject} is not set"
        if depth > _MAX_DEPTH or self._room < 0:
            return f"{subject} is {code(type_name(shape))} (details left out)"
        clauses = list(self._clauses(shape, subject, path, depth + 1))
        return " and ".join(clauses) or f"{subject} is {code(type_name(shape))}"

    def _clauses(self, shape: Shape, subject: str, path: str, depth: int) -> Iterator[str]:
        code, value = self._write.code, self._write.value
        if (values := shape.values) is not None:
            listed = [value(each.value) for each in values[:_MAX_VALUES]]
            more = f" or one of {len(values) - len(listed)} more" if len(values) > len(listed) else ""
            yield f"{subject} is {' or '.join(listed)}{more}"
        for limit in limits(shape, self._write):
            yield f"{subject} {limit}" if limit.startswith("matches") else f"{subject} is limited to: {limit}"
        properties = shape.properties
        for key in sorted(shape.required - properties.keys()):
            yield f"{code(path + key)} is set"
        for key, node in properties.items():
            name, bare = code(path + key), node in (True, {}) and key in shape.required
            yield f"{name} is set" if bare else self.words(node, name, f"{path}{key}.", depth)
            if self._room < 0:
                break
        for _, nodes in shape.choices:
            yield "(" + ", or ".join(self.words(node, subject, path, depth) for node in nodes) + ")"
        for node in shape.every("not"):
            yield f"not ({self.words(node, subject, path, depth)})"
        for keyword, part in _PARTS.items():
            for node in shape.every(keyword):
                yield self.words(node, part if subject == "it" else f"{part} of {subject}", "", depth)
        for url in shape.every(REMOTE):
            yield f"{subject} matches {remote(url, self._write)}"
