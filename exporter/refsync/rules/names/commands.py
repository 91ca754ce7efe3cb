"""The flags, subcommands and keys that the subject's own commands are given."""

import re
from collections.abc import Iterator
from functools import lru_cache

from refsync.kinds.cli import Command
from refsync.pages.page import Block, Span
from refsync.pages.text import File
from refsync.rules import shell
from refsync.rules.command_lines import FLAG, HELP, Use, commands_of, options, subcommands, without_launcher
from refsync.rules.context import Context
from refsync.rules.names.flags import unknown_flag
from refsync.rules.names.former import former_name, lost, renamed
from refsync.rules.names.keys import wrong_key, wrong_top_key
from refsync.rules.problems import Problem, unknown
from refsync.rules.shell import Word
from refsync.spelling import misspelt

# Placeholders, what every program has, and the words of a sentence or of output that starts with its name.
_NOT_COMMANDS = frozenset(
    """
    command subcommand cmd args options foo bar baz something xxx help version completion true false
    is was will can has does and or to in on for with the now also uses runs
    """.split()  # noqa: SIM905
)
_DECLARED = (
    r"""(?i:command(?:::new)?\(|add_parser\(|\b(?:use|name|command)\s*[:=]|alias\w*\b.*|\bcase|===?)"""
    r"""\s*\[?["'`]WORD["'` ]"""
)
# As in `acme config set KEY` and `acme --set KEY=VALUE`.
_SETS_A_KEY = re.compile(
    r" (?:(?:config|settings?)(?: +-[\w-]+)* +(?:(?:set|get|unset)(?: +-[\w-]+)* +|(?=[\w-]+\.))"
    r"|--set +(?=\S+=))"
    r"""["']?(?P<key>[a-z][\w-]*+(?:\.[\w-]++)*+)(?=["'=\s]|$)"""
)


def wrong_words(code: Block | Span, context: Context) -> Iterator[tuple[Problem, Word]]:
    for use in (use for uses in commands_of(code, context) for use in uses):
        problem = _wrong_word(use, context, is_shell=isinstance(code, Span) or shell.is_shell(code))
        if problem and (problem.replacement or use.word.text not in _added_by(code.file)):
            yield problem, use.word
    for words in shell.commands_in(code) if context.now.configs and _SETS_A_KEY.search(code.text) else ():
        program, *_ = without_launcher(words) or [Word("", 0)]
        given = _SETS_A_KEY.search(code.text, program.end, words[-1].end)
        if given and program.text.lower() in context.subject and not context.now.has(key := given["key"]):
            problem = former_name(key, context) or wrong_key(key, context.now, (), is_key=True)
            if not (problem or "." in key or _sets_more_than_keys(code.file)):
                problem = wrong_top_key(key, context)
            if problem:
                yield problem, Word(key, given.start("key"))


@lru_cache(maxsize=1)
def _sets_more_than_keys(page: File) -> bool:
    """In `acme config set PLUGIN KEY VALUE`, the first word is no key."""
    return re.search(r" (?:config|settings?) set(?: +[\w<][\w.<>-]*){2} +[^\s#`|&;-]", page.text) is not None


@lru_cache(maxsize=1)
def _added_by(page: File) -> set[str]:
    """The flags and commands of a plug-in or an alias that a page shows."""
    return set(re.findall(r"""(?:\(\s*["']|\b(?:def|alias\w*(?: set| add)?)[ .])([\w-]+)""", page.text))


def _wrong_word(use: Use, context: Context, *, is_shell: bool) -> Problem | None:
    if use.meaning or use.word.text in HELP:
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
    return (
        unknown_flag(command, word, context)
        if is_flag
        else _unknown_command(command, word, context, is_shell=is_shell)
    )


def _unknown_command(command: Command, word: str, context: Context, *, is_shell: bool) -> Problem | None:
    """Where plug-ins may add commands, only a near miss is wrong."""
    if not re.fullmatch(r"[a-z][a-z_-]*[a-z]", word) or word in command.hidden:
        return None
    known = subcommands(command)
    slip = misspelt(word, known)
    is_closed = command.complete and not (command.default_command or command.passthrough)
    # Some parsers take the start of a name for the name.
    is_sure = (
        is_closed and is_shell and word not in _NOT_COMMANDS and not any(c.startswith(word) for c in known)
    )
    if not (slip or is_sure) or (context.now.from_help and _is_hidden_command(word, context)):
        return None
    below = [each.name for each in context.now.commands if each.name.last == word]
    if not (slip or below or command.name.parent) and _runs_plug_ins(context):
        return None
    instead = f"{command.name} {slip}" if slip else str(below[0]) if len(below) == 1 else None
    return unknown(f"{command.name} {word}", "a known command", instead)


def _runs_plug_ins(context: Context) -> bool:
    """Whether the program takes commands that it does not declare, which clap's help does not say."""
    return any(map(context.repository.holds, ("external_subcommand", "allow_external_subcommands")))


def _is_hidden_command(word: str, context: Context) -> bool:
    """Whether the code declares more commands of this name than the help lists."""
    pascal, repository = word.title().replace("-", "").replace("_", ""), context.repository
    declared = repository.count(word, _DECLARED.replace("WORD", word))
    declared += repository.count(pascal, rf"^\s*{pascal}(?:,|\(.*\),| \{{|\s+\S+\s+`cmd.*)$")  # clap, kong
    declared += sum(
        "/commands/" in path for suffix in (".ts", ".js") for path in repository.named(word + suffix)
    )
    return declared > sum(word in (each.name.last, *each.aliases) for each in context.now.commands)
