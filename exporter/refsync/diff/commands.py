"""The options and arguments of one command."""

from collections.abc import Iterator
from itertools import combinations, zip_longest

from refsync.diff.changes import REMOVED, Difference, added, narrowed, spelling_changes, widened
from refsync.diff.facts import compare_facts
from refsync.kinds.cli import Command, Parameter, main_flag
from refsync.model.names import Name

HIDDEN = Difference("changed", "now left out of the help; it still works")


def compare_command(old: Command, new: Command) -> Iterator[Difference]:
    if old.passthrough and not new.passthrough:
        yield narrowed("no longer takes options that it does not declare")
    elif new.passthrough and not old.passthrough:
        yield widened("now takes options that it does not declare", newly_read=True)
    yield from _exclusions(old, new)
    yield from _options(old, new)
    # An argument is known by its place: its name is only a placeholder.
    for before, after in zip_longest(old.arguments, new.arguments):
        name = Name().word((after or before).name.last)
        if before and after:
            yield from (each.under(name) for each in _parameter(before, after))
        else:
            yield (REMOVED if before else added(required=after.required)).under(name)


def _flags(command: Command) -> dict[str, Parameter]:
    """The options that it takes, by each spelling, with those that are passed down to it."""
    above = _flags(command.parent) if isinstance(command.parent, Command) else {}
    own = {flag: option for option in command.options for flag in option.flags}
    return {flag: option for flag, option in above.items() if option.inherited} | own


def _options(old: Command, new: Command) -> Iterator[Difference]:
    before, after = _flags(old), _flags(new)
    pairs: dict[tuple[Parameter | None, Parameter | None], list[str]] = {}
    for flag in before | after:
        pairs.setdefault((before.get(flag), after.get(flag)), []).append(flag)
    for (was, now), flags in pairs.items():
        name = Name().word(main_flag(flags))
        if not (was and was.parent is old) and not (now and now.parent is new):
            continue  # listed under the command that passes it down
        if was and now:
            yield from (each.under(name) for each in _parameter(was, now))
            if was.inherited and not now.inherited and not _all_take(new.commands, flags):
                yield narrowed("its subcommands no longer take it").under(name)
        elif was:
            gone = flags if len(flags) < len(was.flags) else [name.last]
            yield from (_lost(flag, was, new).under(Name().word(flag)) for flag in gone)
        elif now and len(flags) == len(now.flags):
            yield added(required=now.required).under(name)
        else:
            yield from (added().under(Name().word(flag)) for flag in flags)


def _lost(flag: str, option: Parameter, command: Command) -> Difference:
    if option.inherited and command.commands and _all_take(command.commands, [flag]):
        return Difference("changed", "moved to its subcommands")
    return HIDDEN if flag in command.hidden else REMOVED


def _all_take(commands: list[Command], flags: list[str]) -> bool:
    return all(_flags(each).keys() >= set(flags) and _all_take(each.commands, flags) for each in commands)


def _parameter(old: Parameter, new: Parameter) -> Iterator[Difference]:
    yield from compare_facts(old, new)
    yield from spelling_changes("variable", old.env, new.env)
    if bool(old.value) != bool(new.value) and not new.value_optional:
        yield narrowed("now takes a value" if new.value else "no longer takes a value")
    elif old.value_optional and not new.value_optional:
        yield narrowed("now needs a value")
    elif bool(old.value) != bool(new.value):
        yield widened("can now take a value")
    if old.multiple != new.multiple:
        yield widened("can now be repeated") if new.multiple else narrowed("can no longer be repeated")


def _exclusions(old: Command, new: Command) -> Iterator[Difference]:
    had = {pair for group in old.exclusive for pair in combinations(sorted(group.names), 2)}
    for group in new.exclusive:
        known = sorted(name for name in group.names if old.child(name))
        for one, other in set(combinations(known, 2)) - had:
            yield narrowed(f"`{one}` and `{other}` can no longer be given together", newly_read=True)
        was_needed = any(each.required and set(each.names) <= set(group.names) for each in old.exclusive)
        if group.required and not was_needed and not any(getattr(old.child(n), "required", 0) for n in known):
            yield narrowed(f"now needs one of `{'`, `'.join(sorted(group.names))}`", newly_read=True)
