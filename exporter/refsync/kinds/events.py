"""Events, each with its fields."""

from typing import Required

from refsync.kinds.facts import entry_facts, in_order, source_facts
from refsync.model.dataset import StoredEntry, StoredSource
from refsync.model.items import Item, record
from refsync.model.sources import Source
from refsync.schema.keywords import Node


class StoredEvent(StoredEntry, total=False):
    schema: Node


class Stored(StoredSource, total=False):
    entries: Required[list[StoredEvent]]
    tag: str


@record
class EventSource(Source):
    """Events."""

    tag: str
    """The field that tells the events apart."""


def resolve(name: str, stored: Stored) -> EventSource:
    entries = in_order(stored["entries"], stored)
    events = (Item(**entry_facts(entry, stored, entry.get("schema")), role="event") for entry in entries)
    return EventSource(**source_facts(name, stored, events), tag=stored.get("tag", ""))
