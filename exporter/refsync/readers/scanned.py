"""What the places that read a variable say about it."""

from typing import Any

from refsync.kinds.env import is_standard
from refsync.readers.entries import Entry, compact


def scanned_entries(reads: list[dict[str, Any]]) -> dict[str, Entry]:
    by_variable: dict[str, list[dict[str, Any]]] = {}
    for read in reads:
        by_variable.setdefault(read["name"], []).append(read)
    entries = {name: _entry(name, places) for name, places in by_variable.items()}
    for name, places in by_variable.items():
        first = _agreed(places, "after")
        # In `A or B`, B is another name for A only if it is never read in its own right.
        if first and first[0] != name and all("after" in place for place in places) and not is_standard(name):
            entries[name]["alias_of"] = first[0]
            entries[first[0]].setdefault("aliases", []).append(name)
    return entries


def _entry(name: str, places: list[dict[str, Any]]) -> Entry:
    secret = any(place.get("secret") for place in places)
    schema = {key: agreed[0] for key in ("type", "default") if (agreed := _agreed(places, key))}
    if secret:
        schema.pop("default", None)
    return compact(
        {
            "name": name,
            "description": next((place["description"] for place in places if "description" in place), ""),
            "schema": schema,
            "secret": secret,
            "required": any(place.get("required") for place in places),
            "read_in": sorted({place["file"] for place in places}),
        }
    )


def _agreed(places: list[dict[str, Any]], key: str) -> list[Any]:
    """The one value that the places give for `key`, in a list that is empty if they differ or are silent."""
    values = [place[key] for place in places if key in place]
    return values[:1] if all(value == values[0] for value in values) else []
