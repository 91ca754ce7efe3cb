"""Every setting, described once. `workfence.layers` reads them from files and the environment."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from workfence.placeholders import names_in
from workfence.values import (
    Age,
    LifecycleTemplate,
    ModeName,
    Repositories,
    Seconds,
    Size,
    Word,
    WrapperTemplate,
)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Sandbox(Section):
    """What wraps each command."""

    mode: ModeName = Field(
        default="auto", description="Whether commands are wrapped, and what happens when they cannot be."
    )
    command: WrapperTemplate = Field(
        default=[],
        description="The argv template of a custom wrapper, which takes the place of the process fence. "
        "The command is appended, or put at `{command}`.",
    )
    create_command: LifecycleTemplate = Field(
        default=[],
        description="An argv template that runs before the custom wrapper, once per command. "
        "If it fails, the command is not launched.",
    )
    delete_command: LifecycleTemplate = Field(
        default=[],
        description="An argv template that runs after the custom wrapper, "
        "also after a failure, a time-out or an interrupt.",
    )
    lifecycle_timeout: Seconds = Field(
        default=30, description="Seconds that the create command and the delete command may each take."
    )
    image: Word | None = Field(
        default=None, description="The value of the `{image}` placeholder, usually a container image."
    )

    @property
    def templates(self) -> dict[str, list[str]]:
        """The custom wrapper's templates that are set, by key."""
        keys = ("command", "create_command", "delete_command")
        return {f"sandbox.{key}": getattr(self, key) for key in keys if getattr(self, key)}

    def uses(self, placeholder: str) -> bool:
        return any(placeholder in names_in(template) for template in self.templates.values())


class Worktrees(Section):
    """Disposable worktrees."""

    dir: Word | None = Field(
        default=None,
        description="The folder in which disposable worktrees are created. "
        "By default, `worktrees` in the repository's state folder.",
    )


class References(Section):
    """Read-only copies of other repositories, for a command to consult."""

    repos: Repositories = Field(
        default={},
        description="The repositories to copy. Each key is a folder name, and its value is the address "
        "or path that you would give to `git clone`.",
    )
    ttl: Age = Field(
        default=600, description="Seconds before a copy is fetched again. With 0, every run fetches."
    )
    timeout: Seconds = Field(
        default=30, description="Seconds that a fetch may take before the run goes on without it."
    )

    @model_validator(mode="before")
    @classmethod
    def _skip_the_variable_of_an_outer_run(cls, values: object) -> object:
        """WORKFENCE_REFERENCES_DIR is set for commands, which may start workfence, and reads as a key."""
        return {key: values[key] for key in values if key != "dir"} if isinstance(values, dict) else values


class Events(Section):
    """The event log."""

    file: Word | None = Field(
        default=None,
        description="The JSON Lines file to which events are appended. "
        "By default, `events.jsonl` in the repository's state folder.",
    )


class Mcp(Section):
    """Limits of the MCP server."""

    timeout: Seconds = Field(
        default=120, description="Seconds that a `run_bash` command may take when the call sets no time-out."
    )
    max_output_bytes: Size = Field(
        default=65536,
        description="Bytes of output that `run_bash` returns. Longer output loses its middle.",
    )


class Config(BaseSettings):
    """The settings of workfence."""

    model_config = SettingsConfigDict(
        env_prefix="WORKFENCE_",
        env_nested_delimiter="_",
        env_nested_max_split=1,
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
    )

    sandbox: Sandbox = Field(default_factory=Sandbox)
    worktrees: Worktrees = Field(default_factory=Worktrees)
    references: References = Field(default_factory=References)
    events: Events = Field(default_factory=Events)
    mcp: Mcp = Field(default_factory=Mcp)

    # Not on Sandbox, which also validates single layers: these keys may come from different ones.
    @model_validator(mode="after")
    def _wrapper_is_complete(self) -> Self:
        for key, template in self.sandbox.templates.items():
            if not self.sandbox.command:
                raise ValueError(f"{key} belongs to a custom wrapper, but sandbox.command is not set")
            if "image" in names_in(template) and self.sandbox.image is None:
                raise ValueError(f"{key} uses {{image}}, but sandbox.image is not set")
        return self
