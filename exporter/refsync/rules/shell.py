"""The simple commands in a piece of shell, as far as they can be told without running it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refsync.pages.page import Block

SHELLS = frozenset(
    {
        "sh",
        "bash",
        "zsh",
        "fish",
        "shell",
        "console",
        "shell-session",
        "shellsession",
        "sh-session",
        "terminal",
    }
    | {"powershell", "pwsh", "ps1", "pwsh-session", "bat", "cmd", "shellscript"}
)
PLAIN = frozenset({"", "text", "txt", "plain", "plaintext", "none"})
_STEPS = frozenset({"yaml", "yml", "dockerfile", "docker", "make", "makefile", "just"})

_PROMPT = re.compile(r"[ \t]*(?:\([\w.-]+\) +)?(?:[\w.-]+@[\w.-]+[^\s$]*\$|[$%\u276f]|>>>|PS[^>\n]*>) +")
_STEP = re.compile(r"^[ \t]*(?:- +)?(?:(?:run|script|command|entry|cmd): +|RUN +|@)?", re.MULTILINE)
_HERE_DOCUMENT = re.compile(r"(<<-?\s*['\"]?(\w+)['\"]?.*\n)((?s:.*?))(?=^\s*\2\s*$|\Z)", re.MULTILINE)
_TOKEN = re.compile(
    r"(?P<skip>(?:\\|(?<= )[`^])[ \t]*\n|[ \t]+|#.*)"
    r"|(?P<word>(?:<[\w][\w .|/-]*>|\\.|'[^']*'|\"(?:\\[\s\S]|[^\"\\])*+\"|\$\{[^}\n]*\}|\$\([^()\n]*\)"
    r"|[^\s;&|()<>`\\])++)"
    r"|(?P<redirect>[<>]+&?[ \t]*[^\s;&|()]*)"
    r"|[\s\S]"
)


class Word(NamedTuple):
    text: str
    """With its quotes."""
    line: int


def commands_in(block: Block) -> Iterator[list[Word]]:
    if block.language in _STEPS:
        return commands(_STEP.sub("", block.text), block.line)
    if block.language in SHELLS | PLAIN:
        return commands(_without_output(block.text), block.line)
    return iter(())


def commands(script: str, line: int) -> Iterator[list[Word]]:
    script = _HERE_DOCUMENT.sub(lambda match: match[1] + "\n" * match[3].count("\n"), script)
    words: list[Word] = []
    for token in _TOKEN.finditer(script + "\n"):
        if token["word"]:
            words.append(Word(token[0], line))
            for inner in re.findall(r"\$\(([^()\n]*)\)", token[0]):
                yield from commands(inner, line)
        elif not token["skip"] and not token["redirect"] and words:
            yield words
            words = []
        line += token[0].count("\n")


def _without_output(text: str) -> str:
    """Where there are prompts, the other lines are what the commands printed."""
    lines = text.split("\n")
    if not any(map(_PROMPT.match, lines)):
        return text
    kept = [""]
    for line in lines:
        prompt = _PROMPT.match(line)
        continues = kept[-1].rstrip().endswith("\\")
        kept.append(line[prompt.end() :] if prompt else line.removeprefix("> ") if continues else "")
    return "\n".join(kept[1:])
