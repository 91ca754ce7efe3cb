"""The one launch path, taken by plain commands, coding agents and `run_bash` alike."""

import fcntl
import logging
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from workfence import custom, escapes, events, fence
from workfence.engine import Engine
from workfence.errors import WorkfenceError
from workfence.git import GitError, clean_environment
from workfence.harnesses import AgentTask
from workfence.locations import REFERENCES_VARIABLE
from workfence.outcomes import Ending, Outcome, failed_start, failure
from workfence.output import CappedOutput
from workfence.process import Process, Stop, run_process
from workfence.programs import cannot_start
from workfence.references import held_references
from workfence.states import WrapperState
from workfence.worktrees import locked

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    run_id: str
    ending: Ending
    worktree: Path | None = None
    seconds: float = 0
    escaped_writes: Sequence[str] = ()


def launch(
    engine: Engine,
    job: Sequence[str] | AgentTask,
    get_worktree: Callable[[str], Path],
    *,
    stop: Stop,
    timeout: float | None = None,
    output: CappedOutput | None = None,
) -> Run:
    """Run a job to its end. `get_worktree` is called with the run id, and only if the run may go ahead."""
    run_id = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(3)}"
    state, record = engine.wrapper.state, engine.events.append
    if refusal := _announce_state(engine, run_id):
        return Run(run_id, refusal)
    with _references(engine, run_id, stop) as references:
        worktree = _unless_stopped(stop, lambda: get_worktree(run_id))
        if isinstance(worktree, Ending):
            record(events.Finished(run_id=run_id, state=state, seconds=0, **vars(worktree)))
            return Run(run_id, worktree)
        try:
            before = escapes.take_snapshot(engine.checkout)
        except GitError as error:
            raise WorkfenceError(
                f"nothing was launched: Git cannot read the canonical checkout: {error}"
            ) from None
        argv, env = _command(engine, job, worktree, references)
        harness = job.harness if isinstance(job, AgentTask) else None

        record(
            events.Launched(run_id=run_id, state=state, command=argv, harness=harness, worktree=str(worktree))
        )
        started = time.monotonic()
        with locked(worktree, fcntl.LOCK_SH):  # tells `worktree remove` that it is in use
            process = Process(argv, worktree, env, timeout, stop, output)
            ending = stop.ending() or _run(engine, run_id, process, references)
        seconds = round(time.monotonic() - started, 3)

    own = (worktree, engine.worktrees_dir, engine.references_dir, engine.events.path)
    if escaped := escapes.escaped_writes(engine.checkout, before, own):
        record(events.EscapedWrite(run_id=run_id, state=state, paths=escaped))
    record(events.Finished(run_id=run_id, state=state, seconds=seconds, **vars(ending)))
    return Run(run_id, ending, worktree, seconds, escaped)


def _unless_stopped(stop: Stop, step: Callable[[], Path]) -> Path | Ending:
    try:
        return stop.ending() or step()
    except WorkfenceError:
        if ending := stop.ending():  # Git failed because Ctrl-C reached it too
            return ending
        raise


def _references(engine: Engine, run_id: str, stop: Stop) -> AbstractContextManager[Path | None]:
    def report(name: str, detail: str) -> None:
        engine.events.append(events.ReferenceFetchFailed(run_id=run_id, name=name, detail=detail))
        log.warning("cannot update the reference %s; any old copy is used instead: %s", name, detail)

    settings = engine.config.references
    if not settings.repos and not engine.config.sandbox.uses("references"):
        return nullcontext()
    return held_references(settings, engine.references_dir, engine.checkout.root, stop, report)


def _command(
    engine: Engine, job: Sequence[str] | AgentTask, worktree: Path, references: Path | None
) -> tuple[list[str], dict[str, str]]:
    """The argv and the environment."""
    env = clean_environment() | {"PWD": str(worktree)}
    env.pop(REFERENCES_VARIABLE, None)  # an outer run's
    if references:
        env[REFERENCES_VARIABLE] = str(references)
    if not isinstance(job, AgentTask):
        return list(job), env
    copies = sorted(references.glob("*")) if references else []
    argv, more = job.invocation(worktree, engine.checkout.root, engine.wrapper.state, copies)
    return argv, env | more


def _announce_state(engine: Engine, run_id: str) -> Ending | None:
    """Record the wrapper state, and return the ending of a run that it forbids."""
    wrapper, record = engine.wrapper, engine.events.append
    mode = engine.config.sandbox.mode
    record(events.StateResolved(run_id=run_id, state=wrapper.state, mode=mode, reason=wrapper.reason))
    if wrapper.state is not WrapperState.UNAVAILABLE:
        return None
    reason, cure = str(wrapper.reason), str(wrapper.cure)
    if not wrapper.go:
        record(events.RequiredUnavailable(run_id=run_id, reason=reason, cure=cure))
        return failure(Outcome.REFUSED, "a wrapper is required but unavailable, so nothing was launched")
    record(events.Degraded(run_id=run_id, reason=reason, cure=cure))
    log.warning("the process fence is unavailable, so the command runs unwrapped. %s. %s", reason, cure)
    return None


def _run(engine: Engine, run_id: str, process: Process, references: Path | None) -> Ending:
    def record_step(step: custom.Step, ending: Ending) -> None:
        engine.events.append(events.LifecycleStep(run_id=run_id, step=step, **vars(ending)))

    if engine.wrapper.state is WrapperState.CUSTOM_WRAPPER:
        # The command may exist only inside the wrapper, so it is not looked up here.
        return custom.run_wrapped(
            engine.config.sandbox, engine.checkout, run_id, process, record_step, references
        )
    if ending := cannot_start(process.argv[0], process.cwd):
        return ending
    bwrap = engine.wrapper.bwrap
    try:
        if bwrap:
            return fence.run_fenced(bwrap, engine.checkout, process, read_only=engine.references_dir)
        return run_process(process)
    except OSError as error:
        outcome = Outcome.WRAPPER_FAILED if bwrap else Outcome.NOT_EXECUTABLE
        return failed_start(outcome, f"cannot execute {bwrap or process.argv[0]}", error)
