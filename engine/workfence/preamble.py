"""What a coding agent is told before its prompt."""

from collections.abc import Sequence
from pathlib import Path

from workfence.states import STATE_MEANINGS, WrapperState

PREAMBLE = """\
Your current directory, {worktree}, is the root of a git worktree.
Absolute paths into the canonical repository, {checkout}, belong to a different checkout. \
If the task names such a path, use the same relative path in this worktree.
Edit only this worktree.
The wrapper state is {state}. {meaning}

{prompt}"""

REFERENCES_PREAMBLE = """\
These folders are copies of other repositories, for reference only. Read them, but do not work in them:
{folders}

"""


def worker_prompt(
    prompt: str, worktree: Path, checkout: Path, state: WrapperState, references: Sequence[Path] = ()
) -> str:
    if references:
        prompt = REFERENCES_PREAMBLE.format(folders="\n".join(f"- {each}" for each in references)) + prompt
    return PREAMBLE.format(
        worktree=worktree, checkout=checkout, state=state, meaning=STATE_MEANINGS[state], prompt=prompt
    )
