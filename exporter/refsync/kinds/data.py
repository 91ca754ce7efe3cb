"""Any JSON-like value. Its keys, or its items that have names, are the entries."""

from dataclasses import dataclass
from typing import Any, Required

from refsync.kinds.common import entry_facts, source_facts
from refsync.model.dataset import StoredEntry, StoredSource
from refsync.model.items import Item
from refsync.model.sources import Source


class Stored(StoredSource, total=False):
    entries: Required[list[StoredEntry]]
    value: Required[Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class Entry(Item):
    value: Any


@dataclass(frozen=True, kw_only=True, eq=False)
class DataSource(Source):
    value: Any


def resolve(name: str, stored: Stored) -> DataSource:
    value, names = stored["value"], [entry["name"] for entry in stored["entries"]]
    members = value.items() if isinstance(value, dict) else zip(names, value if names else (), strict=False)
    entries = (Entry(**entry_facts({"name": k}, stored), role="entry", value=v) for k, v in members)
    return DataSource(**source_facts(name, stored, entries), value=value)
