"""A click command tree. It is read by its attributes, since Typer brings a click of its own."""

from __future__ import annotations

import enum
import inspect
import sys
from typing import Any

from .ambient import UNKNOWN
from .click_types import ValueType, value_type
from .loading import WARNINGS, explain
from .values import shown_default

_MAX_DEPTH = 20


def is_click(value: Any) -> bool:
    return not isinstance(value, type) and all(
        hasattr(type(value), name) for name in ("make_context", "get_params")
    )


def click_commands(command: Any, name: str, parent: Any = None, depth: int = 0) -> list[dict[str, Any]]:
    """The command, then every visible one below it."""
    # The settings hold the help flags, and a child takes them from its parent.
    new_context = getattr(command, "context_class", None) or sys.modules["click"].Context  # before click 8
    context = new_context(
        command, info_name=name.rpartition(" ")[2], parent=parent, **command.context_settings
    )
    with context.scope(cleanup=False):
        visible = [each for each in command.get_params(context) if not getattr(each, "hidden", False)]
        entry = {
            "name": name,
            "description": "\n\n".join(
                filter(None, map(_prose, [command.help or command.short_help, command.epilog]))
            ),
            "deprecated": command.deprecated,
            "passthrough": bool(context.ignore_unknown_options),
            "arguments": [_argument(each, context) for each in visible if each.param_type_name == "argument"],
            "options": [_option(each, context) for each in visible if each.param_type_name == "option"],
        }
        entries = [entry]
        for child, (word, *aliases) in _children(command, context) if depth < _MAX_DEPTH else ():
            below = click_commands(child, f"{name} {word}", context, depth + 1)
            below[0]["aliases"] = sorted({*aliases, *(getattr(child, "aliases", None) or ())} - {word})
            entries += below
    return entries


def _children(group: Any, context: Any) -> list[tuple[Any, list[str]]]:
    """Each subcommand with the words that run it, its own name first."""
    found: dict[int, tuple[Any, list[str]]] = {}
    for word in group.list_commands(context) if hasattr(group, "list_commands") else ():
        try:
            # A lazy group may list placeholders, and load a command only when it is about to run.
            child = group.get_command(context, word) and group.resolve_command(context, [word])[1]
        except Exception as error:
            WARNINGS.append(
                f"`{context.command_path} {word}` cannot be loaded and is left out: {explain(error)}"
            )
            continue
        if child is not None and not child.hidden:
            words = found.setdefault(id(child), (child, []))[1]
            words.insert(0 if word == child.name else len(words), word)
    return list(found.values())


def _prose(text: Any) -> str:
    """In click, `\\f` ends the help, and `\\b` marks a paragraph whose lines are kept."""
    if not isinstance(text, str):
        return ""
    paragraphs = []
    for paragraph in inspect.cleandoc(text.partition("\f")[0]).split("\n\n"):
        first, _, rest = paragraph.partition("\n")
        is_kept = first.strip() == "\b" and "```" not in rest
        paragraphs.append((f"```text\n{rest}\n```" if is_kept else paragraph).replace("\b", ""))
    return "\n\n".join(paragraphs).strip()


def _argument(parameter: Any, context: Any) -> dict[str, Any]:
    name = (parameter.metavar or parameter.name.upper()).strip("[]. ") or parameter.name.upper()
    return {"name": name, **_shared(parameter, context), "multiple": parameter.nargs == -1}


def _option(parameter: Any, context: Any) -> dict[str, Any]:
    flags = sorted(parameter.opts, key=lambda flag: flag.startswith("--"))  # as in the help
    entry = {"flags": [*flags, *parameter.secondary_opts], **_shared(parameter, context)}
    entry["multiple"] = parameter.multiple or parameter.count
    if (
        not entry["env"]
        and context.auto_envvar_prefix
        and parameter.allow_from_autoenv
        and parameter.expose_value
    ):
        entry["env"] = [f"{context.auto_envvar_prefix}_{parameter.name.upper()}"]
    if parameter.is_flag or parameter.count:
        # A plain switch is off unless it is given. Where several set one value, its default is not theirs.
        if not parameter.secondary_opts and entry.get("default") is not True:
            entry.pop("default", None)
        return {**entry, "type": None, "choices": None}
    kind = value_type(parameter, context)
    words = [parameter.name] if kind.choices else [word.replace(" ", "_") for word in kind.words]
    return {**entry, "value": parameter.metavar or " ".join(words).upper()}


def _shared(parameter: Any, context: Any) -> dict[str, Any]:
    kind = value_type(parameter, context)
    variables = parameter.envvar or []
    entry = {
        "description": _prose(getattr(parameter, "help", None)),
        "type": kind.name,
        "choices": [typed for _, typed in kind.choices if typed],
        "required": parameter.required,
        "env": [variables] if isinstance(variables, str) else list(variables),
        "deprecated": getattr(parameter, "deprecated", False),
    }
    default = _default(parameter, context, kind)
    return entry if default is UNKNOWN or default in (None, []) else {**entry, "default": default}


def _default(parameter: Any, context: Any, kind: ValueType) -> Any:
    if isinstance(getattr(parameter, "show_default", None), str):
        return parameter.show_default
    value = (context.default_map or {}).get(parameter.name, parameter.default)
    if callable(value) or getattr(parameter, "hide_input", False) or type(value).__name__ == "Sentinel":
        return UNKNOWN
    if isinstance(value, enum.Enum):
        value = next((typed for choice, typed in kind.choices if choice is value), value)
    return shown_default(parameter.name or "", value)
