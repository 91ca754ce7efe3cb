"""The command line. Heavy imports wait until a subcommand needs them."""

import argparse
import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from workfence import __version__
from workfence.errors import WorkfenceError
from workfence.harnesses import HARNESSES, AgentTask
from workfence.outcomes import FAILED, MAX_SECONDS


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= MAX_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"must be a number of seconds above 0, at most {MAX_SECONDS}; got {text!r}"
    )


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="workfence",
        description="Run coding agents and shell commands in a git worktree, behind a process fence. "
        "The fence guards against accidents and is no security boundary. Start from the canonical checkout.",
    )
    parser.add_argument(
        "--version", action="version", version=f"workfence {__version__}", help="Print the version."
    )
    actions = parser.add_subparsers(dest="action", metavar="COMMAND", required=True, title="commands")

    def add(
        group: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, text: str
    ) -> argparse.ArgumentParser:
        return group.add_parser(name, help=text, description=text, allow_abbrev=False)

    status = add(actions, "status", "Show the wrapper state, and whether a run can go ahead.")
    run = add(
        actions, "run", "Run a command or a coding agent under the wrapper, and pass on its exit status."
    )
    mcp = add(actions, "mcp", "Serve the `run_bash` tool over MCP on stdio.")
    worktree = add(actions, "worktree", "List or remove disposable worktrees.")
    chores = worktree.add_subparsers(dest="chore", metavar="COMMAND", required=True, title="commands")
    listing = add(chores, "list", "List the disposable worktrees of this repository.")
    remove = add(chores, "remove", "Remove disposable worktrees. Their commits are kept on branches.")

    for each in (status, listing):
        each.add_argument("--json", action="store_true", help="Print JSON.")
    for each in (run, mcp):
        each.add_argument(
            "--worktree", type=Path, metavar="DIR", help="Work in this worktree, not in a new disposable one."
        )
    run.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="End the command after this long.")
    run.add_argument("--harness", choices=list(HARNESSES), help="Run this coding agent on a prompt.")
    run.add_argument(
        "--harness-arg",
        action="append",
        metavar="ARG",
        help="Pass one more argument to the agent, as in `--harness-arg=--model=NAME`.",
    )
    run.add_argument(
        "command",
        nargs="+",
        metavar="COMMAND",
        help="The command and its arguments, after `--`. With `--harness`, the prompt, as one argument.",
    )
    remove.add_argument("names", nargs="*", metavar="NAME", help="The name or the path of a worktree.")
    remove.add_argument("--all", action="store_true", help="Remove every disposable worktree.")
    remove.add_argument("--force", action="store_true", help="Discard uncommitted work.")
    return parser


def _dispatch(parser: argparse.ArgumentParser, args: argparse.Namespace) -> int:
    if os.name != "posix":
        raise WorkfenceError("Windows is not supported; run workfence inside WSL 2")
    # Imports are most of a launch. What they create is never garbage, so spare the collector it.
    gc.disable()
    if args.action == "mcp":
        from workfence import server
    from workfence import commands

    gc.freeze()
    gc.enable()
    if args.action == "mcp":
        return server.serve(args.worktree)
    if args.action == "status":
        return commands.status(as_json=args.json)
    if args.action == "run":
        return commands.run(_job(parser, args), args.worktree, args.timeout)
    if args.chore == "list":
        return commands.worktree_list(as_json=args.json)
    if bool(args.names) == args.all:
        parser.error("name the worktrees to remove, or pass --all")
    return commands.worktree_remove(args.names, force=args.force)


def _job(parser: argparse.ArgumentParser, args: argparse.Namespace) -> Sequence[str] | AgentTask:
    if args.harness is None:
        if args.harness_arg:
            parser.error("--harness-arg needs --harness")
        return list(args.command)
    if len(args.command) > 1 or not args.command[0].strip():
        parser.error("--harness takes one prompt, which must not be empty; put it in quotes")
    return AgentTask(args.harness, args.command[0], args.harness_arg or ())


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None and sys.getfilesystemencoding() != "utf-8":
        # Settings and MCP calls are UTF-8 in any locale, and Python picks its encoding only at startup.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "workfence", *words])
    parser = build_parser()
    args = parser.parse_args(words)
    # In `run pytest --timeout 5` or `run git log -- x`, the parser has taken words of the command.
    if args.action == "run" and not args.harness and words[-len(args.command) :] != args.command:
        parser.error("put the options of workfence first, then --, then the command")
    logging.basicConfig(format="workfence: %(message)s")
    try:
        return _dispatch(parser, args)
    except (WorkfenceError, OSError) as error:
        print(f"workfence: {error}", file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
