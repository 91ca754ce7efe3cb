"""Flags that do not exist: on one of the subject's commands, or alone in a sentence."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from refsync.kinds.cli import Command
from refsync.pages.page import OPAQUE, Block, Page, Passage, Span
from refsync.rules import shell
from refsync.rules.command_lines import FLAG, HELP, options, without_launcher
from refsync.rules.common_names import is_common
from refsync.rules.context import Context
from refsync.rules.names.former import lost, renamed
from refsync.rules.names.keys import STAND_IN
from refsync.rules.problems import Problem, unknown
from refsync.rules.reference.binding import reference
from refsync.rules.reference.rows import Mention
from refsync.spelling import is_compound, misspelt, nearest

_LONG = re.compile(r"--[A-Za-z][\w-]*(?<!-)(?=[ =]|$)")
_SERIES = re.compile(rf"{OPAQUE}(?:[\s,/{OPAQUE}]|\b(?:and|or|with|the|flags?|options?)\b)+")
"""Flags of one program, as in "`--yes` or the `--trust` flag"."""
_OTHER_PROGRAM = re.compile(
    r"(?<![\w./-])(?:pipx?|uv|poetry|conda|npm|npx|pnpm|yarn|node|cargo|docker|podman|git|curl|wget|ssh"
    r"|rsync|brew|apt|kubectl|helm|pytest|gcc|systemd|installer|passe[sd]|forwarded to|underlying|equivalent"
    r"|analogous|similar|unlike|\w+(?='s `-)|(?<=option of )\w+|(?<=flag of )\w+)(?![\w/-])"
)


def unknown_flag(command: Command, flag: str, context: Context) -> Problem | None:
    words = {each.lstrip("-"): each for each in options(command) if len(each) > 2}
    is_slip = misspelt(flag.lstrip("-"), words) and not any(each.startswith(flag) for each in words.values())
    if _is_undeclared(command, flag, context) or (command.passthrough and not command.lenient):
        return None
    # A program may also hand what one parser leaves to another.
    is_lenient = command.lenient or (
        not context.now.from_help and context.repository.holds("parse_known_args")
    )
    if is_lenient and (not is_slip or flag in context.now.flags):
        return None
    if _is_stand_in(flag) or (context.now.from_help and _is_in_code(flag, context)):
        return None
    return unknown(flag, f"an option of `{command.name}`", words.get(nearest(flag.lstrip("-"), words) or ""))


def _is_stand_in(flag: str) -> bool:
    return flag.startswith("--") and bool(flag.isupper() or STAND_IN.fullmatch(flag[2:]) or "-xxx" in flag)


def _is_undeclared(command: Command, flag: str, context: Context) -> bool:
    """Whether its help hides the flag, or shows it only in its text, or that of several commands does."""
    commands = context.now.commands
    if any(flag in each.hidden for each in commands if command.name.is_within(each.name)):
        return True
    showing = [c for c in commands if flag in FLAG.findall(c.description) and flag not in options(c)]
    return command in showing or len(showing) > 2


def _is_in_code(flag: str, context: Context) -> bool:
    """Whether the code holds it: as it is typed, as a name in quotes, or as a field that a library reads."""
    repository, word = context.repository, flag.lstrip("-").removeprefix("no-")
    if any(flag in each.hidden for each in context.now.commands) or repository.holds(flag):
        return True
    if not context.now.from_help:
        return False
    words, pascal = {word, flag.lstrip("-")}, word.title().replace("-", "")
    fields = {pascal, pascal[0].lower() + pascal[1:], *(each.replace("-", "_") for each in words)}
    return any(repository.count(each, rf"""["'`]{each}["'`,]""") for each in words) or any(
        repository.count(each, rf"^\s*(?:pub\S* )?{each}(?:\??:(?!:)|\s+\S+\s+`)") for each in fields
    )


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


def unknown_bare_flags(passage: Passage, page: Page, context: Context) -> Iterator[tuple[Problem, Mention]]:
    """A flag that no command has, under a command's heading, beside its flags, or much like one of them."""
    known = context.now.flags
    flags = {index: match[0] for index, span in passage.code.items() if (match := _LONG.match(span.text))}
    unknown_ones = [
        i for i, flag in flags.items() if not (flag in known or flag in HELP or _is_stand_in(flag))
    ]
    if not unknown_ones or _speaks_of_another(passage, page, context):
        return
    command = _command_above(passage, page, context)
    if command and command.passthrough and not command.lenient:
        return
    words = {each[2:]: each for each in (options(command) if command else known) if each.startswith("--")}
    beside: set[int] = set()
    for series in _SERIES.finditer(passage.text):
        if any(flags.get(index) in known and not is_common(flags[index]) for index in range(*series.span())):
            beside.update(range(*series.span()))
    for index in unknown_ones:
        flag = flags[index]
        alike = misspelt(flag[2:], words) or next((w for w in words if _has_its_words(flag[2:], w)), "")
        is_own = command or index in beside or (alike and is_compound(flag[2:]))
        if is_own and flag not in _given_to_others(page, context) and not _is_in_code(flag, context):
            what = f"an option of `{command.name}`" if command else "an option of any command"
            instead = words.get(alike or nearest(flag[2:], words, 0.7) or "")
            yield unknown(flag, what, instead), Mention(flag, passage.code[index], 0)


def _has_its_words(flag: str, known: str) -> bool:
    """In another order, or all but one of three or more."""
    words, others = flag.removeprefix("no-").split("-"), known.split("-")
    return len(words) == len(others) and len(set(words) - set(others)) <= (len(words) > 2) and words != others


def _command_above(passage: Passage, page: Page, context: Context) -> Command | None:
    """The command whose options a list gives, or the subcommand that the sentence or a heading names."""
    bound = reference(page, context)
    row, listing = bound.rows.get(passage, (None, None))
    found = [listing.owner] if row and listing and row.mention.text in passage.code.values() else []
    titles = [each.title for each in reversed(page.headings_above(passage.line)[-2:])]
    for text in (passage, *titles):
        found += [c for c in bound.named_in(text) if c.name.parent and str(c.name) in text.with_code.text]
    return next((item for item in found if isinstance(item, Command)), None)


def _speaks_of_another(passage: Passage, page: Page, context: Context) -> bool:
    texts = [passage, *(heading.title for heading in page.headings_above(passage.line)[-1:])]
    named = set(_OTHER_PROGRAM.findall(" ".join(each.with_code.text for each in texts).lower()))
    return bool(named - context.subject or _flags_of_others(passage.code.values(), context))


@lru_cache(maxsize=1)
def _given_to_others(page: Page, context: Context) -> set[str]:
    """The flags that a page gives to other programs, hands on after `--`, or has in quotes in its code."""
    written = FLAG.findall(" ".join(re.findall(r'"--[\w-]+"| -- .*', page.text)))
    return _flags_of_others([*page.blocks, *page.spans], context).union(written)


def _flags_of_others(codes: Iterable[Block | Span], context: Context) -> set[str]:
    commands = (without_launcher(words) for code in codes for words in shell.commands_in(code))
    others = (w for w in commands if w and w[0].text[0] != "-" and w[0].text not in context.now.programs)
    return {flag[0] for words in others for word in words[1:] if (flag := FLAG.match(word.text))}
