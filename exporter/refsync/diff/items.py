"""Pairs the items of two sources of any kind. What their schemas hold is left to `graph`."""

from collections.abc import Iterator

from refsync.diff.changes import NO, REMOVED, YES, Difference, Flow, added, spelling_changes, value_change
from refsync.diff.commands import HIDDEN, compare_command
from refsync.diff.facts import compare_data, compare_facts, compare_hints
from refsync.diff.graph import Schemas
from refsync.kinds import KINDS
from refsync.kinds.cli import Command, Parameter
from refsync.kinds.data import DataSource
from refsync.kinds.env import EnvSource, Variable
from refsync.kinds.events import EventSource
from refsync.kinds.mcp import Tool
from refsync.model.items import Item
from refsync.model.names import Name
from refsync.model.sources import Source
from refsync.schema.shape import MISSING

Found = Iterator[tuple[Difference, Flow]]


def compare_items(old: Source, new: Source) -> Found:
    """Each difference under its full name, with the way that values flow there."""
    flow = KINDS[new.kind].flow
    if isinstance(old, DataSource) and isinstance(new, DataSource):
        yield from ((each, flow) for each in compare_data(old.value, new.value))
        return
    if isinstance(old, EventSource) and isinstance(new, EventSource) and old.tag != new.tag:
        detail = value_change("tag", old.tag or MISSING, new.tag or MISSING)
        yield Difference("changed", detail, widens=YES if old.tag else NO), flow
    only_set = {Name().word(name) for name in new.sets} if isinstance(new, EnvSource) else set()
    schemas = Schemas(old.shapes, new.shapes)
    for each, way in _pair(old.root, new.root, flow, schemas):
        is_now_only_set = each.change == "removed" and each.name in only_set
        yield each._replace(newly_read=each.newly_read or is_now_only_set), way
    yield from schemas.differences()


def label(item: Item) -> Name:
    """A prompt may have the name of a tool, so a diff says which it means."""
    return Name().word("prompt").word(item.name.steps[0].text) if item.role == "prompt" else item.name


def _pair(old: Item, new: Item, flow: Flow, schemas: Schemas) -> Found:
    flow = _flow(old, flow)
    yield from ((each.under(label(new)), flow) for each in _facts(old, new))
    if not isinstance(new, Variable) or new.setting or {old.type, new.type}.isdisjoint(("", "any")):
        schemas.add(label(new), old.contents, new.contents, flow)  # a scan does not always find a type
    before, after = _declared(old), _declared(new)
    aliases = {alias: child for child in after.values() if child.role == "command" for alias in child.aliases}
    for key, child in before.items():
        if key in after:
            yield from _pair(child, after[key], flow, schemas)
        elif successor := aliases.get(child.name.last.rpartition(" ")[2]):
            detail = f"now `{successor.name}`; the old name still works"
            yield Difference("renamed", detail, name=child.name), flow
            yield from (each for each in _pair(child, successor, flow, schemas) if each[0].breaks(each[1]))
        elif child.role == "prompt" and old.role == "prompt":
            schemas.add(label(new), child.contents, new.contents, flow)
        else:
            is_hidden = isinstance(new, Command) and child.name.last in new.hidden
            yield from _with_subcommands(HIDDEN if is_hidden else REMOVED, child, flow)
    for child in (child for key, child in after.items() if key not in before):
        if child.role == "prompt" and old.role == "prompt":
            schemas.add(label(new), old.contents, child.contents, flow)
        else:
            is_needed = child.required and not (isinstance(child, Variable) and child.alias_of)
            yield from _with_subcommands(added(required=is_needed), child, flow)


def _with_subcommands(difference: Difference, item: Item, flow: Flow) -> Found:
    detail = "its structured result" if item.role == "result" else difference.detail
    yield difference._replace(name=label(item), detail=detail), _flow(item, flow)
    for command in item.commands if isinstance(item, Command) else ():
        yield from _with_subcommands(difference, command, flow)


def _flow(item: Item, outer: Flow) -> Flow:
    return "neither" if item.status else "out" if item.role == "result" else outer


def _declared(item: Item) -> dict[tuple[str, str], Item]:
    """A command compares its own parameters."""
    children = item.children[-len(item.declared) :] if item.declared else ()
    return {(each.role, each.name.last): each for each in children if not isinstance(each, Parameter)}


def _facts(old: Item, new: Item) -> Iterator[Difference]:
    yield from compare_facts(old, new)
    if new.role != "resource":  # its alias is only a label
        yield from spelling_changes("alias", old.aliases, new.aliases)
    match old, new:
        case Command() as before, Command() as after:
            yield from compare_command(before, after)
        case Tool(annotations=had), Tool(annotations=has):
            yield from compare_hints(had, has)
        case Variable(secret=was), Variable(secret=now) if was != now:
            yield Difference("changed", "now secret" if now else "no longer secret", newly_read=now)
