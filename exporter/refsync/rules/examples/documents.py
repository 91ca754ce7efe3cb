"""A code block as the documents that it shows, with the liberties that authors take in examples."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from refsync.documents import parse
from refsync.errors import RefsyncError
from refsync.pages.page import OPAQUE, Block
from refsync.rules.examples.outline import QUOTED, Path, outline, skeleton
from refsync.yamltext import line_of

SYNTAXES = {"toml": "toml", "yaml": "yaml", "yml": "yaml"} | dict.fromkeys(
    ("json", "jsonc", "json5", "jsonl", "ndjson"), "json"
)

_STRING = r'"(?:\\.|[^"\\\n])*+"'
_ELLIPSIS = rf"(?:\.\.\.|\u2026|{OPAQUE})"
_LEFT_OUT = re.compile(rf"^[ \t]*(?:- +)?{_ELLIPSIS},?[ \t]*(?:#.*)?$", re.MULTILINE)
_JSON_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)\*/|(?<!\S)#.*")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_YAML_TAG = re.compile(r"(?m)((?:^|:|-)[ \t]+)!(?!!(?:str|int|float|bool|null|map|seq)\b)\S+.*")
_SKETCH = re.compile(
    rf"{_ELLIPSIS}|<[\w][^<>\n]*>|\{{\{{|\{{%|\$\{{?\w|--8<--|^[+-](?![ -])| \| ", re.MULTILINE
)
_TOML_TOKEN = re.compile(rf"{QUOTED}|#.*|[^\s{{}},#\"']+(?: \d[\d:.Z+-]*)?|[\s\S]")
_PLACE = re.compile(r"^:(\d+):\d+: |^: | \(at line (\d+), column \d+\)| \(at end of document\)")
_REPEAT = re.compile(r"duplicate key|twice|overwrite|Extra data", re.IGNORECASE)


class Document(NamedTuple):
    syntax: str
    text: str
    line: int
    value: Any
    """If it does not parse, its keys alone."""
    error: tuple[int, str] | None = None

    def line_of(self, path: Path) -> int:
        if self.syntax == "yaml":
            return self.line + line_of(self.text, path) - 1
        lines = outline(self.text, self.syntax)
        return self.line + next((lines[path[:n]] for n in range(len(path), 0, -1) if path[:n] in lines), 0)


def documents(block: Block, syntax: str) -> Iterator[Document]:
    text = textwrap.dedent(block.text)
    line = block.line
    for part in _parts(text, syntax):
        if document := _document(part, line, syntax, block.language):
            yield document
        line += part.count("\n")


def _parts(text: str, syntax: str) -> list[str]:
    if syntax == "yaml":
        return re.split(r"(?m)^---[ \t]*(?:#.*)?$", text)
    # Several objects in a row are JSON Lines, or alternatives.
    return (
        re.split(r"(?m)(?<=\}\n)(?=(?:\n|//.*\n)*\{)", text)
        if syntax == "json" and text[:1] != "["
        else [text]
    )


def _document(written: str, line: int, syntax: str, language: str) -> Document | None:
    text = _LEFT_OUT.sub("", written)
    if syntax == "json":
        text = _json(text, loose=language in ("jsonc", "json5") or text != written)
    elif syntax == "yaml":
        text = _YAML_TAG.sub(r"\1<tagged>", text)  # only the subject knows what its tags give
    if not re.sub(r"#.*", "", text).strip():
        return None
    try:
        return Document(syntax, text, line, parse(_toml(text) if syntax == "toml" else text, syntax, ""))
    except RefsyncError as error:
        problem = str(error)
    unquoted = re.sub(rf"{_STRING}|#.*", "", text)
    shows_alternatives = _REPEAT.search(problem) and re.search(r"#|//|\n\n", written.strip())
    if _SKETCH.search(unquoted) or shows_alternatives or "undefined alias" in problem or language == "json5":
        return None
    last = text.rstrip().count("\n")
    numbers = [int(number) - 1 for match in _PLACE.findall(problem) for number in match if number]
    offset = min(numbers[0], last) if numbers else last
    if syntax == "json" and (comma := _trailing_comma(text)) is not None and comma <= offset:
        offset, problem = comma, "not valid JSON: a comma stands before a closing bracket"
    reason = " ".join(_PLACE.sub("", problem).split())
    return Document(syntax, text, line, skeleton(outline(text, syntax)), (line + offset, reason))


def _toml(text: str) -> str:
    """TOML 1.1 lets an inline table span lines and end with a comma. Each is put on its first line."""
    pieces, depth, postponed = [], 0, 0
    for token in _TOML_TOKEN.findall(text):
        depth = max(depth + (token == "{") - (token == "}"), 0)
        if depth and (token == "\n" or token[0] == "#"):
            postponed += token == "\n"
        elif token == "\n":
            pieces.append("\n" * (postponed + 1))
            postponed = 0
        elif token.strip() or not depth:
            if token == "}" and pieces[-1:] == [","]:
                pieces.pop()
            pieces.append(token)
    return text if depth else "".join(pieces)


def _json(text: str, *, loose: bool) -> str:
    text = _JSON_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    text = re.sub(rf"({_STRING})|\{{\s*{_ELLIPSIS}\s*\}}|\[\s*{_ELLIPSIS}\s*\]", _kept_or_elided, text)
    text = re.sub(r",\s*\Z", "", text)
    if re.match(rf"\s*{_STRING}\s*:", text):  # members without their braces
        text = "{" + text + "}"
    return _LAST_COMMA.sub(lambda match: match[1] or "", text) if loose else text


def _kept_or_elided(match: re.Match[str]) -> str:
    return match[1] or json.dumps("...") + "\n" * match[0].count("\n")


def _trailing_comma(text: str) -> int | None:
    match = next((match for match in _LAST_COMMA.finditer(text) if not match[1]), None)
    return text.count("\n", 0, match.start()) if match else None
