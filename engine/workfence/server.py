"""The MCP server. Only this module loads the SDK."""

import asyncio
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from workfence import __version__
from workfence.engine import Engine, NoCheckout, start_engine
from workfence.errors import WorkfenceError
from workfence.locations import REFERENCES_VARIABLE
from workfence.outcomes import MAX_SECONDS, Outcome
from workfence.preflight import Wrapper
from workfence.process import Stop, catching_signals
from workfence.shell import BashResult, Shell
from workfence.states import STATE_MEANINGS, WrapperState

_MOST_AT_ONCE = 32

_CONTRACT = (
    "Run a command with `bash -c` at the root of the git worktree, under a time-out. "
    "Each call is a new shell with empty standard input; files persist, background jobs do not. "
    "Edit only the worktree: the canonical checkout is a different checkout, and changes to it are reported. "
    f"If `${REFERENCES_VARIABLE}` is set, it holds copies of other repositories, for reference only. "
    "workfence guards against accidents and is no security boundary."
)


def describe(wrapper: Wrapper) -> str:
    """The contract, then the only sentence that depends on the host."""
    meaning = STATE_MEANINGS[wrapper.state]
    if wrapper.state is WrapperState.UNAVAILABLE:
        meaning = "Commands run unwrapped." if wrapper.go else "Every call is refused."
    return (
        f"{_CONTRACT} On this host the wrapper state is `{wrapper.state}`: {meaning[0].lower()}{meaning[1:]}"
    )


def serve(folder: Path | None) -> int:
    engine = start_engine()
    shell = Shell(engine, folder) if isinstance(engine, Engine) else engine
    server = MCPServer("workfence", version=__version__, log_level=None)
    pool = ThreadPoolExecutor(_MOST_AT_ONCE)
    running: dict[int, Stop] = {}

    @server.tool(
        description=describe(engine.wrapper),
        annotations=ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True),
    )
    async def run_bash(
        command: Annotated[str, Field(description="The command line, in bash syntax.")],
        timeout: Annotated[
            Annotated[float, Field(gt=0, le=MAX_SECONDS)] | None,
            Field(
                description="Seconds after which the command is ended. By default, the `mcp.timeout` setting."
            ),
        ] = None,
    ) -> Annotated[CallToolResult, BashResult]:
        if isinstance(shell, NoCheckout):
            raise ToolError(shell.problem)
        stop = Stop()
        running[id(stop)] = stop
        try:
            result = await asyncio.wrap_future(pool.submit(shell.run, command, timeout, stop))
        except (WorkfenceError, OSError) as error:
            raise ToolError(str(error)) from None
        finally:
            running.pop(id(stop)).request(signal.SIGTERM)  # ends the command of a cancelled call
        return CallToolResult(
            content=[TextContent(type="text", text=result.model_dump_json(indent=2))],
            structured_content=result.model_dump(mode="json"),
            is_error=result.outcome is not Outcome.EXITED,
        )

    def finish(signum: int) -> None:
        for stop in list(running.values()):
            stop.request(signum)
        pool.shutdown(cancel_futures=True)  # waits, so that every delete command runs

    def leave(signum: int) -> None:
        finish(signum)
        os._exit(128 + signum)  # a normal exit would wait for the SDK's thread, which is reading stdin

    # In a thread, because the signal may arrive while this one holds the lock of the pool.
    with catching_signals(lambda signum: threading.Thread(target=leave, args=[signum]).start()):
        try:
            server.run("stdio")
        finally:
            finish(signal.SIGTERM)
    return 0
