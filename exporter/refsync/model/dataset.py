"""The root dataset: everything that refsync knows about the subject."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from refsync.documents import parse
from refsync.errors import RefsyncError

FORMAT = 1

Source = dict[str, Any]
"""One member of `sources`, as `formats/dataset.schema.json` describes it."""
Dataset = dict[str, Any]


def assemble(sources: Mapping[str, Source]) -> Dataset:
    """A dataset in its canonical order, which is the order that a stored one has."""
    return {"format": FORMAT, "sources": {name: _canonical(sources[name]) for name in sorted(sources)}}


def _canonical(source: Source) -> Source:
    ordered: Source = json.loads(json.dumps(source, sort_keys=True))
    # The order of a data source's own keys is its author's, and templates show it.
    return ordered | {"value": source["value"]} if "value" in source else ordered


def main_flag(flags: Sequence[str]) -> str:
    """The spelling that names an option on pages, in notes and in a diff."""
    return next((flag for flag in flags if flag.startswith("--")), flags[0])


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
