"""How a run can end, and the exit status that goes with each ending."""

import errno
from dataclasses import dataclass
from enum import StrEnum

FAILED = 125  # as in env(1) and timeout(1): the launcher failed, not the command
GRACE_SECONDS = 2
MAX_SECONDS = 30 * 24 * 3600


class Outcome(StrEnum):
    EXITED = "exited"
    TIMED_OUT = "timed_out"
    INTERRUPTED = "interrupted"
    REFUSED = "refused"
    WRAPPER_FAILED = "wrapper_failed"
    NOT_EXECUTABLE = "not_executable"
    NOT_FOUND = "not_found"


EXIT_STATUSES = {
    Outcome.TIMED_OUT: 124,
    Outcome.REFUSED: FAILED,
    Outcome.WRAPPER_FAILED: FAILED,
    Outcome.NOT_EXECUTABLE: 126,
    Outcome.NOT_FOUND: 127,
}

OUTCOME_MEANINGS = {
    Outcome.EXITED: "The command ended by itself. Its status is passed on: 128 + N if signal N killed it.",
    Outcome.TIMED_OUT: "The time-out ended the command.",
    Outcome.INTERRUPTED: "Ctrl-C, signal N or a cancelled call ended the command. The status is 128 + N.",
    Outcome.REFUSED: "A required wrapper is unavailable, so nothing was launched.",
    Outcome.WRAPPER_FAILED: "bubblewrap failed, or a custom wrapper could not be created or started.",
    Outcome.NOT_EXECUTABLE: "The command cannot be executed, or is too long for the system.",
    Outcome.NOT_FOUND: "The command does not exist.",
}


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    exit_status: int
    detail: str | None = None


def failure(outcome: Outcome, detail: str) -> Ending:
    """An ending whose exit status is workfence's, not the command's."""
    return Ending(outcome, EXIT_STATUSES[outcome], detail)


def failed_start(outcome: Outcome, what: str, error: OSError) -> Ending:
    """The ending of a program that the system refused to start."""
    if error.errno == errno.E2BIG:  # the command's fault, even when the program is its wrapper
        return failure(
            Outcome.NOT_EXECUTABLE, "the command is too long for the system; put the long text in a file"
        )
    return failure(outcome, f"{what}: {error.strerror}")
