"""Remove a disposable worktree without losing a commit."""

import fcntl
import os
from pathlib import Path

from workfence.errors import WorkfenceError
from workfence.git import Checkout, GitError, git
from workfence.worktrees import Disposable, locked, reconnect


def remove_worktree(checkout: Checkout, worktree: Disposable, *, force: bool) -> list[str]:
    """Remove it, and return the branches that keep its commits. Raises if the worktree is kept."""
    root = worktree.tree.root
    try:
        with locked(checkout.git_dir, fcntl.LOCK_EX), locked(root, fcntl.LOCK_EX | fcntl.LOCK_NB):
            reconnect(checkout, worktree)
            if not force:
                _refuse_uncommitted(worktree)
            rescued = _rescue_commits(checkout, worktree)
            # Git wants --force for any worktree that has submodules; the check above stands in for its own.
            git("--git-dir", checkout.git_dir, "worktree", "remove", "--force", root)
            return _prune_branch(checkout, worktree.branch) + rescued
    except BlockingIOError:
        raise WorkfenceError(f"kept {worktree.name}: a command is running in it") from None
    except GitError as error:
        raise WorkfenceError(f"cannot remove {worktree.name}: {error}") from None


def _refuse_uncommitted(worktree: Disposable) -> None:
    kept = f"kept {worktree.name}: {worktree.tree.root}"
    try:
        if worktree.uncommitted():
            raise WorkfenceError(f"{kept} holds uncommitted work. Commit it, or discard it with --force")
    except GitError as error:
        raise WorkfenceError(
            f"{kept} may hold uncommitted work. Save it, then use --force. Git cannot tell: {error}"
        ) from None


def _rescue_commits(checkout: Checkout, worktree: Disposable) -> list[str]:
    """Give a branch to each line of commits that would be deleted with the worktree."""
    own = worktree.tree.own_git_dir
    branches = []
    for git_dir in (own, *_git_dirs(own / "modules"), *_nested_git_dirs(worktree.tree)):
        # Any folder will do as the work tree. The real one may be gone.
        here = Checkout(git_dir, git_dir, git_dir)
        for commit in _commits_only_here(here, shares_refs=git_dir == own):
            branch = f"{worktree.branch}-{commit[:8]}"
            if git_dir == own:
                checkout.git("update-ref", f"refs/heads/{branch}", commit)
            else:
                try:
                    here.git("send-pack", checkout.git_dir, f"{commit}:refs/heads/{branch}")
                except GitError as error:
                    raise WorkfenceError(
                        f"kept {worktree.name}: the commits of {git_dir} cannot be copied to a branch. "
                        f"Push them, or move or delete that repository. Git says: {error}"
                    ) from None
            branches.append(branch)
    return list(dict.fromkeys(branches))


def _commits_only_here(tree: Checkout, *, shares_refs: bool) -> list[str]:
    """The newest commit of each line that nothing outside the worktree holds."""
    tips = ["HEAD", *_reflog(tree, "HEAD")]
    if shares_refs:
        safe = ["--remotes", "--tags", "--branches"]
    else:
        # An inner repository's refs go with the worktree, so only what came from its remote is safe.
        safe = ["--remotes", *_shallow_ends(tree.git_dir)]
        tips += ["--branches" if tree.git("remote") else "--all", *_reflog(tree, "refs/stash")]
    lines = tree.git("rev-list", "--ignore-missing", "--parents", *tips, "--not", *safe, "--").splitlines()
    parents = {parent for line in lines for parent in line.split()[1:]}
    return sorted({line.split()[0] for line in lines} - parents)


def _shallow_ends(git_dir: Path) -> list[str]:
    """The commits at which a shallow clone ends. They were fetched, though perhaps from no branch."""
    shallow = git_dir / "shallow"
    return shallow.read_text().split() if shallow.exists() else []


def _reflog(tree: Checkout, ref: str) -> set[str]:
    """The commits that the ref has pointed to."""
    if tree.has_commit(ref):
        return set(tree.git("rev-list", "--walk-reflogs", ref, "--").split())
    reflog = tree.own_git_dir / "logs" / ref  # Git will not walk it from a branch that has no commit yet
    return (
        {line.split()[1].decode() for line in reflog.read_bytes().splitlines()} if reflog.exists() else set()
    )


def _git_dirs(top: Path) -> list[Path]:
    """The Git directories under a folder, with those of their submodules."""
    found = []
    for folder, subfolders, files in os.walk(top):
        if "HEAD" in files and {"objects", "refs"} <= set(subfolders):
            found.append(Path(folder))
            subfolders[:] = [name for name in subfolders if name == "modules"]
    return found


def _nested_git_dirs(tree: Checkout) -> list[Path]:
    """The repositories among the worktree's files, except those that are themselves committed files."""
    return [
        git_dir
        for git_dir in _git_dirs(tree.root)
        if not tree.git("--literal-pathspecs", "ls-files", "--", git_dir / "HEAD")
    ]


def _prune_branch(checkout: Checkout, branch: str) -> list[str]:
    """Delete the branch if the checkout's HEAD has all of its commits. Returns it if it stays."""
    if not checkout.git("branch", "--list", branch):
        return []
    try:
        checkout.git("merge-base", "--is-ancestor", f"refs/heads/{branch}", "HEAD")
        checkout.git("branch", "--delete", "--force", branch)
    except GitError:
        return [branch]
    return []
