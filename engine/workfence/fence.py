"""The process fence: bubblewrap's argv, the probe that proves it works, and a run inside it."""

import os
import re
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workfence.git import Checkout, clean_environment
from workfence.outcomes import GRACE_SECONDS, Ending, Outcome, failure
from workfence.output import CappedOutput
from workfence.process import Process, Stop, run_process

_PROBE_SECONDS = 10

# A plain --bind of / would make /dev/null unusable. Processes end with the run only if there is
# both a PID namespace and --die-with-parent.
_NAMESPACES = ("--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--die-with-parent")


def fence_options(checkout: Checkout | None, worktree: Path | None = None) -> list[str]:
    options = list(_NAMESPACES)
    if checkout:
        options += ["--ro-bind", str(checkout.root), str(checkout.root)]
        # The later mount wins. A path outside the checkout is writable already, and binding it
        # would break renames out of it or, if it holds the checkout, undo the line above.
        for path in (checkout.git_dir, worktree):
            if path and checkout.root in path.parents:
                options += ["--bind", str(path), str(path)]
    if worktree:
        options += ["--chdir", str(worktree)]
    return options


def probe(bwrap: str, checkout: Checkout | None, worktree: Path | None = None) -> str | None:
    """Set up the real fence and look at it from inside. Returns what went wrong, if anything."""
    script = 'test ! -w "$1" || { echo "the canonical checkout stayed writable"; exit 1; }'
    command = ["/bin/sh", "-c", script, "sh", str(checkout.root) if checkout else ""]
    output = CappedOutput(2000)
    argv = [bwrap, *fence_options(checkout, worktree), "--", *command]
    try:
        ending = run_process(Process(argv, Path("/"), clean_environment(), _PROBE_SECONDS, Stop(), output))
    except OSError as error:
        return f"{bwrap}: {error.strerror}"
    if ending.exit_status == 0:
        return None
    return " ".join(output.text().split()) or ending.detail or f"exit status {ending.exit_status}"


def run_fenced(bwrap: str, checkout: Checkout, process: Process, read_only: Path | None = None) -> Ending:
    """Run the process inside the fence. On return, nothing that it started is left."""
    with tempfile.TemporaryFile() as report:
        options = [*fence_options(checkout, process.cwd), "--json-status-fd", str(report.fileno())]
        if read_only and read_only.is_dir():
            options += ["--ro-bind", str(read_only), str(read_only)]
        fenced = replace(process, argv=[bwrap, *options, "--", *process.argv])
        ending = run_process(fenced, pass_fds=[report.fileno()], ask_to_end=_signal_inside)
        report.seek(0)
        status = report.read()
    if init := re.search(rb'"child-pid": *(\d+)', status):
        _await_teardown(int(init[1]))
    # bubblewrap exits 1 for its own failures, and reports an exit code only if the command ran.
    if ending.outcome is not Outcome.EXITED or b'"exit-code"' in status:
        return ending
    if (signum := ending.exit_status - 128) > 0:  # such as from `kill 0`, since they share a process group
        return Ending(
            Outcome.INTERRUPTED, ending.exit_status, f"signal {signum} ended bubblewrap and the command"
        )
    if problem := probe(bwrap, checkout, process.cwd):
        return failure(Outcome.WRAPPER_FAILED, f"bubblewrap failed, so the command did not run: {problem}")
    return failure(Outcome.NOT_EXECUTABLE, f"bubblewrap could not execute {process.argv[0]}")


def _descendants(pid: int) -> list[int]:
    found = [pid]
    for parent in found:
        with suppress(OSError):  # it ended meanwhile
            for thread in os.listdir(f"/proc/{parent}/task"):
                found += map(int, Path(f"/proc/{parent}/task/{thread}/children").read_text().split())
    return found[1:]


def _signal_inside(bwrap_pid: int, signum: int) -> None:
    # bubblewrap forwards nothing: signalled itself, it dies and the command gets SIGKILL.
    for pid in _descendants(bwrap_pid):
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, signum)


def _await_teardown(init_pid: int) -> None:
    # The kernel empties the namespace after bubblewrap has gone.
    deadline = time.monotonic() + GRACE_SECONDS
    while _descendants(init_pid) and time.monotonic() < deadline:
        time.sleep(0.005)
