"""Variables that an example sets: in a `.env` file, or in a shell."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from refsync.kinds.env import Variable
from refsync.pages.page import OPAQUE, Block
from refsync.rules import shell
from refsync.rules.context import Context
from refsync.rules.examples.comparison import Comparison
from refsync.rules.examples.values import Leniency, accepts
from refsync.rules.names.former import former_name
from refsync.rules.names.variables import VARIABLE, wrong_variable
from refsync.rules.problems import Problem

_LANGUAGES = ("env", "dotenv", ".env")
_ALSO_USED = shell.SHELLS | shell.PLAIN | {"ini", "properties", "toml"}
_LINE = re.compile(
    r"""[ \t]*+(?:(?:export[ \t]++)?(?P<name>[\w.]++)[ \t]*+=[ \t]*+"""
    r"""(?:"(?P<double>(?:\\.|[^"\\])*+)"|'(?P<single>[^']*+)'"""
    r"""|(?P<bare>(?!["'])(?:(?<![ \t])#|[ \t]*+[^\s#])*+))"""
    r"""[ \t]*+(?:#.*)?|#.*|(?P<other>.*))(?:\n|\Z)"""
)
_AS_TEXT = Leniency(coerces=True)

Placed = tuple[Problem, int, int]
"""A problem, and where in its block it starts and ends."""


def is_env_file(block: Block) -> bool:
    is_titled = re.search(r"(?<![\w-])\.env\b", block.info) is not None
    return block.language in _LANGUAGES or (is_titled and block.language in _ALSO_USED)


def in_env_file(block: Block, context: Context, *, claimed: bool) -> Iterator[Placed]:
    is_own = claimed or any(name.startswith(context.now.prefixes) for name in VARIABLE.findall(block.text))
    for match in _LINE.finditer(block.text):
        if name := match["name"]:
            value = (match["double"] or "").replace('\\"', '"') or match["single"] or match["bare"] or ""
            wrong = (
                wrong_variable(name, block, context)
                if VARIABLE.fullmatch(name)
                else former_name(name, context)
            )
            yield from (
                (p, *match.span("name")) for p in ([wrong] if wrong else _wrong_value(name, value, context))
            )
        elif match["other"] and is_own and not re.search(rf"\.\.\.|\u2026|{OPAQUE}|<|^\w+$", match["other"]):
            remedy = "Write `NAME=value`, and close any quotes."
            yield (
                Problem(match["other"], "This line is not a valid assignment.", remedy),
                *match.span("other"),
            )


def in_shell(block: Block, context: Context) -> Iterator[Placed]:
    is_shell = block.language in shell.SHELLS | shell.PLAIN
    for words in shell.commands_in(block) if is_shell and context.now.variables and "=" in block.text else ():
        for word in words:
            name, equals, value = word.text.partition("=")
            if not equals and name not in ("export", "env", "sudo"):
                break
            try:
                problems = _wrong_value(name, "".join(shlex.split(value)), context)
            except ValueError:  # an unclosed quote: this is not shell after all
                break
            yield from ((problem, word.start, word.end) for problem in problems)


def _wrong_value(name: str, text: str, context: Context) -> list[Problem]:
    variable = context.now.variables.get(name)
    # A scan only guesses at a type, and an empty value mostly means "unset".
    if not (text and isinstance(variable, Variable) and variable.shape) or (
        variable.origin and not variable.setting
    ):
        return []
    contents = variable.contents
    value: Any = text
    if not accepts(contents, text, _AS_TEXT) and (
        accepts(contents, [], _AS_TEXT) or accepts(contents, {}, _AS_TEXT)
    ):
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):  # the subject may split it in a way of its own
            return []
    if text.lower() in ("null", "none") and accepts(contents, None, _AS_TEXT):
        return []
    return [problem for _, problem in Comparison(value, contents, _AS_TEXT, context, variable.name).problems]
