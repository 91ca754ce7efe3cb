"""Whether an example that no marker claims is the subject's config."""

import re
from collections.abc import Collection
from typing import Any

from refsync.model.contents import Contents
from refsync.model.items import Item
from refsync.model.sources import Source
from refsync.pages.page import Block
from refsync.rules.common_names import is_common
from refsync.rules.examples.comparison import Comparison
from refsync.rules.examples.key_lines import Path
from refsync.rules.known import Known
from refsync.rules.subject import files_in, has_plain_name, is_anothers, may_be_own, names_subject
from refsync.spelling import misspelt, squash

_TAG = re.compile(r"kind|\$?schema|(?:api|schema)[_-]?version", re.IGNORECASE)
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


def is_of_another_kind(value: Any, root: Item) -> bool:
    """Whether a constant, such as `kind`, has another value. One that differs in its version is stale."""
    for key, tag in value.items() if isinstance(value, dict) else ():
        item = root.child(key) if isinstance(tag, str) and key in root.contents.named else None
        own = [str(each.value) for each in item.values or ()] if item else []
        if own and item and item.shape and ("const" in item.shape.keywords or _TAG.fullmatch(key)):
            kinds = {re.sub(r"[\d.]+", "", each) for each in own}
            if re.sub(r"[\d.]+", "", tag) not in kinds and not misspelt(tag, own):
                return True
    return False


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
    if is_anothers(files, subject):
        return False
    if not ours:  # but a key that is the subject's alone may hold the wrong thing
        is_telling = foreign == comparison.mistyped and not any(is_common(str(path[-1])) for path in foreign)
        return bool(own_syntax and foreign and is_telling and not files)
    if names_subject(files[-1:], subject):
        return True
    if titles and not comparison.known and not may_be_own(titles, subject):
        return False  # in a file of another name, a near miss is a coincidence
    if not foreign and own_syntax is not False and _has_a_sign(comparison, lead, files, subject):
        return True
    if own_syntax is False and len(ours) < 3:
        return False
    telling = sum(not is_common(str(path[-1])) for path in comparison.known)
    if foreign_on_top >= ours_on_top + (telling >= 2):
        return False
    if telling:
        return len(ours) >= len(foreign) * (2 if own_syntax is False else 1)
    return bool(comparison.known) and len(ours) >= 2 and len(ours) >= 4 * len(foreign)


def _has_a_sign(comparison: Comparison, lead: str, files: list[str], subject: Collection[str]) -> bool:
    """Whether a block with no foreign key is the subject's, though it may have just one key."""
    if files:
        return bool(comparison.known) and has_plain_name(files[-1])
    if comparison.former or any("_" in str(path[-1]) for path in comparison.known):
        return True
    words = re.findall(r"[\w-]+", lead.lower())
    if comparison.known and any(word in subject for word in words) and any(map(_CONFIGURING.match, words)):
        return True
    # `servers` and `logLevel` are other programs' keys, but `timeuot` is nobody's.
    typed = [squash(str(path[-1])) for path in comparison.slips]
    return any(len(key) >= 6 and not any(map(is_common, (key, key[:-1], key + "s"))) for key in typed)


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
