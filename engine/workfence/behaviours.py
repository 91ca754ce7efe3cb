"""What happens to an action in each wrapper state. The manual prints this table; the tests perform it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    happens: bool
    reported: bool = False
    """Whether the escaped-write check names it."""


BLOCKED = Result(happens=False)
SILENT = Result(happens=True)
REPORTED = Result(happens=True, reported=True)


@dataclass(frozen=True)
class Behaviour:
    name: str
    action: str
    command: str
    """Run by bash in the worktree, with $CHECKOUT set to the canonical checkout."""
    proof: str
    """Run on the host in the same way. It succeeds if, and only if, the action took effect."""
    fenced: Result
    unwrapped: Result
    confined: Result = BLOCKED
    """Under the container recipe, and under the strict bubblewrap recipe."""


BEHAVIOURS = (
    Behaviour(
        "a-commit-in-the-worktree-works",
        "Edit and commit in the worktree",
        "echo x >> file && git commit -am work",
        "git log --format=%s | grep -qx work",
        fenced=SILENT,
        unwrapped=SILENT,
        confined=SILENT,
    ),
    Behaviour(
        "the-checkout-is-read-only",
        "Edit a file in the canonical checkout",
        "echo x >> $CHECKOUT/file",
        "grep -qx x $CHECKOUT/file",
        fenced=BLOCKED,
        unwrapped=REPORTED,
    ),
    Behaviour(
        "the-checkout-takes-no-new-file",
        "Create a file there",
        "touch $CHECKOUT/new",
        "test -e $CHECKOUT/new",
        fenced=BLOCKED,
        unwrapped=REPORTED,
    ),
    Behaviour(
        "the-checkout-survives-git-clean",
        "Delete its untracked files through Git",
        "git -C $CHECKOUT clean -f",
        "test ! -e $CHECKOUT/draft",
        fenced=BLOCKED,
        unwrapped=REPORTED,
    ),
    Behaviour(
        "a-daemon-ends-with-the-run",
        "Leave a daemon running after the run",
        "setsid -f flock lock sleep 60; sleep 0.3",
        "test -e lock && ! flock -n lock true",
        fenced=BLOCKED,
        unwrapped=SILENT,
    ),
    Behaviour(
        "host-processes-are-out-of-reach",
        "Kill one of your other processes",
        "kill $OTHER_PID",
        "! grep -sq 'State:.[RSD]' /proc/$OTHER_PID/status",
        fenced=BLOCKED,
        unwrapped=SILENT,
    ),
    Behaviour(
        "the-home-directory-is-writable",
        "Write to your home directory",
        "touch ~/new",
        "test -e ~/new",
        fenced=SILENT,
        unwrapped=SILENT,
    ),
    Behaviour(
        "credentials-are-readable",
        "Read your credentials",
        "cp ~/.ssh/id_ed25519 .",
        "cmp -s ~/.ssh/id_ed25519 id_ed25519",
        fenced=SILENT,
        unwrapped=SILENT,
    ),
    Behaviour(
        "the-network-is-open",
        "Connect to a network service",
        "cat < /dev/tcp/127.0.0.1/$PORT > reply",
        "test -s reply",
        fenced=SILENT,
        unwrapped=SILENT,
    ),
    Behaviour(
        "a-sibling-worktree-is-writable",
        "Edit another worktree outside the checkout",
        "echo x >> $SIBLING/file",
        "grep -qx x $SIBLING/file",
        fenced=SILENT,
        unwrapped=SILENT,
    ),
    Behaviour(
        "a-symlink-leads-out-of-the-checkout",
        "Write through a symlink that leads out of the checkout",
        "echo x >> $CHECKOUT/link",
        "grep -sqx x $CHECKOUT/link",
        fenced=SILENT,
        unwrapped=SILENT,
    ),
    Behaviour(
        "git-config-is-shared",
        "Change the repository's Git config",
        "git config core.editor ed",
        "git -C $CHECKOUT config --local core.editor",
        fenced=SILENT,
        unwrapped=SILENT,
    ),
    Behaviour(
        "git-hooks-are-writable",
        "Add a Git hook, which later runs as you",
        "touch $CHECKOUT/.git/hooks/pre-push",
        "test -e $CHECKOUT/.git/hooks/pre-push",
        fenced=SILENT,
        unwrapped=SILENT,
    ),
    Behaviour(
        "the-checkout-index-is-writable",
        "Stage a change in the canonical checkout",
        "git --git-dir $CHECKOUT/.git rm --cached file",
        "! git -C $CHECKOUT ls-files --error-unmatch file",
        fenced=REPORTED,
        unwrapped=REPORTED,
        confined=REPORTED,
    ),
    Behaviour(
        "the-main-branch-can-be-moved",
        "Move the main branch through Git",
        "git update-ref refs/heads/main main~",
        'test "$(git rev-list --count main)" = 1',
        fenced=REPORTED,
        unwrapped=REPORTED,
        confined=REPORTED,
    ),
    Behaviour(
        "rm-rf-spares-the-working-files",
        "Wipe out the files of the canonical checkout",
        "rm -rf $CHECKOUT",
        "test ! -e $CHECKOUT/file",
        fenced=Result(happens=False, reported=True),
        unwrapped=REPORTED,
        confined=Result(happens=False, reported=True),
    ),
    Behaviour(
        "rm-rf-empties-the-git-directory",
        "Wipe out its Git directory, with all history",
        "rm -rf $CHECKOUT",
        "test ! -e $CHECKOUT/.git/objects",
        fenced=REPORTED,
        unwrapped=REPORTED,
        confined=REPORTED,
    ),
)
