"""Whether an example that no marker claims is the subject's config."""

import re
from collections.abc import Collection
from typing import Any

from refsync.model.contents import Contents
from refsync.model.items import Item
from refsync.model.sources import Source
from refsync.pages.page import Block
from refsync.rules.examples.comparison import Comparison
from refsync.rules.examples.key_lines import Path
from refsync.rules.known import Known
from refsync.rules.subject import files_in, is_anothers, names_subject
from refsync.spelling import squash

# Keys that the files of many programs have, and that therefore say little about whose a file is.
_COMMON = frozenset(
    """
    api app args audit auth author authors branch build cache client color command commands config content
    context data database db debug default defaults dependencies deploy description dev dir directory dns
    docs email enable enabled entry env environment event events exclude experimental extends extensions
    extra features file files format headers hooks host id ignore image include index input inputs items
    jobs key keywords kind label labels language level license limit limits log logging logs main mcp
    message metadata method mode model name network on options output outputs package packages params
    password path paths permissions platform plugins port ports privacy profile project proxy python
    registry repo repos repository resources retries root rules run schema script scripts secrets security
    server servers service services settings source sources spec src status steps storage strict tag tags
    target targets tasks telemetry template test tests text theme themes timeout title token tool tools type
    url user username value values variables verbose version volumes workers workspace
    api_key base_url log_level mcpservers dev_dependencies optional_dependencies requires_python env_file
    """.split()  # noqa: SIM905
)
_SQUASHED = frozenset(map(squash, _COMMON))
_PLAIN_NAME = re.compile(r"(?:config|settings)\.\w+")
_CONFIGURING = re.compile(r"config|setting")


def own_part(value: Any, subject: Collection[str], root: Contents) -> tuple[Path, Any] | None:
    """The table that bears the subject's name in a shared file, such as pyproject.toml or package.json."""
    holders: list[tuple[Path, Any]] = [((), value)]
    holders += [(("tool",), value.get("tool"))] if isinstance(value, dict) else []
    for path, holder in holders:
        for key, part in holder.items() if isinstance(holder, dict) else ():
            if key.lower() in subject and isinstance(part, dict) and (path or key not in root.named):
                return (*path, key), part
    return None


def labels(block: Block) -> list[str]:
    """The files that the block's title, or a comment on its first line, says it is from."""
    first = re.match(r"\s*(?:#|//)\s*(?:[Ff]ile(?:name)?: *|[Ii]n +)?(\S+)[ \t]*\n", block.text)
    return files_in(f"{block.info} {first[1] if first else ''}")


def is_recognised(
    comparison: Comparison, block: Block | None, subject: Collection[str], *, own_syntax: bool | None
) -> bool:
    """`own_syntax` is None if the source does not say which syntax its files have."""
    ours, foreign = comparison.known + comparison.slips, comparison.foreign
    ours_on_top, foreign_on_top = _on_top(ours), _on_top(foreign)
    titles, lead = (labels(block), block.lead) if block else ([], "")
    if own_syntax and names_subject(titles, subject):
        return True
    files = titles or files_in(lead)
    if not ours or is_anothers(files, subject):
        return False
    if names_subject(files[-1:], subject):
        return True
    if not foreign and own_syntax is not False and _has_a_sign(comparison, lead, files, subject):
        return True
    telling = sum(str(path[-1]).lower().replace("-", "_") not in _COMMON for path in comparison.known)
    if foreign_on_top >= ours_on_top + (telling >= 2):
        return False
    if telling:
        return len(ours) >= len(foreign) * (2 if own_syntax is False else 1)
    return bool(comparison.known) and len(ours) >= 2 and len(ours) >= 4 * len(foreign)


def _has_a_sign(comparison: Comparison, lead: str, files: list[str], subject: Collection[str]) -> bool:
    """Whether a block with no foreign key is the subject's, though it may have just one key."""
    if files:
        return bool(comparison.known) and _PLAIN_NAME.fullmatch(files[-1]) is not None
    if comparison.former or any("_" in str(path[-1]) for path in comparison.known):
        return True
    words = re.findall(r"[\w-]+", lead.lower())
    if comparison.known and any(word in subject for word in words) and any(map(_CONFIGURING.match, words)):
        return True
    # `servers` and `logLevel` are other programs' keys, but `timeuot` is nobody's.
    typed = [squash(str(path[-1])) for path in comparison.slips]
    return any(len(key) >= 6 and _SQUASHED.isdisjoint((key, key[:-1], key + "s")) for key in typed)


def _on_top(paths: list[Path]) -> int:
    return sum(not any(isinstance(step, str) for step in path[:-1]) for path in paths)


def sections(source: Source, value: Any, known: Known) -> list[Item]:
    """The items of a source that could hold the example, since they name one of its keys."""
    keys = [
        key
        for each in (value if isinstance(value, list) else [value])
        if isinstance(each, dict)
        for key in each
    ]
    holders = [item.parent for key in keys for item in known.keys.get(key, ()) if item.parent]
    found = (
        [each.parent for each in holders if each.name.last == "[]"] if isinstance(value, list) else holders
    )
    return [each for each in dict.fromkeys(found) if each and source.at(each.name) is each]
