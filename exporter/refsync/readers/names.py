"""The full names that a source holds. Nested ones are looked up, not listed: a shape may be recursive."""

import json
import re
from collections.abc import Iterator
from typing import Any

from refsync.model.dataset import Source, main_flag
from refsync.schema.keywords import Node
from refsync.schema.shape import Shape

_ANY_KEY = "<name>"
_MAX_LIST_NESTING = 3


class Names:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._flat: dict[str, str] = {}
        self._roots: list[tuple[str, Node]] = [("", source["schema"])] if "schema" in source else []
        for group in () if self._roots else ("templates", "resources", "prompts", "entries"):
            for entry in source.get(group, ()):
                self._flat.update(_spellings(entry))
                marks = {"schema": "", "input": "()" if group == "prompts" else "", "output": "()"}
                self._roots[:0] = [
                    (entry["name"] + mark, entry[k]) for k, mark in marks.items() if k in entry
                ]

    def resolve(self, written: str) -> str | None:
        """The name as pages spell it, if it exists. `-v` is `--verbose`; `hosts.port` is `hosts[].port`."""
        if written in self._flat:
            return self._flat[written]
        matches = [name for name in self._along(written) if _loose(name) == _loose(written)]
        return written if written in matches else next(iter(matches), None)

    def near(self, written: str) -> set[str]:
        """The top-level names, and the keys at each level that `written` passes through."""
        return {*self._flat, *self._along(written)}

    def _along(self, written: str) -> Iterator[str]:
        for name, node in self._roots:
            yield from _names_below(Shape.of(node, self._source), name, _loose(written), _MAX_LIST_NESTING)


def _loose(name: str) -> str:
    return re.sub(r"<[^.]*>|\*", _ANY_KEY, re.sub(r'\[\d*\]|\(\)|"', "", name))


def _spellings(entry: dict[str, Any]) -> Iterator[tuple[str, str]]:
    name = entry["name"]
    yield from ((each, entry.get("uri", name)) for each in (name, entry.get("uri", name)))
    for flags in (option["flags"] for option in entry.get("options", ())):
        yield from ((f"{name} {flag}", f"{name} {main_flag(flags)}") for flag in flags)
    for argument in entry.get("arguments", ()):
        yield f"{name} {argument['name']}", f"{name} {argument['name']}"


def _names_below(shape: Shape, name: str, wanted: str, lists_left: int) -> Iterator[str]:
    if name and not f"{wanted}.".startswith(f"{_loose(name)}."):
        return
    stem = f"{name}." if name else ""
    for option in shape.possible():
        keys = [(typed_key(key), node) for key, node in option.properties.items()]
        keys += [
            (_ANY_KEY, node)
            for node in (*option.patterns.values(), option.additional)
            if node not in (None, True, False, {})
        ]
        items = [*((f"[{index}]", node) for index, node in enumerate(option.prefix)), ("[]", option.items)]
        inside = [(stem + key, node, _MAX_LIST_NESTING) for key, node in keys]
        inside += [(name + mark, node, lists_left - 1) for mark, node in items if node and lists_left]
        for inner, node, left in inside:
            yield inner
            yield from _names_below(shape.view(node or {}), inner, wanted, left)


def typed_key(key: str) -> str:
    """A key as one step of a dotted name."""
    return key if re.fullmatch(r'[^\s."<>\[\]]+', key) else json.dumps(key, ensure_ascii=False)
