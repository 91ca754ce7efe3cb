"""The escaped-write check: compare the canonical checkout before and after a run."""

import logging
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from workfence.git import Checkout, GitError, find_checkout

log = logging.getLogger(__name__)

HEAD, INDEX, GIT_DIR = ".git/HEAD", ".git/index", ".git"

# --ignored=matching lists an ignored file such as .env, but does not walk an ignored folder.
_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"),
)
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}
_SUBMODULE = re.compile(r"\x00160000 \w+ \d\t([^\0]+)")


@dataclass(frozen=True)
class Snapshot:
    commit: str
    branch: str
    staged: frozenset[tuple[str, ...]]
    files: dict[str, tuple[str, tuple[int, ...]]]
    """Every path that is not clean: Git's record, and a fingerprint that shows further edits."""
    nested: dict[Checkout, "Snapshot"] = field(default_factory=dict)
    """The submodules and other repositories inside, whose files Git's status leaves out."""


def take_snapshot(checkout: Checkout) -> Snapshot:
    snapshot = _status(checkout)
    submodules = _SUBMODULE.findall("\0" + checkout.git("ls-files", "--stage", "-z"))
    folders = [path for path in snapshot.files if path.endswith("/")]
    nested = {}
    for folder in (checkout.root / path for path in (*submodules, *folders)):
        if not os.path.exists(folder / GIT_DIR):
            continue
        try:
            inner = find_checkout(folder)
            # Work is expected in a worktree of the same repository.
            if inner.root == folder and inner.git_dir != checkout.git_dir:
                nested[inner] = take_snapshot(inner)
        except GitError as error:
            log.warning("the escaped-write check skips %s: %s", folder, error)
    return replace(snapshot, nested=nested)


def escaped_writes(checkout: Checkout, before: Snapshot, own: Sequence[Path]) -> list[str]:
    """The paths that changed since `before`, relative to the checkout, but for those under `own`."""
    changed = _changes(checkout, before)
    for inner, was in before.nested.items():
        folder = inner.root.relative_to(checkout.root)
        changed.update(f"{folder}/{path}" for path in escaped_writes(inner, was, ()))
    inside = [path for path in own if checkout.root in path.parents]
    return sorted(path for path in changed if not any(map((checkout.root / path).is_relative_to, inside)))


def _status(checkout: Checkout) -> Snapshot:
    headers: dict[str, str] = {}
    staged: set[tuple[str, ...]] = set()
    files = {}
    for record in checkout.git(*_STATUS).split("\0")[:-1]:
        if record.startswith("# "):
            name, _, headers[name] = record[2:].partition(" ")
            continue
        *fields, path = record.split(" ", _FIELDS_BEFORE_PATH[record[0]])
        files[path] = (" ".join(fields), _fingerprint(checkout.root, path))
        if fields[0] == "u" or (fields[0] == "1" and fields[1][0] != "."):
            staged.add((path, fields[4], fields[7]))  # the mode and object name in the index
    return Snapshot(headers["branch.oid"], headers["branch.head"], frozenset(staged), files)


def _changes(checkout: Checkout, before: Snapshot) -> set[str]:
    try:
        after = _status(checkout)
    except GitError:
        return {GIT_DIR}  # Git could read the repository before the run, and now it cannot
    changed = {path for path in before.files | after.files if before.files.get(path) != after.files.get(path)}
    if (before.commit, before.branch) != (after.commit, after.branch):
        changed.add(HEAD)
    if before.commit != after.commit:
        # An edit that was then committed leaves a clean status. Either commit may not exist.
        with suppress(GitError):
            names = checkout.git("diff-tree", "-r", "-z", "--name-only", before.commit, after.commit, "--")
            changed.update(names.split("\0")[:-1])
    elif before.staged != after.staged:
        changed.add(INDEX)
    return changed


def _fingerprint(root: Path, path: str) -> tuple[int, ...]:
    if path.endswith("/"):  # an ignored folder, or a repository, which has a snapshot of its own
        return ()
    try:
        stat = os.lstat(os.path.join(root, path))
    except OSError:
        return ()
    return (stat.st_mode, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino)
