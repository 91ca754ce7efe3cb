"""The facts that the sources and entries of every kind share."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from refsync.model.contents import Contents
from refsync.model.dataset import StoredEntry, StoredSource
from refsync.model.items import Item, schema_facts
from refsync.model.names import Name
from refsync.schema.keywords import Node
from refsync.schema.shape import Shape

E = TypeVar("E", bound=StoredEntry)


def source_facts(name: str, stored: StoredSource, items: Iterable[Item] = (), **root: Any) -> dict[str, Any]:
    """The fields of a `Source`. `root` holds more fields for its root item."""
    return {
        "name": name,
        "kind": stored["kind"],
        "root": Item(
            name=Name(), role="source", declared=tuple(items), notes=stored.get("notes", {}), **root
        ),
        "shapes": stored.get("shapes", {}),
        "groups": {group["name"]: group.get("description", "") for group in stored.get("groups", ())},
        "trusted": stored.get("trusted", False),
    }


def entry_facts(
    entry: StoredEntry, stored: StoredSource, schema: Node | None = None, name: Name | None = None
) -> dict[str, Any]:
    """The fields of an `Item`. What the entry says comes before what its schema says."""
    facts = schema_facts(contents(schema, stored))
    said = {key: value for key in ("description", "deprecated", "group") if (value := entry.get(key))}
    return facts | said | {"name": name or Name().word(entry["name"])}


def contents(schema: Node | None, stored: StoredSource) -> Contents:
    return Contents([] if schema is None else [Shape.of(schema, stored)])


def in_order(entries: Sequence[E], stored: StoredSource) -> list[E]:
    """Entries are stored by name, so that a dataset's diff is small. `order` is their author's."""
    places = {name: place for place, name in enumerate(stored.get("order", ()))}
    return sorted(entries, key=lambda entry: places.get(entry["name"], len(places)))
