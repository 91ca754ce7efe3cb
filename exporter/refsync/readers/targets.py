"""Where each kind of source can be read from."""

import os
import re
from collections.abc import Mapping, Sequence

from refsync.errors import RefsyncError
from refsync.readers.spec import SourceSpec
from refsync.spelling import did_you_mean, nearest

PLACES = {
    "config": ("file", "python", "command"),
    "env": ("python", "scan"),
    "events": ("python", "file", "command"),
    "mcp": ("command", "url", "file"),
    "cli": ("python",),
    "data": ("file", "python", "command"),
}
_OWNERS = {"syntax": "config", "program": "cli", "prefix": "env", "headers": "mcp"}
_PLACE_WORDS = {
    "file": "a file",
    "python": "`module:attribute`",
    "command": "`-- COMMAND...`",
    "url": "an http(s) URL",
    "scan": "a folder or .py file to scan",
}
_OBJECT = re.compile(r"(?:[\w.]+|.+\.py):[\w.*]+")
_SCRIPT = re.compile(r"[\w.]+|.+\.py")
_URL = re.compile(r"https?://[^\s/]+\S*", re.IGNORECASE)


def spec_problem(spec: SourceSpec) -> tuple[str, str] | None:
    """The key at fault and what is wrong with it, if the source cannot be read as it is written."""
    if spec.kind not in PLACES:
        return "kind", f"there is no kind `{spec.kind}`. {did_you_mean(spec.kind, PLACES)}"
    allowed = PLACES[spec.kind]
    choices = ", ".join(f"`{key}`" for key in allowed)
    given = [key for key in _PLACE_WORDS if getattr(spec, key)]
    for key in given:
        if key not in allowed:
            return key, f"a source of kind `{spec.kind}` is not read from `{key}`. Use one of: {choices}."
    if not given:
        return "kind", f"a source of kind `{spec.kind}` needs a place to read from. Add one of: {choices}."
    if len(given) > 1 and spec.kind != "env":
        return given[1], f"`{given[0]}` and `{given[1]}` both say where to read the source. Keep one."
    for key, owner in _OWNERS.items():
        if getattr(spec, key) and spec.kind != owner:
            return key, f"`{key}` is only for sources of kind `{owner}`"
    return _value_problem(spec) or next(filter(None, map(_replace_problem, spec.replace)), None)


def _value_problem(spec: SourceSpec) -> tuple[str, str] | None:
    if spec.python and not _is_object(spec.kind, spec.python):
        return "python", f"`python` must be `module:attribute`, such as `app.config:Settings`: {spec.python}"
    if spec.url and not _URL.fullmatch(spec.url):
        return "url", "`url` must be an address that starts with http:// or https://"
    if spec.headers and not spec.url:
        return "headers", "`headers` are sent to a `url`, and this source has none"
    if spec.env and (spec.file or spec.url):
        return "env", "`env` is for a program that refsync starts, and this source starts none"
    for name, value in spec.env.items():
        if not name or "=" in name or "\0" in name + value:
            return "env", f"{name!r} cannot be set as an environment variable"
    return None


def _is_object(kind: str, target: str) -> bool:
    return bool(_OBJECT.fullmatch(target) or (kind == "cli" and _SCRIPT.fullmatch(target)))


def _replace_problem(rule: Mapping[str, str]) -> tuple[str, str] | None:
    if ("text" in rule) == ("pattern" in rule):
        return "replace", "each item of `replace` needs either `text` or `pattern`"
    try:
        if "pattern" in rule and re.search(rule["pattern"], ""):
            return "replace", f"the pattern `{rule['pattern']}` also matches where there is no text"
    except re.error as error:
        return "replace", f"the pattern `{rule['pattern']}` is not a regular expression: {error}"
    return None


def spec_for_target(kind: str, target: str | None, command: Sequence[str]) -> SourceSpec:
    """The source that `refsync render KIND TARGET` or `refsync render KIND -- COMMAND...` means."""
    if kind not in PLACES:
        raise RefsyncError(f"there is no kind `{kind}`. {did_you_mean(kind, PLACES)}")
    spec, places = SourceSpec(kind, kind), PLACES[kind]
    takes = f"`{kind}` is read from {' or '.join(_PLACE_WORDS[place] for place in places)}"
    if target and command:
        raise RefsyncError("give a target or a command after `--`, not both")
    if command and "command" in places:
        return spec._replace(command=list(command))
    if not target:
        raise RefsyncError(takes)
    if _URL.fullmatch(target):
        if "url" not in places:
            raise RefsyncError(f"{takes}, not from a URL")
        return spec._replace(url=target)
    if os.path.exists(target):
        is_code = os.path.isdir(target) or target.endswith(".py")
        if is_code and "scan" in places:
            return spec._replace(scan=[target])
        if not is_code and "file" in places:
            return spec._replace(file=target)
    is_other_file = os.path.isfile(target) and not target.endswith(".py")
    if "python" in places and _is_object(kind, target) and not is_other_file:
        return spec._replace(python=target)
    if os.path.exists(target):
        raise RefsyncError(f"{target}: {takes}")
    raise RefsyncError(f"{target}: there is no such file or folder.{similar_path(target)} {takes}.")


def similar_path(path: str, root: str = ".") -> str:
    """A sentence that suggests a neighbour of a mistyped path, or nothing."""
    folder, name = os.path.split(path.rstrip("/"))
    try:
        match = nearest(name, os.listdir(os.path.join(root, folder)))
    except OSError:
        return ""
    return f" Did you mean `{os.path.join(folder, match)}`?" if match else ""
