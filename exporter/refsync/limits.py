"""How big and how deep an input may be."""

from collections.abc import Callable, Iterable
from typing import Any

from refsync.errors import RefsyncError

MAX_BYTES = 20_000_000
MAX_VALUES = 1_000_000
MAX_DEPTH = 200


def check_limits(root: Any, members: Callable[[Any], Iterable[Any]], shown: str) -> None:
    """Walk a tree level by level, so that a shared or cyclic part counts as often as it is reached."""
    level, count = [root], 0
    for _ in range(MAX_DEPTH):
        below: list[Any] = []
        for node in level:
            below += members(node)
            if count + len(below) > MAX_VALUES:
                raise too_big(shown)
        if not below:
            return
        level, count = below, count + len(below)
    raise too_deep(shown)


def too_deep(shown: str) -> RefsyncError:
    return RefsyncError(f"{shown}: values are nested past the limit of {MAX_DEPTH} levels")


def too_big(shown: str) -> RefsyncError:
    return RefsyncError(f"{shown}: over the limit of {MAX_VALUES:,} values (a YAML alias counts as expanded)")
