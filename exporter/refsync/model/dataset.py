"""The root dataset as it is stored. `formats/dataset.schema.json` describes each key."""

import json
from collections.abc import Mapping
from typing import Any, Literal, Required, TypedDict

from refsync import __version__
from refsync.documents import parse
from refsync.errors import RefsyncError
from refsync.schema.keywords import SCHEMA_MAPS, Node

FORMAT = 1
RELEASE = __version__.rpartition(".")[0]
"""Only a new minor release may change what refsync writes."""

Source = dict[str, Any]
Dataset = dict[str, Any]


class Note(TypedDict, total=False):
    description: str
    status: Literal["internal", "external"]
    deprecated: bool | str
    formerly: list[str]
    group: str
    default: Any
    type: str
    since: str


class StoredGroup(TypedDict, total=False):
    name: Required[str]
    description: str


class StoredEntry(TypedDict, total=False):
    """What the entries of every kind have."""

    name: Required[str]
    description: str
    deprecated: bool | str
    group: str


class StoredSource(TypedDict, total=False):
    """What the sources of every kind have. Each module in `kinds` adds its own keys."""

    kind: Required[str]
    notes: dict[str, Note]
    shapes: dict[str, Node]
    order: list[str]
    groups: list[StoredGroup]
    trusted: bool


def assemble(sources: Mapping[str, Mapping[str, Any]]) -> Dataset:
    """A dataset in the order in which it is stored."""
    ordered = {name: _in_order(sources[name]) for name in sorted(sources)}
    return {"format": FORMAT, "refsync": RELEASE, "sources": ordered}


def _in_order(value: Any, keep: bool = False) -> Any:
    """refsync's own keys are sorted. Those that the subject's author wrote stay in their order."""
    if isinstance(value, list | tuple):
        return [_in_order(item) for item in value]
    if not isinstance(value, dict):
        return value
    if keep:
        return {key: _in_order(inner) for key, inner in value.items()}
    return {k: value[k] if k == "value" else _in_order(value[k], k in SCHEMA_MAPS) for k in sorted(value)}


def dumps(dataset: Dataset) -> str:
    return json.dumps(dataset, indent=2, ensure_ascii=False) + "\n"


def loads(text: str, shown: str) -> Dataset:
    """A stored dataset. Only its frame is checked, to keep a commit hook quick."""
    dataset: Dataset = parse(text, "json", shown)
    match dataset:
        case {"format": int(version)} if version > FORMAT:
            raise RefsyncError(f"{shown}: format {version} needs a newer refsync; this one reads {FORMAT}")
        case {"format": 1, "sources": dict(sources)} if all(map(_is_source, sources.values())):
            return dataset
    raise RefsyncError(f"{shown}: this is not a refsync dataset")


def _is_source(source: Any) -> bool:
    match source:
        case {"kind": str(), "entries": list(entries)}:
            return all(isinstance(entry, dict) and isinstance(entry.get("name"), str) for entry in entries)
    return False
