"""Shares the pages of a large manual among processes."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Mapping

from refsync.findings import Finding

CHARACTERS_EACH = 250_000
"""With less to read, a process costs more than it saves."""
_MOST = 8

Check = Callable[[str], Iterable[Finding]]
_check: Check
"""A forked process inherits it, with the model, which could not be sent."""


def side_by_side(check: Check, texts: Mapping[str, str]) -> list[Finding]:
    """The findings of `check` for each path."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    cores = len(os.sched_getaffinity(0)) if can_fork else 1
    count = min(cores, _MOST, sum(map(len, texts.values())) // CHARACTERS_EACH)
    if count < 2:
        return [finding for path in texts for finding in check(path)]
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(count, get_context("fork"), _inherit, (check,)) as pool:
        return [finding for found in pool.map(_run, texts, chunksize=8) for finding in found]


def _inherit(check: Check) -> None:
    global _check
    _check = check


def _run(path: str) -> list[Finding]:
    return list(_check(path))
