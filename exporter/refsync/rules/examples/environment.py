"""Variables that an example sets: in a `.env` file, or in a shell."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from refsync.model.contents import Contents
from refsync.pages.page import OPAQUE, Block
from refsync.rules import shell
from refsync.rules.examples.survey import Survey
from refsync.rules.examples.values import Leniency, accepts
from refsync.rules.names.past import Past
from refsync.rules.names.variables import VARIABLE, wrong_variable

_LANGUAGES = ("env", "dotenv", ".env")
_ALSO_USED = shell.SHELLS | shell.PLAIN | {"ini", "properties", "toml"}
_LINE = re.compile(
    r"""[ \t]*+(?:(?:export[ \t]++)?(?P<name>[\w.]++)[ \t]*+=[ \t]*+"""
    r"""(?:"(?P<double>(?:\\.|[^"\\])*+)"|'(?P<single>[^']*+)'"""
    r"""|(?P<bare>(?!["'])(?:(?<![ \t])#|[ \t]*+[^\s#])*+))"""
    r"""[ \t]*+(?:#.*)?|#.*|(?P<other>.*))(?:\n|\Z)"""
)
_AS_TEXT = Leniency(coerces=True)

Complaint = tuple[int, str, str]
"""A line, a message and a remedy."""


def is_env_file(block: Block) -> bool:
    is_titled = re.search(r"(?<![\w-])\.env\b", block.info) is not None
    return block.language in _LANGUAGES or (is_titled and block.language in _ALSO_USED)


def in_env_file(block: Block, past: Past, *, claimed: bool) -> Iterator[Complaint]:
    lines = [(block.line + block.text.count("\n", 0, m.start()), m) for m in _LINE.finditer(block.text)]
    own = [name for name in VARIABLE.findall(block.text) if name.startswith(past.now.prefixes)]
    for line, match in lines:
        name = match["name"]
        if name and (
            wrong := past.full_name(name) or (VARIABLE.fullmatch(name) and wrong_variable(name, past.now))
        ):
            yield line, wrong.message, wrong.remedy
        elif name:
            value = (match["double"] or "").replace('\\"', '"') or match["single"] or match["bare"] or ""
            yield from _wrong_value(name, value, line, past)
        elif (
            match["other"]
            and (own or claimed)
            and not re.search(rf"\.\.\.|\u2026|{OPAQUE}|<|^\w+$", match["other"])
        ):
            yield line, "This line is not a valid assignment.", "Write `NAME=value`, and close any quotes."


def in_shell(block: Block, past: Past) -> Iterator[Complaint]:
    for words in shell.commands_in(block) if block.language in shell.SHELLS | shell.PLAIN else ():
        for word in words:
            name, equals, value = word.text.partition("=")
            if not equals and name not in ("export", "env", "sudo"):
                break
            try:
                yield from _wrong_value(name, "".join(shlex.split(value)), word.line, past)
            except ValueError:  # an unclosed quote: this is not shell after all
                break


def _wrong_value(name: str, text: str, line: int, past: Past) -> Iterator[Complaint]:
    entry, source = past.now.settable.get(name, ({}, {}))
    # A scan only guesses at a type, and an empty value mostly means "unset".
    if "schema" not in entry or ("read_in" in entry and "setting" not in entry) or not text:
        return
    slot = Contents.of(entry["schema"], source)
    value: Any = text
    if not accepts(slot, text, _AS_TEXT) and (accepts(slot, [], _AS_TEXT) or accepts(slot, {}, _AS_TEXT)):
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):  # the subject may split it in a way of its own
            return
    if text.lower() not in ("null", "none") or not accepts(slot, None, _AS_TEXT):
        for problem in Survey(value, slot, _AS_TEXT, past, (name,)).problems:
            yield line, problem.message, problem.remedy
