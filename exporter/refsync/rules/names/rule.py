"""Where in a page names are looked for."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from refsync.findings import Finding
from refsync.model.names import Name
from refsync.pages.page import OPAQUE, Block, Page, Span
from refsync.pages.text import Text
from refsync.rules import shell
from refsync.rules.command_lines import FLAG
from refsync.rules.context import Context
from refsync.rules.directives import NOBODY, marked_blocks
from refsync.rules.names import listed
from refsync.rules.names.commands import wrong_words
from refsync.rules.names.flags import former_flag, unknown_bare_flags
from refsync.rules.names.former import former_key, former_name
from refsync.rules.names.keys import is_file_or_host, near_miss, wrong_key, wrong_top_key
from refsync.rules.names.variables import VARIABLE, wrong_variable
from refsync.rules.problems import Problem
from refsync.rules.reference.rows import Mention
from refsync.rules.subject import speaks_of_another
from refsync.spelling import is_compound

RULE = "unknown-name"

_NAME = r"""[^\W\d][\w-]*+(?:\[\w*\]|\(\)(?=\.)|[.:/](?:[\w-]++|<[\w -]+>|\{\w+\}|"[^"]*"|\*))*+"""
# A name alone, in quotes, as a table's header, as a call, or with its value.
_SPAN = re.compile(
    rf"""(?:\[\[?|["'])?({_NAME})(?:\]\]?|["']|(\(.*\))|["']?\s*(?:=|:(?:\s|$)).*)?""", re.DOTALL
)
_WORD = re.compile(r"[a-z][\w-]*")
_TOKEN = re.compile(r"(?<![\w./-])[^\W\d][\w-]*+(?:\.[\w-]++)*+(?![/])")
_CALLED = re.compile(r"""(?:\b(?:name|tool|event|type)["']?\s*[:=]|call_?[tT]ool\()\s*["']([\w.:/-]+)["']""")
_DEFINED = re.compile(
    r"\b(?:import|from|def|function|class|const|let|var|as|fn|func)\s+(\w+)|^\s*(\w+)\s*=|(\w+)\.\w+\("
    r'|"(\w+)": \{',
    re.MULTILINE,
)
_ONE_KEY = re.compile(r'(?:\.|[=:] *)"(\w[\w-]*\.[\w.-]+)"')
_DATA = frozenset(
    {"toml", "yaml", "yml", "json", "jsonc", "json5", "jsonl", "ini", "env", "dotenv", "properties"}
)
_NOT_PROGRAMS = shell.SHELLS | shell.PLAIN | _DATA | {"dockerfile", "docker", "make", "makefile", "systemd"}
# In Sphinx, other roles name classes, functions and the like.
_ROLES = ("", "code", "literal", "samp", "command", "envvar", "option", "confval", "setting", "describe")
# They show the past, or another page.
_QUOTING = frozenset({"diff", "patch", "md", "markdown", "mdx", "jinja", "j2", "jinja2", "rst"})


@lru_cache(maxsize=1)
def check(page: Page, context: Context) -> list[Finding]:
    """A name is reported once, even if both its own form and its place show that it is wrong."""
    found = [
        *_in_code(page, context),
        *(p.at(RULE, m.text, m.start, m.end) for p, m in _by_place(page, context)),
    ]
    return list({(each.line, each.columns): each for each in reversed(found)}.values())


def _by_place(page: Page, context: Context) -> Iterator[tuple[Problem, Mention]]:
    yield from listed.unknown_rows(page, context)
    starts = {span.text[:1] for span in page.spans}
    for passage in (each for each in page.passages if OPAQUE in each.text):
        yield from listed.unknown_tables(passage, context) if "[" in starts else ()
        yield from unknown_bare_flags(passage, page, context) if "-" in starts and context.now.flags else ()


def _in_code(page: Page, context: Context) -> Iterator[Finding]:
    marked, known = marked_blocks(page), context.now
    blocks = [b for b in page.blocks if b.language not in _QUOTING and marked.get(b) != NOBODY]
    programs = "\n".join(block.text for block in blocks if block.language not in _NOT_PROGRAMS)
    objects = context.subject.union(*_DEFINED.findall(programs))
    in_code = sorted(set(re.findall(r"[\w-]+", " ".join(span.text for span in page.spans))))
    words_matter = context.then or known.renamed or known.tools or known.events
    spans = [s for s in page.spans if s.role in _ROLES and (words_matter or not _WORD.fullmatch(s.text))]
    lines = page.text.split("\n")
    dotted = {span.line for span in spans if "." in span.text}
    elsewhere = {line for line in dotted if speaks_of_another(lines[line - 1], context.subject)}
    quoted = {name for block in blocks for name in _ONE_KEY.findall(block.text)}
    for span in spans:
        # Beside another program's file, a dotted key may be that file's. In quotes, its dots divide nothing.
        is_elsewhere = "." in span.text and (span.line in elsewhere or span.text in quoted)
        others = objects | set(re.findall(r"[\w-]+", span.text)[:1]) if is_elsewhere else objects
        yield from (
            [*_variables(span, context), *_commands(span, context)]
            or [*_whole_span(span, context, others, in_code)]
            or _former_names(span, context)
        )
    for block in blocks:
        yield from _variables(block, context)
        yield from _commands(block, context)
        yield from (each for each in _former_names(block, context) if each.name not in objects)
        for call in _CALLED.finditer(block.text):
            if call[1] not in objects and (problem := _called(call[1], context)):
                yield problem.at(RULE, block, *call.span(1))


def may_be_lost(page: Page, lines: range, context: Context) -> bool:
    """Whether the code on these lines has a name that some older dataset might know."""
    known, codes = context.now, [span.text for span in page.spans if span.line in lines]
    names = (match[1] for match in map(_SPAN.fullmatch, codes) if match)
    return any(FLAG.fullmatch(code) and code not in known.flags for code in codes) or any(
        not (name in known.words or known.has(name) or is_file_or_host(name)) for name in names
    )


def _commands(code: Block | Span, context: Context) -> Iterator[Finding]:
    return (problem.at(RULE, code, word.start, word.end) for problem, word in wrong_words(code, context))


def _whole_span(
    span: Span, context: Context, objects: Collection[str], in_code: Collection[str]
) -> Iterator[Finding]:
    if flag := FLAG.fullmatch(re.split("[ =]", span.text)[0]):
        if problem := former_flag(flag[0], context):
            yield problem.at(RULE, span, *flag.span())
    elif match := _SPAN.fullmatch(span.text):
        name, keys = match[1], Name.parse(match[1]).keys
        is_key = match[2] is None and bool(span.text[match.end(1) :].strip("\"'"))
        is_prefixed = len(keys) > 2 and keys[0] == "tool" and keys[1] in context.subject
        name = name.split(".", 2)[2] if is_prefixed else name  # as in pyproject.toml
        plain = name.replace("()", "")
        problem = _wrong_name(plain, context, objects, in_code)
        if not problem and not match[2]:
            problem = wrong_key(plain, context.now, objects, is_key=is_key or is_prefixed)
        if not problem and is_prefixed and not context.now.ending_in(keys[2:]):
            problem = wrong_top_key(keys[2], context)
        if problem:
            yield problem.at(RULE, span, match.end(1) - len(name), match.end(1))


def _wrong_name(
    name: str, context: Context, objects: Collection[str], in_code: Collection[str]
) -> Problem | None:
    if name in context.now.words:
        return None
    if problem := former_name(name, context):
        return problem
    if problem := former_key(name, context):
        # A plain word is taken for a key only on a page that also names what the key belonged to.
        owned = next(filter(None, (former_name(f"{owner}.{name}", context) for owner in in_code)), None)
        if owned or is_compound(name):
            return problem._replace(remedy=(owned or problem).remedy)
    return None if name in objects else near_miss(name, context.now)


def _called(name: str, context: Context) -> Problem | None:
    """For the name in a tool call or an event."""
    if _was_tool_or_event(name, context):
        return former_name(name, context)
    return near_miss(name, context.now) if is_compound(name) else None


def _variables(code: Text, context: Context) -> Iterator[Finding]:
    is_program, text = isinstance(code, Block) and code.language not in _NOT_PROGRAMS, code.text
    for match in VARIABLE.finditer(text):
        if is_program and not text.endswith(('"', "'", "env."), 0, match.start()):
            continue  # a name in capitals is a constant there, unless it is in quotes
        if problem := wrong_variable(match[0], code, context):
            yield problem.at(RULE, code, *match.span())


def _former_names(code: Text, context: Context) -> Iterator[Finding]:
    """Within longer code, only a former name that could be nothing else."""
    for match in _TOKEN.finditer(code.text) if context.then or context.now.renamed else ():
        name = match[0]
        is_telling = "." in name or (is_compound(name) and _was_tool_or_event(name, context))
        if is_telling and name not in context.now.words and (problem := former_name(name, context)):
            yield problem.at(RULE, code, *match.span())


def _was_tool_or_event(name: str, context: Context) -> bool:
    now, then = context.now, context.then
    present = now.renamed.get(name)
    return (
        present in now.tools
        or present in now.events
        or bool(then and (name in then.tools or name in then.events))
    )
