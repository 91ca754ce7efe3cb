"""Names that the subject once had: by its notes, or by an older dataset."""

from collections.abc import Iterable
from typing import NamedTuple

from refsync.rules.names.index import Index, steps
from refsync.spelling import nearest


class Wrong(NamedTuple):
    """A name that does not exist."""

    name: str
    message: str
    remedy: str


def unknown(name: str, what: str, instead: str | None) -> Wrong:
    remedy = f"Did you mean `{instead}`?" if instead else "Correct it or remove it."
    return Wrong(name, f"`{name}` is not {what}.", remedy)


def renamed(name: str, present: str) -> Wrong:
    return Wrong(name, f"`{name}` has been renamed.", f"Use `{present}`.")


def lost(name: str, gained: Iterable[str], stem: str = "") -> Wrong:
    """`gained` are the names that have come in its part of the subject, which all start with `stem`."""
    names = list(gained)
    instead = names[0] if len(names) == 1 else nearest(name.removeprefix(stem), names)
    remedy = f"Did you mean `{stem}{instead}`?" if instead else "Remove it, or say what took its place."
    return Wrong(name, f"`{name}` no longer exists.", remedy)


class Past:
    def __init__(self, now: Index, then: Index | None) -> None:
        self.now, self.then = now, then
        self._renamed = {tuple(steps(former.replace("()", ""))): name for former, name in now.renamed.items()}

    def __bool__(self) -> bool:
        return bool(self.then or self._renamed)

    def full_name(self, name: str) -> Wrong | None:
        """For a variable, a tool, an event or a dotted key."""
        if not self or self.now.has(name):
            return None
        path = steps(name)
        for former, present in self._renamed.items():
            if former and len(former) <= len(path) and all(map(_same_step, former, path)):
                moved = ".".join([present, *path[len(former) :]])
                if moved == present or self.now.has(moved):
                    return renamed(name, moved)
        if not self.then or not self.then.has(name):
            return None
        for kind in ("variables", "tools", "events", "others"):
            if name in (before := getattr(self.then, kind)):
                return lost(name, set(getattr(self.now, kind)) - set(before))
        trail = max(self.now.trails(path), key=lambda each: len(each.known), default=None)
        if trail is None:
            return lost(name, ())
        before = {
            key
            for each in self.then.trails([*trail.known, ""])
            if each.rest == [""]
            for key in each.slot.named
        }
        stem = "".join(f"{step}." for step in trail.known)
        gained = [".".join([key, *trail.rest[1:]]) for key in trail.slot.named - before]
        return lost(name, [each for each in gained if self.now.has(stem + each)], stem)

    def last_part(self, word: str) -> Wrong | None:
        """For a key, a parameter or a field that is named without what it belongs to."""
        if not self or word in self.now.words:
            return None
        for former, present in self._renamed.items():
            if len(former) > 1 and former[-1] == word:
                return renamed(word, present)
        if self.then and word in self.then.members:
            gained = self.now.members - self.then.members
            return lost(word, gained)
        return None


def _same_step(former: str, step: str) -> bool:
    return former == step or former.startswith("<")
