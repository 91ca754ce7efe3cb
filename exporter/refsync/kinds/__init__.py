"""The table of source kinds. Each has a module that turns its stored form into items."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from refsync.kinds import cli, config, data, env, events, mcp
from refsync.model.dataset import Dataset
from refsync.model.sources import Model, Source


class Kind(NamedTuple):
    title: str
    """The heading of its page."""
    resolve: Callable[[str, Any], Source]
    flow: Literal["in", "out", "neither"]
    """Whether users give its values or receive them, which decides the changes that break them."""


KINDS = {
    "config": Kind("Configuration", config.resolve, "in"),
    "env": Kind("Environment variables", env.resolve, "in"),
    "events": Kind("Events", events.resolve, "out"),
    "mcp": Kind("MCP tools", mcp.resolve, "in"),
    "cli": Kind("Command line", cli.resolve, "in"),
    "data": Kind("Data", data.resolve, "neither"),
}


def resolve(dataset: Dataset) -> Model:
    sources = dataset["sources"].items()
    return Model({name: KINDS[stored["kind"]].resolve(name, stored) for name, stored in sources}, dataset)
