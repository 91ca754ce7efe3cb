"""Where in a page names are looked for."""

import re
from collections.abc import Collection, Iterator

from refsync.pages.page import Block, Hit, Page
from refsync.rules import shell
from refsync.rules.names.commands import FLAG, wrong_bare_flag, wrong_words
from refsync.rules.names.index import steps
from refsync.rules.names.keys import is_file_or_host, near_miss, wrong_key
from refsync.rules.names.past import Past, Wrong
from refsync.rules.names.variables import VARIABLE, wrong_variable
from refsync.rules.subject import files_in, is_anothers
from refsync.spelling import is_compound

RULE = "unknown-name"

_NAME = r"""[^\W\d][\w-]*+(?:\[\w*\]|\(\)(?=\.)|[.:/](?:[\w-]++|<[\w -]+>|\{\w+\}|"[^"]*"|\*))*+"""
# A name alone, in quotes, as a table's header, as a call, or with its value.
_SPAN = re.compile(
    rf"""(?:\[\[?|["'])?({_NAME})(?:\]\]?|["']|(\(.*\))|["']?\s*(?:=|:(?:\s|$)).*)?""", re.DOTALL
)
_TOKEN = re.compile(r"(?<![\w./-])[^\W\d][\w-]*+(?:\.[\w-]++)*+(?![/])")
_CALLED = re.compile(r"""(?:\b(?:name|tool|event|type)["']?\s*[:=]|call_?[tT]ool\()\s*["']([\w.:/-]+)["']""")
_DEFINED = re.compile(
    r"\b(?:import|from|def|function|class|const|let|var|as|fn|func)\s+(\w+)|^\s*(\w+)\s*=|(\w+)\.\w+\(",
    re.MULTILINE,
)
_DATA = frozenset(
    {"toml", "yaml", "yml", "json", "jsonc", "json5", "jsonl", "ini", "env", "dotenv", "properties"}
)
_NOT_PROGRAMS = shell.SHELLS | shell.PLAIN | _DATA | {"dockerfile", "docker", "make", "makefile", "systemd"}
# They show the past, or another page.
_QUOTING = frozenset({"diff", "patch", "md", "markdown", "mdx", "jinja", "j2", "jinja2", "rst"})


def hits(page: Page, past: Past, subject: Collection[str], foreign: Collection[Block]) -> Iterator[Hit]:
    """`subject` holds the names that the program goes by; `foreign`, the blocks marked as another's."""
    blocks = [block for block in page.blocks if block.language not in _QUOTING and block not in foreign]
    programs = [block.text for block in blocks if block.language not in _NOT_PROGRAMS]
    objects = {name for text in programs for match in _DEFINED.findall(text) for name in match} | set(subject)
    in_code = {step for span in page.spans for step in re.findall(r"[\w-]+", span.text)}
    elsewhere = {span.line for span in page.spans if is_anothers(files_in(span.text), subject)}
    for span in page.spans:
        # Beside another program's file, a dotted key may be that file's.
        others = objects | set(re.findall(r"[\w-]+", span.text)[:1]) if span.line in elsewhere else objects
        found = [wrong for _, wrong in _variables(span.text, past, quoted_only=False)]
        found += [wrong for words in shell.commands(span.text, 0) for _, wrong in wrong_words(words, past)]
        if not found and (wrong := _whole_span(span.text, past, subject, others, in_code)):
            found.append(wrong)
        found = found or [wrong for _, wrong in _past_names(span.text, past)]
        yield from (_hit(span.line, wrong) for wrong in found)
    for block in blocks:
        placed = list(_variables(block.text, past, quoted_only=block.language not in _NOT_PROGRAMS))
        placed += [
            (offset, wrong) for offset, wrong in _past_names(block.text, past) if wrong.name not in objects
        ]
        for call in _CALLED.finditer(block.text):
            if call[1] not in objects and (wrong := _called(call[1], past)):
                placed.append((call.start(1), wrong))
        yield from (_hit(block.line + block.text.count("\n", 0, offset), wrong) for offset, wrong in placed)
        for words in shell.commands_in(block) if past.now.commands else ():
            yield from (_hit(line, wrong) for line, wrong in wrong_words(words, past))


def could_be_lost(code: str, past: Past) -> bool:
    """Whether this code has a name that some older dataset might know."""
    if FLAG.fullmatch(code):
        return code not in past.now.flags
    if match := _SPAN.fullmatch(code):
        return not (match[1] in past.now.words or past.now.has(match[1]) or is_file_or_host(match[1]))
    return False


def _hit(line: int, wrong: Wrong) -> Hit:
    return Hit(RULE, line, wrong.message, wrong.remedy, wrong.name)


def _whole_span(
    code: str, past: Past, subject: Collection[str], objects: Collection[str], in_code: Collection[str]
) -> Wrong | None:
    if flag := FLAG.fullmatch(re.split("[ =]", code)[0]):
        return wrong_bare_flag(flag[0], past)
    if not (match := _SPAN.fullmatch(code)):
        return None
    name, index = match[1].replace("()", ""), past.now
    path = steps(name)
    if len(path) > 2 and path[0] == "tool" and path[1] in subject:  # as in pyproject.toml
        name = name.split(".", 2)[2]
    if name in index.words:
        return None
    if wrong := past.full_name(name):
        return wrong
    if wrong := past.last_part(name):
        # A plain word is taken for a key only on a page that also names what the key belonged to.
        owned = next(filter(None, (past.full_name(f"{owner}.{name}") for owner in sorted(in_code))), None)
        if owned or is_compound(name):
            return wrong._replace(remedy=(owned or wrong).remedy)
    wrong = None if name in objects else near_miss(name, index)
    return wrong or (None if match[2] else wrong_key(name, index, objects))


def _called(name: str, past: Past) -> Wrong | None:
    """For the name in a tool call or an event."""
    if _was_tool_or_event(name, past):
        return past.full_name(name)
    return near_miss(name, past.now) if is_compound(name) else None


def _variables(code: str, past: Past, *, quoted_only: bool) -> Iterator[tuple[int, Wrong]]:
    """In a program, a name in capitals is a constant unless it is in quotes."""
    for match in VARIABLE.finditer(code):
        name, before = match[0], code[max(match.start() - 4, 0) : match.start()]
        if quoted_only and not before.endswith(('"', "'", "env.")):
            continue
        wrong = past.full_name(name)
        if not wrong and (wrong := wrong_variable(name, past.now)):
            is_scripts_own = re.search(rf"(?<!export )\b{name}=", code) and re.search(
                rf"\$\{{?{name}\b", code
            )
            wrong = None if is_scripts_own else wrong
        if wrong:
            yield match.start(), wrong


def _past_names(code: str, past: Past) -> Iterator[tuple[int, Wrong]]:
    """Within longer code, only a former name that could be nothing else."""
    for match in _TOKEN.finditer(code) if past else ():
        name = match[0]
        is_telling = "." in name or (is_compound(name) and _was_tool_or_event(name, past))
        if is_telling and name not in past.now.words and (wrong := past.full_name(name)):
            yield match.start(), wrong


def _was_tool_or_event(name: str, past: Past) -> bool:
    present = past.now.renamed.get(name)
    if present in past.now.tools or present in past.now.events:
        return True
    return past.then is not None and (name in past.then.tools or name in past.then.events)
