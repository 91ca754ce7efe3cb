"""Flags and subcommands on the subject's own commands."""

import re

from refsync.kinds.cli import Command
from refsync.rules.command_lines import FLAG, Use, options, subcommands
from refsync.rules.context import Context
from refsync.rules.names.former import lost, renamed
from refsync.rules.problems import Problem, unknown
from refsync.spelling import misspelt, nearest


def wrong_word(use: Use, context: Context) -> Problem | None:
    if use.meaning:
        return None
    command, word = use.command, use.word.text
    is_flag = FLAG.fullmatch(word) is not None
    name, known = f"{command.name} {word}", options if is_flag else subcommands
    if present := context.now.renamed.get(name) or (is_flag and context.now.renamed.get(word)):
        stem, _, last = present.rpartition(" ")
        return renamed(name, present, last if stem in ("", str(command.name)) else "")
    for earlier in context.then.commands if context.then else ():
        if earlier.name == command.name and word in known(earlier):
            return lost(name, known(command).keys() - known(earlier).keys(), f"{command.name} ")
    return _unknown_flag(command, word, context) if is_flag else _unknown_command(command, word)


def _unknown_flag(command: Command, flag: str, context: Context) -> Problem | None:
    if command.passthrough or _is_hidden(command, flag, context):
        return None
    words = {each.lstrip("-"): each for each in options(command) if len(each) > 2}
    return unknown(flag, f"an option of `{command.name}`", words.get(nearest(flag.lstrip("-"), words) or ""))


def _is_hidden(command: Command, flag: str, context: Context) -> bool:
    """Whether its help shows an option that it does not declare, or that of several commands does."""
    showing = [
        c for c in context.now.commands if flag in FLAG.findall(c.description) and flag not in options(c)
    ]
    return flag in command.hidden or command in showing or len(showing) > 2


def _unknown_command(command: Command, word: str) -> Problem | None:
    """Hidden commands and plug-ins are in no dataset, so only a near miss is wrong."""
    slip = re.fullmatch(r"[a-z][a-z_-]*[a-z]", word) and misspelt(word, subcommands(command))
    return unknown(f"{command.name} {word}", "a known command", f"{command.name} {slip}") if slip else None


def former_flag(flag: str, context: Context) -> Problem | None:
    """Without its command, a flag is the subject's if it once was."""
    now, then = context.now, context.then
    if flag in now.flags or not flag.startswith("--"):
        return None
    for former, present in now.renamed.items():
        (was, _, old), (stem, _, new) = former.rpartition(" "), present.rpartition(" ")
        if old == flag:
            return renamed(flag, present, new if was in ("", stem) else "")
    return lost(flag, now.flags.keys() - then.flags.keys()) if then and flag in then.flags else None
