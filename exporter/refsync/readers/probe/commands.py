"""Finds the parser behind an entry point, and the name that users type for it."""

from __future__ import annotations

import argparse
import contextlib
import inspect
import runpy
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from .argparse_commands import argparse_commands
from .click_commands import click_commands, is_click
from .loading import Exited, Unreadable, explain, importable, kind_of, load


class _Caught(BaseException):
    """Ends the program where it starts to parse. No `except Exception` can swallow it."""


def read(request: dict[str, Any]) -> dict[str, Any]:
    target = request["target"]
    module = importable(target.rpartition(":")[0] or target)
    exact, related = _script_names(module, target.rpartition(":")[2], request["scripts"])
    assumed = request["program"] or exact or related or _module_name(module)
    # Asking for help is the one thing that is safe to ask of any program.
    sys.argv[:] = [assumed, "--help"]
    parser, lenient = _find_parser(target, module)
    if is_click(parser):
        function = getattr(parser.callback, "__name__", "")  # a name that only repeats it was not chosen
        own = parser.name if parser.name not in ("cli", "main", function.replace("_", "-")) else None
        return {"commands": click_commands(parser, request["program"] or exact or related or own or assumed)}
    own = parser.prog if not parser.prog.endswith(".py") and not parser.prog.startswith("python") else None
    return {"commands": argparse_commands(parser, request["program"] or exact or own or assumed, lenient)}


def _find_parser(target: str, module: str) -> tuple[Any, bool]:
    """The parser, and whether the program lets unknown options through."""
    if ":" in target:
        with contextlib.suppress(Exited):  # a script that parses as it is imported is run as a script
            return _parser_of(load(target), target)
    return _catch(lambda: runpy.run_module(module, run_name="__main__"), target)


def _parser_of(value: Any, shown: str) -> tuple[Any, bool]:
    if _is_parser(value):
        return _unwrapped(value), False
    if not callable(value):
        raise Unreadable(
            f"`{shown}` is {kind_of(value)}, not a command, a parser or a function that runs one"
        )

    def call() -> Any:
        parameters = inspect.signature(value).parameters.values()
        needs_argv = any(
            each.default is each.empty and each.kind < each.VAR_POSITIONAL for each in parameters
        )
        result = value(sys.argv[1:]) if needs_argv else value()
        if inspect.iscoroutine(result):
            import asyncio

            return asyncio.run(result)
        return result

    return _catch(call, shown)


def _is_parser(value: Any) -> bool:
    is_typer = hasattr(value, "registered_commands") and not isinstance(value, type)
    return isinstance(value, argparse.ArgumentParser) or is_click(value) or is_typer


def _unwrapped(parser: Any) -> Any:
    return sys.modules["typer.main"].get_command(parser) if hasattr(parser, "registered_commands") else parser


def _catch(run: Callable[[], Any], shown: str) -> tuple[Any, bool]:
    """Calls are traced rather than patched, since a program may import or vendor its library at any time."""
    seen: list[tuple[Any, bool]] = []

    def trace(frame: FrameType, event: str, _: Any) -> None:
        name = frame.f_code.co_name
        if name in ("main", "make_context") and is_click(frame.f_locals.get("self")):
            seen.append((frame.f_locals["self"], False))
            raise _Caught
        if name.startswith(("parse_", "print_help")) and frame.f_globals is vars(argparse):
            parser, lenient = frame.f_locals["self"], "known" in name
            seen.append((parser, lenient))
            # A parser without help that takes only what it knows looks ahead for the real one.
            if not lenient or "--help" in parser._option_string_actions or parser._subparsers:
                raise _Caught

    outcome = "returned"
    sys.settrace(trace)
    try:
        result = run()
        for each in result if isinstance(result, tuple) else [result]:
            if _is_parser(each):
                return _unwrapped(each), False
    except _Caught:
        pass
    except SystemExit:
        outcome = "exited"
    except Exception as error:
        raise Unreadable(f"`{shown}` failed before it parsed its arguments: {explain(error)}") from None
    finally:
        sys.settrace(None)
    if not seen:
        raise Unreadable(f"`{shown}` {outcome} without using click, Typer or argparse")
    return seen[-1]


def _script_names(module: str, attribute: str, declared: dict[str, str]) -> tuple[str | None, str | None]:
    """The console script that runs this very object, and the one that its module or package has."""
    package = module.partition(".")[0]
    scripts = {name: each for name, each in declared.items() if _package(each) == package}
    scripts = scripts or {
        name: each for name, each in _installed_scripts().items() if _package(each) == package
    }
    names = sorted(scripts, key=lambda name: (name.replace("-", "_") != package, len(name), name))
    exact = [name for name in names if scripts[name] == f"{module}:{attribute}"]
    related = [name for name in names if scripts[name].startswith(f"{module}:")] or names[: len(names) == 1]
    return next(iter(exact), None), next(iter(related), None)


def _package(target: str) -> str:
    return target.partition(":")[0].partition(".")[0]


def _installed_scripts() -> dict[str, str]:
    from importlib.metadata import distributions

    return {
        entry.name: entry.value.partition("[")[0].replace(" ", "")
        for distribution in distributions()
        for entry in distribution.entry_points
        if entry.group == "console_scripts"
    }


def _module_name(module: str) -> str:
    return module.partition(".")[0].replace("_", "-").strip("-")
