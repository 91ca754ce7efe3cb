"""Environment variables that have the subject's prefix."""

import re

from refsync.model.contents import Contents
from refsync.rules.names.index import Index
from refsync.rules.names.past import Wrong, unknown
from refsync.spelling import misspelt, nearest

# Not a part of a file name or of a family such as APP_* and APP_<KEY>, and not a member, as of `secrets`.
VARIABLE = re.compile(
    r"(?:(?<![\w./\\-])|(?<=env[.:]))(?<![>}*]_)[A-Z][A-Z0-9]*+(?:_++[A-Z0-9]++)++(?![\w*<{\[(\ufffc\u2026/-]|\.[\w.])"
)
_STAND_IN = re.compile(
    r"(?:^|_)(?:FOO|BAR|BAZ|XX+|XYZ|MY|YOUR|SOME|EXAMPLE)(?:_|$)|^(?:X|VAR|VARIABLE|SETTING|OPTION)(?:_NAME)?$"
)


def wrong_variable(name: str, index: Index) -> Wrong | None:
    prefix = max((each for each in index.prefixes if name.startswith(each)), key=len, default=None)
    if prefix is None or name in index.variables or _STAND_IN.search(name.removeprefix(prefix).lstrip("_")):
        return None
    if not prefix.endswith("_") and not name.startswith(prefix + "_") and not misspelt(name, index.variables):
        return None
    for known, (entry, source) in index.settable.items():
        if name.startswith(known + "_") and _holds_keys(entry, source):
            return None
    tails = {each.removeprefix(prefix): each for each in index.variables if each.startswith(prefix)}
    tail = name.removeprefix(prefix)
    slip = misspelt(tail, tails)
    if not slip and _may_be_read_dynamically(name, index):
        return None
    if sum(each.startswith(tail + "_") for each in tails) > 1:  # it names a group of variables
        return None
    if name in index.exported:
        return None
    instead = tails.get(slip or nearest(tail, tails, 0.7) or "")
    wrong = unknown(name, "a known variable", instead)
    return wrong if instead else wrong._replace(remedy="Correct it, or declare it in the source's notes.")


def _holds_keys(entry: dict[str, object], source: dict[str, object]) -> bool:
    """A map's keys can be set one by one, after a delimiter."""
    schema = entry.get("schema")
    possible = Contents.of(schema, source).possible if isinstance(schema, dict) else []
    return any("object" in (shape.types or ()) and not shape.properties for shape in possible)


def _may_be_read_dynamically(name: str, index: Index) -> bool:
    keys = [read["key"] for source in index.sources.values() for read in source.get("dynamic", ())]
    stems = [stem for key in keys for stem in re.findall(r"[\"']([A-Z][A-Z0-9_]*_)[{\"'%]", key)]
    return name.startswith(tuple(stems))
