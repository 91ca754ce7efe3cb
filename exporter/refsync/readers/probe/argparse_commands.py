"""An argparse parser and its subparsers. argparse has no public way to read them."""

from __future__ import annotations

import argparse
import inspect
import re
from typing import Any

from .ambient import UNKNOWN
from .values import shown_default

_TYPE_NAMES = {"int": "integer", "float": "number", "str": "string", "Path": "path", "FileType": "file"}
_MANY = ("*", "+", argparse.REMAINDER)


def argparse_commands(parser: Any, name: str, lenient: bool, summary: str = "") -> list[dict[str, Any]]:
    """The command, then every visible one below it. `summary` is what its parent says of it."""
    groups = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    visible = [each for each in parser._actions if each.help != argparse.SUPPRESS and each not in groups]
    description = _prose(parser, parser.description, name)
    texts = [summary if summary.rstrip(".").lower() not in description.lower() else "", description]
    entry = {
        "name": name,
        "description": "\n\n".join(filter(None, [*texts, _prose(parser, parser.epilog, name)])),
        "passthrough": lenient or any(each.nargs == argparse.REMAINDER for each in parser._actions),
        "arguments": [_argument(each, name) for each in visible if not each.option_strings],
        "options": [_option(each, name) for each in visible if each.option_strings],
    }
    entries = [entry]
    for group in groups:
        helps = {each.dest: each.help for each in group._choices_actions}
        words: dict[Any, list[str]] = {}
        for word, child in group.choices.items():
            words.setdefault(child, []).append(word)
        for child, (word, *aliases) in words.items():
            # Without help of its own, a command shows only in the list of choices, which a metavar replaces.
            unlisted = (
                helps
                and word not in helps
                and group.metavar
                and word not in re.findall(r"[\w-]+", str(group.metavar))
            )
            if helps.get(word) != argparse.SUPPRESS and not unlisted:
                below = argparse_commands(
                    child, f"{name} {word}", lenient, _filled(helps.get(word), {"prog": name})
                )
                below[0].update(aliases=aliases, deprecated=word in getattr(group, "_deprecated", ()))
                entries += below
    return entries


def _prose(parser: Any, text: Any, name: str) -> str:
    text = inspect.cleandoc(str(text or ""))
    text = _filled(text, {"prog": name}) if "%(prog)" in text else text
    formatter = parser.formatter_class
    keeps_lines = isinstance(formatter, type) and issubclass(formatter, argparse.RawDescriptionHelpFormatter)
    paragraphs = [
        f"```text\n{each}\n```"
        if keeps_lines and re.search(r"^ +[^\s*-]", each, re.M) and "```" not in text
        else each
        for each in text.split("\n\n")
    ]
    return "\n\n".join(paragraphs)


def _filled(text: Any, values: dict[str, Any]) -> str:
    try:
        return str(text or "") % values
    except (KeyError, TypeError, ValueError):  # a lone `%`
        return str(text)


def _argument(action: Any, name: str) -> dict[str, Any]:
    placeholder = " ".join(action.metavar) if isinstance(action.metavar, tuple) else action.metavar
    required = action.nargs not in ("?", "*", argparse.REMAINDER)
    return {"name": placeholder or action.dest, **_shared(action, name), "required": required}


def _option(action: Any, name: str) -> dict[str, Any]:
    entry = {"flags": list(action.option_strings), **_shared(action, name), "required": action.required}
    repeats = (argparse._AppendAction, argparse._AppendConstAction, argparse._CountAction)
    entry["multiple"] = isinstance(action, repeats)
    if action.nargs == 0:
        if not isinstance(action, argparse.BooleanOptionalAction):
            entry.pop("default", None)
        return entry
    word = action.metavar or action.dest.upper()
    if isinstance(word, tuple):
        return {**entry, "value": " ".join(word)}
    forms = {"?": f"[{word}]", "*": f"[{word} ...]", "+": f"{word} ...", argparse.REMAINDER: "..."}
    value = (
        " ".join([word] * action.nargs) if isinstance(action.nargs, int) else forms.get(action.nargs, word)
    )
    return {**entry, "value": value}


def _shared(action: Any, name: str) -> dict[str, Any]:
    default = UNKNOWN if action.default is argparse.SUPPRESS else shown_default(action.dest, action.default)
    kind = getattr(action.type, "__name__", type(action.type).__name__)
    is_span = isinstance(action.choices, range) and len(action.choices) > 20 and action.choices.step == 1
    listed = () if is_span or not hasattr(action.choices, "__iter__") else action.choices
    choices = [str(getattr(each, "value", each)) for each in listed]
    if isinstance(listed, (set, frozenset)):
        choices.sort()
    in_words = (
        "automatic"
        if default is UNKNOWN
        else action.default
        if isinstance(default, (int, float))
        else default
    )
    values = {**vars(action), "prog": name, "default": in_words, "type": kind, "choices": ", ".join(choices)}
    text = str(action.help or "")
    if isinstance(action, argparse.BooleanOptionalAction):  # only some releases of Python add this
        text = text.removesuffix(" (default: %(default)s)")
    entry = {
        "description": _filled(text, values),
        "type": f"integer >= {action.choices[0]}, <= {action.choices[-1]}"
        if is_span
        else _TYPE_NAMES.get(kind),
        "choices": [each for each in choices if each],
        "multiple": action.nargs in _MANY,
        "env": [action.env_var] if isinstance(getattr(action, "env_var", None), str) else [],
        "deprecated": getattr(action, "deprecated", False),
    }
    return entry if default is UNKNOWN or default in (None, []) else {**entry, "default": default}
