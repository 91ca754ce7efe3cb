"""Run Git, and find the canonical checkout."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from workfence.errors import WorkfenceError

# Set inside Git hooks and aliases. They would aim Git at another checkout, whatever the current directory.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class GitError(WorkfenceError):
    """Git failed; the message is Git's own."""


@dataclass(frozen=True)
class Checkout:
    """A working tree and its metadata, as real paths: bubblewrap cannot mount on a symlink."""

    root: Path
    git_dir: Path
    """Shared by all worktrees of the repository."""
    own_git_dir: Path
    """Holds this tree's HEAD and index."""

    def git(self, *args: str | Path, interruptible: bool = False) -> str:
        # Named outright: were the metadata damaged, a search would find some enclosing repository.
        where = ("-C", self.root, "--git-dir", self.own_git_dir, "--work-tree", self.root)
        return git(*where, *args, interruptible=interruptible)

    def has_commit(self, ref: str = "HEAD") -> bool:
        return bool(self.git("rev-list", "--max-count=1", "--ignore-missing", ref, "--"))


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}


def git(*args: str | Path, interruptible: bool = False) -> str:
    """Git's output. Ctrl-C reaches Git only if `interruptible`, so that a check always completes."""
    try:
        result = subprocess.run(
            ["git", "--no-optional-locks", "-c", "core.fsmonitor=", *args],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=clean_environment(),
            start_new_session=not interruptible,
        )
    except OSError as error:
        raise WorkfenceError(f"cannot run git: {error.strerror}. Install Git and put it on PATH") from None
    if result.returncode:
        message = result.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise GitError(message or f"git ended with status {result.returncode}")
    return os.fsdecode(result.stdout)


def find_checkout(folder: Path) -> Checkout:
    """The working tree that holds `folder`. Raises GitError if there is none."""
    options = ("--show-toplevel", "--git-common-dir", "--git-dir")
    paths = git("-C", folder, "rev-parse", *options).removesuffix("\n").split("\n")
    if len(paths) != len(options):  # a path holds a newline, and rev-parse has no -z
        paths = [git("-C", folder, "rev-parse", option).removesuffix("\n") for option in options]
    return Checkout(*((folder / path).resolve() for path in paths))
