"""Flags and subcommands on the subject's own commands."""

import re
from collections.abc import Iterator
from typing import Any

from refsync.rules.names.index import Index
from refsync.rules.names.past import Past, Wrong, lost, renamed, unknown
from refsync.rules.shell import Word
from refsync.spelling import misspelt, nearest

FLAG = re.compile(r"--?[A-Za-z][\w-]*(?<!-)")

_LAUNCHER = re.compile(
    r"(?:(?:\w+=\S*|[$!]|sudo|env|time|exec|nohup|if|then|do|else|uvx|npx|bunx|python[\d.]* -m|py -m"
    r"|(?:uv|uv tool|pipx|poetry|pdm|hatch|pipenv|pixi|rye) run|(?:pnpm|npm|bundle) exec) )*"
)
_ALWAYS = ("--help", "-h")
_ANOTHER_COMMAND = re.compile(r"command|cmd|args|argv|program", re.IGNORECASE)


def wrong_words(words: list[Word], past: Past) -> Iterator[tuple[int, Wrong]]:
    """The line of each wrong word of one simple command, and what is wrong with it."""
    index = past.now
    launcher = _LAUNCHER.match("".join(re.sub(r"\s", "_", word.text) + " " for word in words))
    words = words[launcher[0].count(" ") if launcher else 0 :]
    command = _program(words[0].text, index) if words else None
    rest, positionals = iter(words[1:]), 0
    while command and (word := next(rest, None)):
        entry, text = index.commands[command], word.text.lstrip("[")
        flag = FLAG.fullmatch(text.partition("=")[0].rstrip("],"))
        if text.rstrip("]") == "--":
            return
        if flag:
            options = _options(command, index)
            option = _option(flag[0], options)
            if option is None and flag[0] not in _ALWAYS:
                if wrong := _wrong_flag(command, flag[0], past):
                    yield word.line, wrong
                if _subcommands(command, index):  # the next word may be its value or a subcommand
                    positionals += 1
            elif option and "value" in option and "=" not in text and flag[0] in options:
                following = next(rest, None)
                if following and following.text.startswith("-"):  # the value was optional
                    rest = iter([following, *rest])
        elif text in (subcommands := _subcommands(command, index)):
            command, positionals = subcommands[text], 0
        elif subcommands and positionals >= len(entry.get("arguments", ())):
            if not positionals and (wrong := _wrong_subcommand(command, text, past)):
                yield word.line, wrong
            if text.upper() != "OPTIONS]":
                return
        else:
            arguments = entry.get("arguments", [])[: (positionals := positionals + 1)]
            if not arguments and not any(o["flags"][0] not in _ALWAYS for o in entry.get("options", ())):
                return  # it takes words that it does not declare, so it reads its own command line
            if any(each.get("multiple") and _ANOTHER_COMMAND.search(each["name"]) for each in arguments):
                return


def _program(word: str, index: Index) -> str | None:
    name = re.split(r"@|==", word.rpartition("/")[2].removesuffix(".exe"))[0]
    return next((each for each in (name, name.replace("_", "-")) if each in index.commands), None)


def _subcommands(command: str, index: Index) -> dict[str, str]:
    return {
        word: name
        for name, entry in index.commands.items()
        if name.rpartition(" ")[0] == command
        for word in (name.rpartition(" ")[2], *entry.get("aliases", ()))
    }


def _options(command: str, index: Index) -> dict[str, dict[str, Any]]:
    """Its own, and those of the commands above it, which many parsers take anywhere."""
    words = command.split()
    entries = [index.commands.get(" ".join(words[: n + 1]), {}) for n in range(len(words))]
    return {
        flag: option for each in entries for option in each.get("options", ()) for flag in option["flags"]
    }


def _option(flag: str, options: dict[str, dict[str, Any]]) -> dict[str, Any] | None:
    if flag in options or flag.startswith("--"):
        return options.get(flag)
    option = None
    for letter in flag[1:]:  # as in -vvv, -xf and -j4
        option = options.get(f"-{letter}")
        if option is None or "value" in option:
            break
    return option


def _wrong_flag(command: str, flag: str, past: Past) -> Wrong | None:
    name, options = f"{command} {flag}", _options(command, past.now)
    if present := past.now.renamed.get(name) or past.now.renamed.get(flag):
        return renamed(name, present)._replace(name=flag)
    if past.then and flag in (before := _options(command, past.then)):
        return lost(name, options.keys() - before.keys(), f"{command} ")._replace(name=flag)
    if past.now.commands[command].get("passthrough") or _is_hidden(command, flag, past.now):
        return None
    words = {each.lstrip("-"): each for each in options if len(each) > 2}
    instead = misspelt(flag.lstrip("-"), words) or nearest(flag.lstrip("-"), words)
    return unknown(flag, f"an option of `{command}`", words.get(instead or ""))


def _is_hidden(command: str, flag: str, index: Index) -> bool:
    """Whether its help shows an option that it does not declare, or that of several commands does."""
    showing = [
        name
        for name, entry in index.commands.items()
        if flag in FLAG.findall(entry.get("description", "")) and flag not in _options(name, index)
    ]
    return command in showing or len(showing) > 2


def _wrong_subcommand(command: str, word: str, past: Past) -> Wrong | None:
    """Hidden commands and plug-ins are in no dataset, so only a near miss or a former name is wrong."""
    name, subcommands = f"{command} {word}", _subcommands(command, past.now)
    if name in past.now.renamed:
        return renamed(name, past.now.renamed[name])
    if past.then and word in (before := _subcommands(command, past.then)):
        return lost(name, subcommands.keys() - before.keys(), f"{command} ")
    slip = re.fullmatch(r"[a-z][a-z_-]*[a-z]", word) and misspelt(word, subcommands)
    return unknown(name, "a known command", f"{command} {slip}") if slip else None


def wrong_bare_flag(flag: str, past: Past) -> Wrong | None:
    """Without its command, a flag is the subject's only if it once was."""
    if flag in past.now.flags or not flag.startswith("--"):
        return None
    for former, present in past.now.renamed.items():
        if former.rpartition(" ")[2] == flag:
            return renamed(flag, present)
    return lost(flag, past.now.flags - past.then.flags) if past.then and flag in past.then.flags else None
