"""When one name is a slip of the hand for another."""

import re
from collections.abc import Iterable
from functools import lru_cache

from refsync.schema.dialects import squash

_squash = lru_cache(maxsize=65536)(squash)


def is_compound(name: str) -> bool:
    """Made of several words, and so unlikely to be anything but a name."""
    return re.search(r"[^\W_][_.:/-]+[^\W_]|[a-z][A-Z]", name) is not None


def misspelt(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs in case and separators alone, by one slip, or if it is long, by two."""
    typed = _squash(name)
    matches = []
    for candidate in known:
        meant = _squash(candidate)
        longest = max(len(typed), len(meant))
        allowed = 0 if longest < 4 else 1 if longest < 10 else 2
        # `v1` and `v2` are two names, not one misspelt.
        if abs(len(typed) - len(meant)) <= allowed and candidate != name and _digits(typed) == _digits(meant):
            matches += [(slips, candidate) for slips in range(allowed + 1) if _within(typed, meant, slips)]
    return min(matches)[1] if typed and matches else None


def _digits(name: str) -> str:
    return "" if name.isalpha() else re.sub(r"\D", "", name)


def _within(a: str, b: str, slips: int) -> bool:
    """A slip adds, drops or changes a letter, or swaps two."""
    if a == b or not slips:
        return a == b
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])] + ([(a[2:], b[2:])] if a[:2] == b[1::-1] else [])
    return any(_within(x, y, slips - 1) for x, y in rests)
