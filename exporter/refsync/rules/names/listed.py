"""Names without their owner, where the rows or the text around them say whose they are."""

import re
from collections.abc import Iterator

from refsync.kinds.cli import Command
from refsync.model.contents import Contents
from refsync.model.items import Item
from refsync.model.names import Name
from refsync.pages.page import Page, Passage
from refsync.rules.common_names import is_common
from refsync.rules.context import Context
from refsync.rules.known import follow, holder
from refsync.rules.names.former import former_name
from refsync.rules.names.keys import STAND_IN, is_file_or_host
from refsync.rules.problems import Problem, unknown, unknown_key
from refsync.rules.reference.binding import Bound, reference
from refsync.rules.reference.rows import Mention, Row
from refsync.rules.subject import files_in, names_subject
from refsync.spelling import is_compound, misspelt, nearest

_OF_SETTINGS = re.compile(r"option|key|setting|param|field|propert|argument|config|tool|\| (?:default|type)")
_TABLE = re.compile(r"\[\[?([a-z][\w-]*)\]\]?")


def unknown_rows(page: Page, context: Context) -> Iterator[tuple[Problem, Mention]]:
    for bound in reference(page, context).listings:
        if (owner := bound.owner) and not isinstance(owner, Command):
            listed = {item.name.last for items in bound.items.values() for item in items}
            is_sure = _has_only_members(bound)
            for row in (row for row, items in bound.items.items() if not items):
                if problem := _unknown_row(row, owner, listed, context, is_sure=is_sure):
                    yield problem, row.mention


def _has_only_members(bound: Bound) -> bool:
    """Whether every row is meant for a member of its owner."""
    listing, count = bound.listing, sum(map(bool, bound.items.values()))
    if listing.header and not _OF_SETTINGS.search(listing.header):
        return False
    is_alike = len({row.in_code for row in listing.rows}) == 1
    least = 2 if listing.form == "table" and bound.is_named else 3
    return is_alike and count >= least and 3 * count >= 2 * len(listing.rows)


def _unknown_row(
    row: Row, owner: Item, listed: set[str], context: Context, *, is_sure: bool
) -> Problem | None:
    name = row.mention.name
    lookup = follow(owner, Name.parse(name).keys)
    if not lookup.rest or name[0] == "-" or name.isupper() or STAND_IN.fullmatch(lookup.rest[0]):
        return None
    section, key, full = holder(lookup.item), lookup.rest[0], f"{owner.name}.{name}".lstrip(".")
    if former := former_name(full, context):
        new = Name.parse(former.replacement)
        return former._replace(replacement=new.last if new.parent == owner.name and key == name else "")
    known = [child.name.last for child in section.children if child.name.steps[-1].kind in ("key", "word")]
    if not row.is_defined or (owner.name and context.now.ending_in([owner.name.last, key])):
        return None
    slip = misspelt(key, [each for each in known if each not in listed])
    is_sure = is_sure and (row.in_code or is_compound(name)) and not section.contents.invites_more
    if not (slip or (known and is_sure and not _is_another_thing(name, owner, context))):
        return None
    if not section.contents.shapes:
        return unknown(name, f"a known {section.children[0].role}", slip)
    return unknown_key(full, slip or nearest(key, known), is_slip=bool(slip))


def _is_another_thing(name: str, owner: Item, context: Context) -> bool:
    """As a value, a file, a key from further up or down, or a flag or a variable in a key's dress is."""
    spellings = [f"--{name}", *(prefix + name.upper().replace("-", "_") for prefix in context.now.prefixes)]
    if any(each in context.now.flags or context.repository.holds(each) for each in spellings):
        return True
    if "." in name:
        return bool(context.now.ending_in(Name.parse(name).keys)) or (
            is_file_or_host(name) and not owner.child(name.partition(".")[0])
        )
    if keys := context.now.keys.get(name):
        return any(key.name.is_within(owner.name) or owner.name.is_within(key.name.parent) for key in keys)
    return name in context.now.words


def unknown_tables(passage: Passage, context: Context) -> Iterator[tuple[Problem, Mention]]:
    """`[name]`, if it is a near miss, or if the sentence names the subject's file."""
    roots = [source.root.contents for source in context.now.configs if source.syntax in ("toml", None)]
    for span in passage.code.values() if roots else ():
        name = match[1] if (match := _TABLE.fullmatch(span.text)) else ""
        if (
            not name
            or name in context.now.words
            or name in context.subject
            or any(root.child(name) for root in roots)
        ):
            continue
        tables = [key for root in roots for key in root.named if _is_table(root.child(key))]
        slip = misspelt(name, tables) or next((key for key in tables if name in (f"{key}es", key[:-2])), None)
        files = files_in(passage.with_code.text)
        is_own = bool(files) and all(names_subject([file], context.subject) for file in files)
        if (
            (slip or all(root.closed for root in roots))
            if is_own
            else (slip and not (files or is_common(name)))
        ):
            yield unknown_key(name, slip, is_slip=bool(slip)), Mention(name, span, span.text.index(name))


def _is_table(contents: Contents | None) -> bool:
    return contents is not None and any(
        "object" in (shape.types or ()) or shape.properties or shape.items for shape in contents.possible
    )
