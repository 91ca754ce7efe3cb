"""The options and arguments of one command."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from refsync.diff.changes import (
    Difference,
    added,
    listed,
    narrowed,
    remarks,
    removed,
    requirement,
    transition,
    widened,
)
from refsync.kinds.cli import main_flag

Entry = dict[str, Any]

# Each type takes all that the types before it in a chain take.
_WIDER = (("integer", "number", "string"), ("int", "float", "str"), ("integer", "float", "text"))


def compare_command(old: Entry, new: Entry) -> Iterator[Difference]:
    yield from _spellings(old.get("aliases", []), new.get("aliases", []), "alias")
    if old.get("passthrough") and not new.get("passthrough"):
        yield narrowed("no longer takes options that it does not declare")
    elif new.get("passthrough") and not old.get("passthrough"):
        yield widened("now takes options that it does not declare")
    yield from _options(old.get("options", []), new.get("options", []))
    # An argument is known by its place: its name is only a placeholder.
    for before, after in zip_longest(old.get("arguments", []), new.get("arguments", [])):
        name = f" {(after or before)['name']}"
        if before and after:
            yield from (each._replace(name=name) for each in _parameter(before, after))
        else:
            yield removed(name) if before else added(name, required=after.get("required", False))


def _options(old: list[Entry], new: list[Entry]) -> Iterator[Difference]:
    before, after = ({flag: each for each in options for flag in each["flags"]} for options in (old, new))
    for option in old:
        kept = [flag for flag in option["flags"] if flag in after]
        gone = [flag for flag in option["flags"] if flag not in after]
        yield from (removed(f" {flag}") for flag in (gone if kept else [main_flag(gone)]))
        for successor in {id(after[flag]): after[flag] for flag in kept}.values():
            name = f" {main_flag([flag for flag in kept if after[flag] is successor])}"
            yield from (each._replace(name=name) for each in _parameter(option, successor))
    for option in new:
        fresh = [flag for flag in option["flags"] if flag not in before]
        if fresh == option["flags"]:
            yield added(f" {main_flag(fresh)}", required=option.get("required", False))
        else:
            yield from (added(f" {flag}") for flag in fresh)


def _parameter(old: Entry, new: Entry) -> Iterator[Difference]:
    yield from remarks(old, new)
    yield from requirement(old.get("required", False), new.get("required", False))
    yield from _spellings(old.get("env", []), new.get("env", []), "variable")
    if ("value" in old) != ("value" in new):
        yield narrowed("now takes a value" if "value" in new else "no longer takes a value")
        return
    if old.get("multiple", False) != new.get("multiple", False):
        yield widened("can now be repeated") if new.get("multiple") else narrowed("can no longer be repeated")
    had, has = set(old.get("choices", ())), set(new.get("choices", ()))
    if had and has:
        yield from [narrowed(f"can no longer be {listed(had - has)}")] if had - has else []
        yield from [widened(f"can now be {listed(has - had)}")] if has - had else []
    elif had or has:
        yield (
            narrowed(f"now limited to {listed(has)}")
            if has
            else widened(f"no longer limited to {listed(had)}")
        )
    elif detail := transition("type", old, new):
        types = old.get("type"), new.get("type")
        chain = next((chain for chain in _WIDER if set(types) <= set(chain)), None)
        if chain is None:
            yield Difference("unclassified", detail)
        else:
            yield (widened if chain.index(types[0]) < chain.index(types[1]) else narrowed)(detail)


def _spellings(old: list[str], new: list[str], what: str) -> Iterator[Difference]:
    yield from (narrowed(f"lost the {what} `{name}`") for name in old if name not in new)
    yield from (widened(f"gained the {what} `{name}`") for name in new if name not in old)
