"""The coding agents that workfence can launch, and the argv of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from workfence.placeholders import expand
from workfence.preamble import worker_prompt
from workfence.states import WrapperState


@dataclass(frozen=True)
class Invocation:
    argv: Sequence[str]
    """A template with {worktree}, {prompt}, and {arguments} for those that the user adds."""
    effect: str
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Harness:
    title: str
    checked_version: str
    """The release whose own parser accepted both argvs."""
    wrapped: Invocation
    unwrapped: Invocation
    login_folder: str
    key_variable: str
    caveat: str


def _codex(sandbox: str) -> list[str]:
    # The first two options parse only before `exec`. Codex's shared server would sit outside the wrapper.
    start = ["codex", "--ask-for-approval", "never", "--no-daemon", "exec", "{arguments}"]
    return [*start, "--sandbox", sandbox, "--cd", "{worktree}", "{prompt}"]


def _gemini(sandbox: str) -> list[str]:
    # Without --skip-trust, a headless run stops at a folder that it has not seen before.
    return [
        "gemini",
        "{arguments}",
        sandbox,
        "--approval-mode",
        "yolo",
        "--skip-trust",
        "--prompt",
        "{prompt}",
    ]


def _claude(*permissions: str) -> list[str]:
    # Some options take any number of values, so a flag must stand between them and the prompt.
    return ["claude", "{arguments}", "--permission-mode", "acceptEdits", *permissions, "--print", "{prompt}"]


HARNESSES = {
    "codex": Harness(
        title="Codex CLI",
        checked_version="0.177.3",
        wrapped=Invocation(_codex("danger-full-access"), "Native sandbox off; no approvals."),
        unwrapped=Invocation(_codex("workspace-write"), "Native sandbox on; no approvals."),
        login_folder="~/.codex",
        key_variable="CODEX_API_KEY",
        caveat="Its native sandbox is reported to block commits in a linked worktree.",
    ),
    "gemini": Harness(
        title="Gemini CLI",
        checked_version="0.72.0",
        # The variable outranks the flag. The flag is for a custom wrapper that drops variables.
        wrapped=Invocation(
            _gemini("--sandbox=false"), "Native sandbox off; no approvals.", {"GEMINI_SANDBOX": "false"}
        ),
        unwrapped=Invocation(
            _gemini("--sandbox"),
            "Native sandbox on; no approvals. Your environment can turn the sandbox off: with "
            "`GEMINI_SANDBOX=false`, or with any value in `SANDBOX`, which Gemini takes to mean that it "
            "is in a sandbox already.",
        ),
        login_folder="~/.gemini",
        key_variable="GEMINI_API_KEY",
        caveat="On Linux, its native sandbox needs a container engine such as Docker or Podman.",
    ),
    "claude": Harness(
        title="Claude Code",
        checked_version="2.1.358",
        wrapped=Invocation(
            _claude("--allowedTools", "Bash"),
            "Native sandbox as you set it; edits and shell commands allowed.",
        ),
        unwrapped=Invocation(
            _claude(), "Native sandbox as you set it; edits allowed, the rest by your own permission rules."
        ),
        login_folder="~/.claude",
        key_variable="ANTHROPIC_API_KEY",
        caveat="A headless run is denied any tool that would need approval.",
    ),
}


@dataclass(frozen=True)
class AgentTask:
    harness: str
    prompt: str
    arguments: Sequence[str] = ()

    def invocation(
        self, worktree: Path, checkout: Path, state: WrapperState, references: Sequence[Path] = ()
    ) -> tuple[list[str], dict[str, str]]:
        """The argv and the extra environment. The preamble keeps a prompt from reading as an option."""
        harness = HARNESSES[self.harness]
        chosen = harness.wrapped if state.wraps else harness.unwrapped
        prompt = worker_prompt(self.prompt, worktree, checkout, state, references)
        values = {"worktree": str(worktree), "prompt": prompt, "arguments": self.arguments}
        return expand(chosen.argv, values), dict(chosen.env)
