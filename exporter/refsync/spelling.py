"""Which known name a mistyped one was meant to be."""

import re
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=65536)
def squash(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", text).lower()


def is_compound(name: str) -> bool:
    """Made of several words, and so unlikely to be anything but a name."""
    return re.search(r"[^\W_][_.:/-]+[^\W_]|[a-z][A-Z]", name) is not None


def misspelt(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs in case and separators alone, by one slip, or if it is long, by two.

    A slip adds, drops or changes a letter, or swaps two. This is sure enough to call `name` a mistake.
    """
    from rapidfuzz.distance import OSA  # only mistakes pay for the import

    typed, close = squash(name), []
    for candidate in known:
        meant = squash(candidate)
        longest = max(len(typed), len(meant))
        allowed = 0 if longest < 4 else 1 if longest < 10 else 2
        slips = OSA.distance(typed, meant, score_cutoff=allowed)
        # `v1` and `v2` are two names, not one misspelt.
        if slips <= allowed and candidate != name and re.findall(r"\d", typed) == re.findall(r"\d", meant):
            close.append((slips, candidate))
    return min(close)[1] if typed and close else None


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name to suggest for one that is known to be wrong, if any is alike enough."""
    from rapidfuzz import fuzz, process

    names = sorted(known)
    alike = process.extractOne(name, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=cutoff * 100)
    return misspelt(name, names) or (alike[0] if alike else None)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to end an error with: the nearest name, else the first few that exist."""
    names = sorted(known)
    if match := nearest(name, names):
        return f"Did you mean `{match}`?"
    listed = ", ".join(f"`{each}`" for each in names[:12]) + (", …" if len(names) > 12 else "")
    return f"Known: {listed or 'none'}."
