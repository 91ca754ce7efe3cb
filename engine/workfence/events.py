"""What workfence records about each run. Within one `format`, fields and events are only ever added."""

import os
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from workfence.outcomes import Outcome
from workfence.states import WrapperState


def as_text(value: str | os.PathLike[str]) -> str:
    """File names and arguments need not be UTF-8, but JSON must be: other bytes become \\xNN."""
    return os.fsencode(value).decode(errors="backslashreplace")


Text = Annotated[str, BeforeValidator(as_text)]
State = Annotated[WrapperState, Field(description="The wrapper state of the run.")]
Reason = Annotated[Text, Field(description="Why the wrapper is unavailable.")]
Cure = Annotated[str, Field(description="What would make it available.")]
Detail = Annotated[Text | None, Field(description="What went wrong, in words, or null.")]
HowItEnded = Annotated[
    Outcome, Field(description="How it ended. Only with `exited` is the exit status its own.")
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, json_schema_serialization_defaults_required=True)

    type: str
    format: Literal[1] = Field(default=1, description="The version of the record format.")
    time: datetime = Field(default_factory=lambda: datetime.now(UTC), description="When it happened, in UTC.")
    run_id: str = Field(description="The same in all events of one run or one `run_bash` call.")


class StateResolved(Record):
    """The settings and the probe resolved to a wrapper state. Every run starts with this event."""

    type: Literal["state_resolved"] = Field(default="state_resolved", description="The kind of event.")
    state: State
    mode: str = Field(description="The value of `sandbox.mode`, in its canonical spelling.")
    reason: Text | None = Field(description="Why nothing wraps the command, or null if something does.")


class Degraded(Record):
    """The process fence is unavailable and the mode is `auto`, so the command runs unwrapped."""

    type: Literal["degraded"] = Field(default="degraded", description="The kind of event.")
    reason: Reason
    cure: Cure


class RequiredUnavailable(Record):
    """A wrapper is required but unavailable. Nothing is launched, and the run ends with this event."""

    type: Literal["required_unavailable"] = Field(
        default="required_unavailable", description="The kind of event."
    )
    reason: Reason
    cure: Cure


class ReferenceFetchFailed(Record):
    """A reference repository could not be updated. The run goes on with the old copy, if there is one."""

    type: Literal["reference_fetch_failed"] = Field(
        default="reference_fetch_failed", description="The kind of event."
    )
    name: Text = Field(description="Its name in `references.repos`.")
    detail: Text = Field(description="What went wrong, in words. Credentials in an address are left out.")


class Launched(Record):
    """The command is handed to its wrapper, or started directly if there is none."""

    type: Literal["launched"] = Field(default="launched", description="The kind of event.")
    state: State
    command: list[Text] = Field(description="The argv, without the wrapper. An agent's includes its prompt.")
    harness: str | None = Field(description="The name of the coding agent, or null for a plain command.")
    worktree: Text = Field(description="Absolute path of the worktree.")


class LifecycleStep(Record):
    """The create command or the delete command of a custom wrapper ended."""

    type: Literal["lifecycle_step"] = Field(default="lifecycle_step", description="The kind of event.")
    step: Literal["create", "delete"] = Field(description="Which of the two it was.")
    outcome: HowItEnded
    exit_status: int = Field(description="0 if it succeeded.")
    detail: Detail


class EscapedWrite(Record):
    """The canonical checkout changed during the run. The check cannot tell who changed it."""

    type: Literal["escaped_write"] = Field(default="escaped_write", description="The kind of event.")
    state: State
    paths: list[Text] = Field(description="What changed, relative to the canonical checkout.")


class Finished(Record):
    """The run is over, and the escaped-write check is done."""

    type: Literal["finished"] = Field(default="finished", description="The kind of event.")
    state: State
    outcome: HowItEnded
    exit_status: int = Field(description="The exit status of the run.")
    detail: Detail
    seconds: float = Field(description="Time from the launch to the end of the command and its wrapper.")


Event = Annotated[
    StateResolved
    | Degraded
    | RequiredUnavailable
    | ReferenceFetchFailed
    | Launched
    | LifecycleStep
    | EscapedWrite
    | Finished,
    Field(discriminator="type"),
]
