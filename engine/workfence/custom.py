"""A custom wrapper: the operator's create, wrap and delete commands."""

import logging
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from workfence.config import Sandbox
from workfence.git import Checkout
from workfence.outcomes import Ending, Outcome, failed_start, failure
from workfence.placeholders import expand, names_in
from workfence.process import Process, Stop, run_process
from workfence.programs import cannot_start

log = logging.getLogger(__name__)

Step = Literal["create", "delete"]
Values = Mapping[str, str | Sequence[str]]

_MESSAGE_BYTES = 2000


def missing_program(sandbox: Sandbox, checkout: Checkout | None) -> str | None:
    """What is wrong with the first program that cannot start, as far as is known before a run."""
    known = _fixed_values(sandbox, checkout) if checkout else {}
    for key, template in sandbox.templates.items():
        if set(names_in(template[:1])) <= known.keys():
            ending = cannot_start(expand(template[:1], known)[0], checkout.root if checkout else Path())
            if ending:
                return f"{ending.detail} ({key})"
    return None


def run_wrapped(
    sandbox: Sandbox,
    checkout: Checkout,
    run_id: str,
    process: Process,
    record: Callable[[Step, Ending], None],
    references: Path | None = None,
) -> Ending:
    """Create, run the process under the wrapper, and delete whatever came of the first two."""
    values = _fixed_values(sandbox, checkout)
    values |= {"worktree": str(process.cwd), "run_id": run_id, "references": str(references)}

    def lifecycle(step: Step, template: list[str], stop: Stop) -> Ending:
        if not template:
            return Ending(Outcome.EXITED, 0)
        # Never the worktree, which may be gone by now. So may the checkout.
        cwd = checkout.root if checkout.root.is_dir() else Path("/")
        argv = _argv(template, values, checkout)
        env = {**process.env, "PWD": str(cwd)}
        ending = _run_step(step, Process(argv, cwd, env, sandbox.lifecycle_timeout, stop))
        record(step, ending)
        return ending

    try:
        created = lifecycle("create", sandbox.create_command, process.stop)
        if created.exit_status:
            return process.stop.ending() or failure(Outcome.WRAPPER_FAILED, str(created.detail))
        template = sandbox.command if "{command}" in sandbox.command else [*sandbox.command, "{command}"]
        argv = _argv(template, {**values, "command": process.argv}, checkout)
        try:
            return run_process(replace(process, argv=argv))
        except OSError as error:
            return failed_start(Outcome.WRAPPER_FAILED, f"cannot start the custom wrapper {argv[0]}", error)
    finally:
        deleted = lifecycle("delete", sandbox.delete_command, Stop())
        if deleted.exit_status:
            log.warning("%s", deleted.detail)


def _fixed_values(sandbox: Sandbox, checkout: Checkout) -> dict[str, str]:
    return {"checkout": str(checkout.root), "git_dir": str(checkout.git_dir), "image": sandbox.image or ""}


def _argv(template: list[str], values: Values, checkout: Checkout) -> list[str]:
    program, *arguments = expand(template, values)
    # ./wrap.sh means the canonical checkout's copy: the agent can edit the worktree's.
    return [str(checkout.root / program) if os.sep in program else program, *arguments]


def _run_step(step: Step, process: Process) -> Ending:
    # A file, not a pipe: the create command may leave a daemon that goes on writing.
    with tempfile.TemporaryFile() as output:
        try:
            ending = run_process(replace(process, output=output), keep_children=True)
        except OSError as error:
            ending = failure(Outcome.WRAPPER_FAILED, f"{process.argv[0]}: {error.strerror}")
        if ending.exit_status == 0:
            return ending
        output.seek(max(0, output.seek(0, os.SEEK_END) - _MESSAGE_BYTES))
        said = output.read(_MESSAGE_BYTES).decode(errors="replace").strip()
    why = ending.detail or f"exit status {ending.exit_status}"
    return replace(ending, detail=f"the {step} command failed ({why})" + (f": {said}" if said else ""))
