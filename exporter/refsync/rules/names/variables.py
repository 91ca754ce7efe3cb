"""Environment variables that have the subject's prefix."""

import re

from refsync.kinds.env import EnvSource
from refsync.model.items import Item
from refsync.rules.context import Context
from refsync.rules.problems import Problem, unknown
from refsync.spelling import misspelt, nearest

# Not a part of a file name or of a family such as APP_* and APP_<KEY>, and not a member, as of `secrets`.
VARIABLE = re.compile(
    r"(?:(?<![\w./\\-])|(?<=env[.:]))(?<![>}*]_)(?<!<)[A-Z][A-Z0-9]*+(?:_++[A-Z0-9]++)++(?![\w*<{\[(\ufffc\u2026/-]|\.[\w.])"
)
_STAND_IN = re.compile(
    r"(?:^|_)(?:FOO|BAR|BAZ|XX+|XYZ|MY|YOUR|SOME|EXAMPLE)(?:_|$)|^(?:X|VAR|VARIABLE|SETTING|OPTION)(?:_NAME)?$"
)


def wrong_variable(name: str, context: Context) -> Problem | None:
    variables = context.now.variables
    prefix = max((each for each in context.now.prefixes if name.startswith(each)), key=len, default=None)
    if prefix is None or name in variables or _STAND_IN.search(name.removeprefix(prefix).lstrip("_")):
        return None
    if not prefix.endswith("_") and not name.startswith(prefix + "_") and not misspelt(name, variables):
        return None
    if any(name.startswith(known + "_") and _holds_keys(item) for known, item in variables.items()):
        return None
    tails = {each.removeprefix(prefix): each for each in variables if each.startswith(prefix)}
    tail = name.removeprefix(prefix)
    if sum(each.startswith(tail + "_") for each in tails) > 1:  # it names a group of variables
        return None
    sources = context.model.of(EnvSource)
    if any(name in source.sets for source in sources) or _is_in_code(name, prefix, context):
        return None
    instead = tails.get(nearest(tail, tails, 0.7) or "")
    problem = unknown(name, "a known variable", instead)
    return problem if instead else problem._replace(remedy="Correct it, or declare it in the source's notes.")


def _holds_keys(variable: Item) -> bool:
    """A map's keys can be set one by one, after a delimiter."""
    return any(
        "object" in (shape.types or ()) and not shape.properties for shape in variable.contents.possible
    )


def _is_in_code(name: str, prefix: str, context: Context) -> bool:
    """Whether the code holds the name, or a start of it that is longer than the prefix."""
    repository, computed = (
        context.repository,
        [r.expression for s in context.model.of(EnvSource) for r in s.computed],
    )
    if repository.holds(name):
        return True
    if misspelt(name, context.now.variables):
        return False
    starts = [name[: end.end()] for end in re.finditer("_", name) if end.start() > len(prefix)]
    if any(re.search(rf"{start}(?!\w)", each) for start in starts for each in computed):
        return True
    # Some programs put the prefix before a setting's name, or before a word in their code.
    tail = name.removeprefix(prefix).lstrip("_")
    return any(map(repository.holds, starts)) or repository.holds(f'"{tail}"')
