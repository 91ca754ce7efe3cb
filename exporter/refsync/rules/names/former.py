"""Names that the subject once had: by its notes, or by an older dataset."""

from collections.abc import Iterable

from refsync.model.names import Name
from refsync.rules.context import Context
from refsync.rules.known import holder
from refsync.rules.problems import Problem
from refsync.spelling import nearest


def renamed(name: str, present: str, replacement: str) -> Problem:
    is_literal = not any(mark in replacement for mark in "<[(")
    return Problem(name, f"`{name}` has been renamed.", f"Use `{present}`.", replacement * is_literal)


def lost(name: str, gained: Iterable[str], stem: str = "") -> Problem:
    """`gained` are the names that have come in its part of the subject, which all start with `stem`."""
    names = list(gained)
    instead = names[0] if len(names) == 1 else nearest(name.removeprefix(stem), names)
    remedy = f"Did you mean `{stem}{instead}`?" if instead else "Remove it, or say what took its place."
    return Problem(name, f"`{name}` no longer exists.", remedy)


def former_name(name: str, context: Context) -> Problem | None:
    """For a variable, a tool, an event or a dotted key."""
    now, then = context.now, context.then
    if not (then or now.renamed) or now.has(name):
        return None
    keys = Name.parse(name).keys
    for former, present in now.renamed.items():
        old = Name.parse(former).keys
        if old and len(old) <= len(keys) and all(map(_same_key, old, keys)):
            moved = ".".join([present, *keys[len(old) :]])
            if moved == present or now.has(moved):
                return renamed(name, moved, moved)
    if not then or not then.has(name):
        return None
    for kind in ("variables", "tools", "events", "others"):
        if name in (before := getattr(then, kind)):
            return lost(name, set(getattr(now, kind)) - set(before))
    lookup = max(now.lookups(keys), key=lambda each: len(each.found), default=None)
    if lookup is None:
        return lost(name, ())
    earlier = (each.item for each in then.lookups([*lookup.found, ""]) if each.rest == ("",))
    new = holder(lookup.item).contents.named.difference(*(holder(item).contents.named for item in earlier))
    stem = "".join(f"{key}." for key in lookup.found)
    gained = [".".join([key, *lookup.rest[1:]]) for key in new]
    return lost(name, [each for each in gained if now.has(stem + each)], stem)


def former_key(word: str, context: Context) -> Problem | None:
    """For a key, a parameter or a field that is named without what it belongs to."""
    now, then = context.now, context.then
    if not (then or now.renamed) or word in now.words:
        return None
    for former, present in now.renamed.items():
        old, new = Name.parse(former), Name.parse(present)
        if len(old.keys) > 1 and old.last == word:
            return renamed(word, present, new.last if old.parent == new.parent else "")
    return lost(word, now.keys.keys() - then.keys.keys()) if then and word in then.keys else None


def _same_key(former: str, key: str) -> bool:
    return former == key or former.startswith("<")
