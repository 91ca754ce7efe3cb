"""The conventions that the entries of every kind share."""

from collections.abc import Iterable, Mapping
from typing import Any

Entry = dict[str, Any]


def compact(record: Mapping[str, Any]) -> dict[str, Any]:
    """Without its empty and false keys. A default is a fact even when it is empty."""
    return {key: value for key, value in record.items() if value or key in ("default", "entries")}


def by_name(entries: Iterable[Mapping[str, Any]]) -> list[Entry]:
    return sorted(map(compact, entries), key=lambda entry: entry["name"])


def stored_entries(entries: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """A source's `entries`, and their `order` as given if that is not the alphabet's."""
    given = list(entries)
    names = [entry["name"] for entry in given]
    return {"entries": by_name(given)} | ({} if names == sorted(names) else {"order": names})


def dedent(text: str) -> str:
    """A description without the indentation that it had as a docstring."""
    first, *rest = text.replace("\r\n", "\n").split("\n")
    margin = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    # What is indented under "Example:" is meant to be, unless closing quotes were indented with it.
    if first.rstrip().endswith(":") and rest and rest[-1].strip():
        margin = 0
    return "\n".join([first, *(line[margin:].rstrip() for line in rest)]).strip()
