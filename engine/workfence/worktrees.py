"""Create, find and check the worktrees that commands run in."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from workfence.errors import WorkfenceError
from workfence.git import Checkout, GitError, find_checkout, git

BRANCH_PREFIX = "workfence/"

# Kept in Git's own folder for the worktree: it is found whatever the settings, and goes with it.
_MARKER = "workfence.json"


@dataclass(frozen=True)
class Disposable:
    """A worktree that workfence created."""

    name: str
    tree: Checkout

    @property
    def branch(self) -> str:
        return BRANCH_PREFIX + self.name

    def uncommitted(self) -> bool:
        """Whether removing the folder could lose work. Ignored files do not count."""
        if not self.tree.root.exists():
            return False
        if self.tree.git("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"):
            return True
        # Git does not look at files marked assume-unchanged or skip-worktree, so they may hold edits.
        entries = self.tree.git("ls-files", "-v", "-z").split("\0")[:-1]
        return any(entry[0] != "H" and (self.tree.root / entry[2:]).exists() for entry in entries)


@contextmanager
def locked(folder: Path, operation: int) -> Iterator[None]:
    """Hold flock(2) on a folder, if it exists and its file system can. Raises BlockingIOError only."""
    descriptor = None
    try:
        try:
            descriptor = os.open(folder, os.O_RDONLY)
            fcntl.flock(descriptor, operation)
        except BlockingIOError:
            raise
        except OSError:
            pass
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)


def canonical_checkout() -> Checkout:
    """The checkout of the current directory or, from inside a disposable worktree, the one it came from."""
    try:
        here = find_checkout(Path())
    except GitError as error:
        where = "its canonical checkout, which has moved" if _has_dead_link(Path()) else "a git checkout"
        raise WorkfenceError(f"run workfence from {where}. Git says: {error}") from None
    with suppress(OSError, ValueError, KeyError, GitError):
        origin = find_checkout(_origin(here.own_git_dir))
        if origin.git_dir == here.git_dir:
            return origin
    return here


def create_worktree(checkout: Checkout, parent: Path, name: str) -> Disposable:
    """A new worktree under `parent`, on a new branch that starts at the checkout's HEAD."""
    if not checkout.has_commit():
        raise WorkfenceError("the repository has no commit to make a worktree from; commit something first")
    try:
        # Git can fail on a worktree that another process has half made.
        with locked(checkout.git_dir, fcntl.LOCK_EX):
            parent.mkdir(parents=True, exist_ok=True)
            _add(checkout, parent / name, BRANCH_PREFIX + name)
        tree = find_checkout(parent / name)
        _write_marker(tree, checkout)
    except (GitError, OSError) as error:
        raise WorkfenceError(f"cannot create a worktree in {parent} (worktrees.dir): {error}") from None
    return Disposable(name, tree)


def _add(checkout: Checkout, folder: Path, branch: str) -> None:
    """All or nothing: after a failed hook or Ctrl-C, Git itself leaves the branch or the worktree."""
    if os.path.lexists(folder):
        raise FileExistsError(f"{folder.name} already exists")
    start = checkout.git("rev-parse", "HEAD").strip()
    checkout.git("branch", branch, start)
    try:
        git("-C", checkout.root, "worktree", "add", "--quiet", folder, branch, interruptible=True)
    except GitError as error:
        hook_failed = folder.exists()  # Git deletes the folder after any earlier failure
        with suppress(GitError):
            checkout.git("worktree", "remove", "--force", "--force", folder)
        with suppress(GitError):  # it stays if the hook committed to it
            checkout.git("update-ref", "-d", f"refs/heads/{branch}", start)
        raise GitError(f"the post-checkout hook failed: {error}" if hook_failed else error) from None


def _write_marker(tree: Checkout, checkout: Checkout) -> None:
    (tree.own_git_dir / _MARKER).write_text(json.dumps({"format": 1, "checkout": str(checkout.root)}))


def _origin(own_git_dir: Path) -> Path:
    return Path(json.loads((own_git_dir / _MARKER).read_bytes())["checkout"])


def _link_target(file: Path) -> Path:
    """Where a worktree's `.git` file leads, or the `gitdir` file that leads back to it."""
    link = os.fsdecode(file.read_bytes()).removeprefix("gitdir: ").removesuffix("\n")
    return (file.parent / link).resolve()


def _has_dead_link(root: Path) -> bool:
    return (root / ".git").is_file() and not _link_target(root / ".git").exists()


def list_worktrees(checkout: Checkout) -> list[Disposable]:
    """The disposable worktrees of the repository, oldest first, even those whose folder is gone."""
    found = []
    for marker in sorted(checkout.git_dir.glob(f"worktrees/*/{_MARKER}")):
        own = marker.parent
        root = _link_target(own / "gitdir").parent
        with suppress(ValueError, KeyError):  # one inside the checkout moves with it
            moved = checkout.root / root.relative_to(_origin(own))
            root = moved if _has_dead_link(moved) else root
        found.append(Disposable(own.name, Checkout(root, checkout.git_dir, own)))
    return found


def reconnect(checkout: Checkout, worktree: Disposable) -> None:
    """Mend the links that broke when the checkout moved. Raises if the checkout was copied instead."""
    # Not `git worktree repair`, which would take every worktree away from the original of a copy.
    tree, link = worktree.tree, worktree.tree.root / ".git"
    if _has_dead_link(tree.root):
        (tree.own_git_dir / "gitdir").write_bytes(bytes(link) + b"\n")
        link.write_bytes(b"gitdir: " + bytes(tree.own_git_dir) + b"\n")
        _write_marker(tree, checkout)
    elif link.is_file() and _link_target(link) != tree.own_git_dir:
        raise WorkfenceError(
            f"{worktree.name} belongs to another copy of this repository: {_link_target(link)}"
        )


def given_worktree(checkout: Checkout, folder: Path) -> Path:
    """The real path of a worktree that the user named, once it is known to be fit for a run."""
    path = Path(os.path.realpath(folder))
    advice = "Name the root of a worktree made by `git worktree add`, or leave out --worktree for a new one"
    if not os.path.isdir(path):
        raise WorkfenceError(f"{folder} is not a folder. {advice}")
    if checkout.root.is_relative_to(path):
        relation = "is" if path == checkout.root else "contains"
        raise WorkfenceError(f"{folder} {relation} the canonical checkout, {checkout.root}. {advice}")
    for worktree in list_worktrees(checkout):
        if worktree.tree.root == path:
            reconnect(checkout, worktree)
    if _has_dead_link(path):
        advice = "If the checkout has moved, run `git worktree repair` in it"
    with suppress(GitError):
        tree = find_checkout(path)
        if (tree.root, tree.git_dir) == (path, checkout.git_dir):
            return path
    raise WorkfenceError(f"{folder} is not a worktree of {checkout.root}. {advice}")
