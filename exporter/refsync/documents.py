"""JSON, YAML and TOML files as plain JSON values, within the stated limits."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from refsync.errors import RefsyncError
from refsync.limits import MAX_BYTES, check_limits, too_deep

SYNTAX_BY_SUFFIX = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".toml": "toml"}


def read_text(path: Path, shown: str) -> str:
    """A UTF-8 file without its byte-order mark, with `\\n` line ends. Errors call it `shown`."""
    return _read(path, shown, encoding="utf-8-sig", newline=None)


def read_exactly(path: Path, shown: str) -> str:
    """A UTF-8 file as it is, so that writing it back changes no byte."""
    return _read(path, shown, encoding="utf-8", newline="")


def _read(path: Path, shown: str, encoding: str, newline: str | None) -> str:
    try:
        with open(path, encoding=encoding, newline=newline) as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise RefsyncError(f"{shown}: the file is over the limit of {MAX_BYTES // 1_000_000} MB")
            return file.read()
    except OSError as error:
        raise RefsyncError(f"{shown}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise RefsyncError(f"{shown}: the file is not UTF-8 text. Save it as UTF-8.") from None


def load(path: Path, shown: str) -> Any:
    """The value in a file. The suffix picks the syntax, and JSON is the default."""
    return parse(read_text(path, shown), SYNTAX_BY_SUFFIX.get(path.suffix.lower(), "json"), shown)


def parse(text: str, syntax: str, shown: str) -> Any:
    """The value in `text`, with string keys and with dates as text."""
    if not text.strip():
        raise RefsyncError(f"{shown}: the file is empty")
    try:
        value = _PARSERS[syntax](text, shown)
    except RecursionError:
        raise too_deep(shown) from None
    except ValueError as error:
        raise RefsyncError(f"{shown}: not valid {syntax.upper()}: {error}") from None
    check_limits(value, _members, shown)
    return value


def _members(value: Any) -> Iterable[Any]:
    return value.values() if type(value) is dict else value if type(value) is list else ()


def _json(text: str, shown: str) -> Any:
    try:
        value = json.loads(text, parse_constant=str)
    except json.JSONDecodeError as error:
        habit = re.match(r"//|/\*|[\]}]|,\s*[\]}]", text[error.pos :])
        hint = ". JSON has no comments and no trailing commas." if habit else ""
        raise RefsyncError(
            f"{shown}:{error.lineno}:{error.colno}: not valid JSON: {error.msg}{hint}"
        ) from None
    if re.search(r"\\u[dD][89a-fA-F]", text):
        json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair could never be written
    return value


def _yaml(text: str, shown: str) -> Any:
    from refsync.yamltext import parse_yaml

    return _plain(parse_yaml(text, shown), shown)


def _toml(text: str, shown: str) -> Any:
    import tomllib

    return _plain(tomllib.loads(text), shown)


def _plain(value: Any, shown: str) -> Any:
    try:
        return _json(json.dumps(value, default=str), shown)
    except TypeError:
        raise RefsyncError(f"{shown}: a list or a mapping is used as a key. Quote it.") from None


_PARSERS = {"json": _json, "yaml": _yaml, "toml": _toml}
