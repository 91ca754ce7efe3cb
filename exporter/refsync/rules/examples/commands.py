"""Commands that give a flag no value, or one that it does not take."""

import re
from collections.abc import Iterator

from refsync.kinds.cli import Parameter
from refsync.pages.page import Block, Span
from refsync.rules import shell
from refsync.rules.command_lines import HELP, Use, commands_of, options
from refsync.rules.context import Context
from refsync.rules.examples.environment import Placed
from refsync.rules.examples.values import is_stand_in
from refsync.rules.problems import Problem


def wrong_values(code: Block | Span, context: Context) -> Iterator[Placed]:
    for uses in commands_of(code, context):
        for use in () if any(each.word.text in HELP for each in uses) else uses:
            option = use.meaning
            if not isinstance(option, Parameter) or use.word.text not in option.flags or not option.value:
                continue
            name = str(option.name)
            if use.value and _is_refused(use.value.text.strip("\"'"), option, context):
                choices = ", ".join(f"`{each.value}`" for each in option.values or ())
                message = f"`{use.word.text}` cannot be `{use.value.text}`."
                yield Problem(name, message, f"Use one of {choices}."), use.value.start, use.value.end
            elif not (use.value or option.value_optional) and _ends_early(use, code):
                remedy = f"Write `{use.word.text} {option.value}`."
                yield Problem(name, f"`{use.word.text}` needs a value.", remedy), use.word.start, use.word.end


def _is_refused(value: str, option: Parameter, context: Context) -> bool:
    allowed = {str(each.value).lower() for each in option.values or ()}
    if not allowed or is_stand_in(value) or not re.fullmatch(r"[\w.,-]+", value) or value.isupper():
        return False
    wrong = [each for each in value.split(",") if each.lower() not in allowed]
    # Help may hide a value, and a host may lack one.
    return any(not context.repository.count(each, rf"""["']{re.escape(each)}["']""") for each in wrong)


def _ends_early(use: Use, code: Block | Span) -> bool:
    """In a sentence, a command may stop at the flag that the sentence is about."""
    after = re.compile(r"[ \t]*(?:\\\n\s*)?(\S*)").match(code.text, use.word.end)
    following = after[1].partition("=")[0] if after else ""
    is_run = isinstance(code, Block) and shell.is_shell(code)
    return (is_run and following[:1] in ("", "#", "|", "&", ";")) or following in options(use.command)
