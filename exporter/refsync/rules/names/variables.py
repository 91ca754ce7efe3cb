"""Environment variables that have the subject's prefix."""

import re
from functools import lru_cache

from refsync.kinds.env import EnvSource
from refsync.model.items import Item
from refsync.pages.page import Block
from refsync.pages.text import Text
from refsync.rules.context import Context
from refsync.rules.names.former import former_name
from refsync.rules.problems import Problem, unknown
from refsync.spelling import misspelt, nearest

# Not a part of a file name or of a family such as APP_* and APP_<KEY>, and not a member, as of `secrets`.
VARIABLE = re.compile(
    r"(?:(?<![\w./\\-])|(?<=env[.:]))(?<![>}*]_)(?<!<)[A-Z][A-Z0-9]*+(?:_++[A-Z0-9]++)++"
    r"(?![\w*<{\[(\ufffc\u2026/-]|\.[\w.])"
)
_STAND_IN = re.compile(
    r"(?:^|_)(?:FOO|BAR|BAZ|XX+|XYZ|MY|YOUR|SOME|EXAMPLE)(?:_|$)|^(?:X|VAR|VARIABLE|SETTING|OPTION)(?:_NAME)?$"
)
# Their variables come from the platform, though a program for it has the same prefix.
_PLATFORMS = (
    "GITHUB_",
    "GITLAB_",
    "CI_",
    "AWS_",
    "AZURE_",
    "GOOGLE_",
    "DOCKER_",
    "GIT_",
    "NODE_",
    "OTEL_",
    "XDG_",
)
_MANY = 4
_EXPANDED = re.compile(r"\$[{(]?(\w+)")
# Given to a piped script, the value of something, named by the reader, or expanded by Kubernetes.
_NOT_THE_SUBJECTS = re.compile(
    r"""\| *(?:\w+=\S* +)*(\w+)=|(?:=|\w"?: )[ "']*(?:\$\W?)?([A-Z]\w+)\b(?!=)"""
    r"|\b(?:named|called|secret)\s+`+(\w+)`|\$\((\w+)\)"
)


def wrong_variable(name: str, code: Text, context: Context) -> Problem | None:
    """`code` is where the name stands."""
    if problem := former_name(name, context):
        return problem
    prefix = _prefix_of_unknown(name, context)
    if not prefix or name in _scripts_own(code):
        return None
    tails = {each.removeprefix(prefix): each for each in context.now.variables if each.startswith(prefix)}
    tail = name.removeprefix(prefix)
    if not misspelt(tail, tails) and (
        _may_be_built(name, prefix, context) or _may_be_anothers(name, code, context)
    ):
        return None
    instead = tails.get(nearest(tail, tails, 0.7) or "")
    problem = unknown(name, "a known variable", instead)
    return problem if instead else problem._replace(remedy="Correct it, or declare it in the source's notes.")


@lru_cache(maxsize=4096)
def _prefix_of_unknown(name: str, context: Context) -> str | None:
    """The prefix of a name that has one of the subject's, but that neither a source nor the code holds."""
    variables = context.now.variables
    prefix = max((each for each in context.now.prefixes if name.startswith(each)), key=len, default=None)
    # With `_FILE`, a container reads the value from a secret.
    if prefix is None or name in variables or name.removesuffix("_FILE") in variables:
        return None
    if not prefix.endswith("_") and not name.startswith(prefix + "_") and not misspelt(name, variables):
        return None
    is_member = any(name.startswith(known + "_") and _holds_keys(item) for known, item in variables.items())
    is_group = sum(known.startswith(name + "_") for known in variables) > 1
    is_set = any(name in source.sets for source in context.model.of(EnvSource))
    if is_member or is_group or is_set or _STAND_IN.search(name.removeprefix(prefix).lstrip("_")):
        return None
    return None if context.repository.holds(name) else prefix


def _holds_keys(variable: Item) -> bool:
    """A map's keys can be set one by one, after a delimiter."""
    return any(
        "object" in (shape.types or ()) and not shape.properties for shape in variable.contents.possible
    )


def _may_be_built(name: str, prefix: str, context: Context) -> bool:
    """Whether the code holds a longer start of the name, its end, or the prefix and every word after it."""
    repository = context.repository
    computed = " ".join(read.expression for source in context.model.of(EnvSource) for read in source.computed)
    starts = [name[: end.end()] for end in re.finditer("_", name) if end.start() > len(prefix)]
    if any(repository.holds(start) or re.search(rf"{start}(?!\w)", computed) for start in starts):
        return True
    parts = [start[:-1] for start in starts if start[:-1] not in context.now.variables]
    parts += [name[end.start() :] for end in re.finditer("_", name) if end.start() >= len(prefix)]
    if any(repository.holds(f'"{part}"') for part in parts):
        return True
    stem, tail = prefix.rstrip("_"), name.removeprefix(prefix).lstrip("_")
    # By the code itself, or by a library such as viper or config-rs.
    is_joined = repository.count(stem, rf"""["'`]{stem}(?:_+["'`{{$%]|["'`])""")
    lower = stem.lower()
    is_joined += repository.count(lower, rf"""(?:[Pp]refix|Process|ToUpper)\w*\(["']{lower}_?["']""")
    words = (
        repository.count(word, rf"(?<![a-z]){word}(?![a-z])") for word in tail.lower().split("_") if word
    )
    return bool(is_joined) and (repository.holds(tail) or all(words))


def _may_be_anothers(name: str, code: Text, context: Context) -> bool:
    """As the reader's own variable is, an installer's, or one of many that a sister program reads."""
    if name.startswith(_PLATFORMS) or name in _found(_NOT_THE_SUBJECTS, code.file):
        return True
    return isinstance(code, Block) and (name in _found(_EXPANDED, code) or _has_many_unknown(code, context))


@lru_cache(maxsize=1)
def _has_many_unknown(code: Text, context: Context) -> bool:
    return sum(bool(_prefix_of_unknown(name, context)) for name in set(VARIABLE.findall(code.text))) >= _MANY


@lru_cache(maxsize=1)
def _scripts_own(code: Text) -> set[str]:
    return _found(_EXPANDED, code).intersection(re.findall(r"(?<!export )\b(\w+)=", code.text))


@lru_cache(maxsize=8)
def _found(pattern: re.Pattern[str], text: Text) -> set[str]:
    return {match[match.lastindex or 0] for match in pattern.finditer(text.text)}
