"""Dotted keys under a known section, and near misses of tools and events."""

import re
import sys
from collections.abc import Collection

from refsync.model.items import Item
from refsync.model.names import ANY_KEY, Name
from refsync.rules.common_names import is_common
from refsync.rules.context import Context
from refsync.rules.known import Known, Lookup, follow, holder
from refsync.rules.problems import Problem, unknown, unknown_key
from refsync.spelling import is_compound, misspelt, nearest, squash

_ENDINGS = frozenset(
    """
    7z bak bash bat bin build c cc cert cfg cjs cnf conf config cpp crt cs css csv d dat db dll dmg env
    example exe gif go gradle gz h hcl hpp htm html ico in ini ipynb j2 jar java jinja jpeg jpg js json
    json5 jsonc jsonl jsx key kt local lock log lua md mdx mjs mod ndjson nix out parquet pdf pem php pid pl
    plist png properties proto ps1 pth py pyc pyi rb rs rst sample service sh so sock socket sql sqlite
    sqlite3 svg swift tar tf tgz timer tmp toml ts tsv tsx txt vue wasm webp whl xml yaml yml zip zsh
    ai app cloud co com dev edu gov info internal io net org
    """.split()  # noqa: SIM905
)
STAND_IN = re.compile(
    r"[<{$*].*|foo|bar|baz|x+|xyz|(my|your|some)[_-][\w-]+|something|whatever|option|setting"
    r"|(opt|option|arg|flag|key|setting)[_-]?\d|\ufffc|\u2026",
    re.IGNORECASE,
)
_OF_PACKAGING = re.compile(
    r"project\.(?:(?:optional-)?dependencies|(?:gui-)?scripts|entry-points|urls|requires-python|dynamic)"
    r"|(?:package|workspace)\.(?:metadata|members|dependencies)|pnpm\.(?:overrides|\w+Dependencies)"
)
_OF_LISTS = ("length", "len", "size", "count", "append", "extend", "push", "join", "map", "includes")
# Their manual pages and plug-ins are named like `git-log`, which is no slip for a tool `git_log`.
_HYPHENATING = ("git-", "docker-", "npm-", "cargo-", "kubectl-")


def is_file_or_host(name: str) -> bool:
    return "." in name and name.rpartition(".")[2].lower() in _ENDINGS


def wrong_key(name: str, known: Known, objects: Collection[str], *, is_key: bool = False) -> Problem | None:
    """`objects` are the modules and variables of the page's programs, whose members are spelt alike.

    `is_key` says that it stands where only a key can: before `=`, or after `tool.NAME`.
    """
    path = Name.parse(name).keys
    if (
        len(path) < 2
        or re.search("[/:]", name)
        or name in known.words
        or (is_file_or_host(name) and not is_key)
    ):
        return None
    # Where users choose the first key, any dotted word would fit.
    lookups = [each for each in known.lookups(path) if each.item.name.keys[:1] != (ANY_KEY,)]
    if not lookups or any(not lookup.rest for lookup in lookups):
        return None
    lookup = max(lookups, key=lambda each: len(each.found))
    key, section = lookup.rest[0], holder(lookup.item)
    contents = section.contents
    if "[" in name and not any(step.kind == "item" for step in section.name.steps):
        return None  # the subject's is no list
    if section is not lookup.item and not contents.named and _holds_plain_values(lookup.item):
        is_sure = is_key or not (
            key in _OF_LISTS or lookup.found[0] in objects or is_common(lookup.found[-1])
        )
        message = f"`{name}` is not a known key: `{'.'.join(lookup.found)}` is a list."
        return (
            Problem(name, message, "Correct it or remove it.")
            if is_sure and not STAND_IN.fullmatch(key)
            else None
        )
    if not contents.named or contents.free or STAND_IN.fullmatch(key):
        return None
    slip = misspelt(key, contents.named)
    if (slip or lookup.found) and known.ending_in(path):
        return None
    if not lookup.found:  # a misspelt section shows by the keys after it
        meant = ".".join([slip or "", *lookup.rest[1:]])
        is_slip = slip and squash(slip) != squash(key) and key not in objects and known.has(meant)
        return unknown(name, "a known key", meant) if is_slip else None
    if not slip and (
        contents.invites_more
        or _OF_PACKAGING.match(name)
        or _may_be_another_thing(lookup, contents.named, known, objects)
    ):
        return None
    if slip and key[0].isupper() and slip[0].islower():  # a class
        return None
    instead = slip or nearest(key, contents.named)
    tail = lookup.rest[1:] if instead and not follow(section, [instead, *lookup.rest[1:]]).rest else []
    return unknown_key(name, instead and ".".join([*lookup.found, instead, *tail]), is_slip=bool(slip))


def wrong_top_key(key: str, context: Context) -> Problem | None:
    """For one word that stands where only a key can."""
    known = context.now
    roots = [source.root.contents for source in known.configs]
    if not roots or key in known.words or STAND_IN.fullmatch(key) or any(root.child(key) for root in roots):
        return None
    keys = [each for root in roots for each in root.named]
    slip = misspelt(key, keys)
    is_wrong = slip or (all(root.closed for root in roots) and not is_read(key, context))
    return unknown_key(key, slip or nearest(key, keys), is_slip=bool(slip)) if is_wrong else None


def is_read(key: str, context: Context) -> bool:
    """Whether a key that no schema has is one of the program's flags, or in quotes in its code."""
    quoted = rf'(?<!\w)"{re.escape(key)}(?:,[a-z,]+)?"'  # a Go struct tag may go on, as in "key,omitempty"
    return (
        f"--{key.replace('_', '-')}" in context.now.flags or context.repository.count(f'"{key}', quoted) > 0
    )


def _holds_plain_values(item: Item) -> bool:
    """Whether it is a list, and neither it nor its items can be a table."""
    shapes = [*item.contents.possible, *holder(item).contents.possible]
    return all(shape.choices or "object" not in (shape.types or ["object"]) for shape in shapes)


def _may_be_another_thing(
    lookup: Lookup, keys: Collection[str], known: Known, objects: Collection[str]
) -> bool:
    head, key = lookup.found[0], lookup.rest[0]
    if len(lookup.found) == 1 and (
        head in objects or head in sys.stdlib_module_names or len(lookup.rest) > 1
    ):
        return True
    if (head in known.tools or head in known.events) and not is_compound(head):
        return True
    if any(event.startswith(head + ".") for event in known.events):
        return False
    return key != key.lower() and all(each == each.lower() for each in keys)


def near_miss(name: str, known: Known) -> Problem | None:
    if name in known.words or is_file_or_host(name):
        return None
    for names, what in ((known.tools, "tool"), (known.events, "event")):
        meant = names and misspelt(name, names)
        if meant and _is_slip(name, meant, what):
            return unknown(name, f"a known {what}", meant)
    return None


def _is_slip(name: str, meant: str, what: str) -> bool:
    """Classes, constants and functions take a tool's or an event's name in their own style."""
    if (name.islower(), name.isupper(), name[0].isupper()) != (
        meant.islower(),
        meant.isupper(),
        meant[0].isupper(),
    ):
        return False
    if squash(name) == squash(meant):
        return what == "tool" and not name.startswith(_HYPHENATING)
    if set(re.findall(r"[_.:/-]", name)) != set(re.findall(r"[_.:/-]", meant)):
        return False
    if is_compound(meant):
        return name[0] == meant[0]  # `set_user` is not `get_user`
    # One word is a slip only in its middle: `launcher` and `launches` are words too.
    if len(meant) >= 5 and sorted(name) == sorted(meant):
        return name[0] == meant[0] and name[-1] == meant[-1]
    return len(meant) >= 7 and name[0] == meant[0] and name[-2:] == meant[-2:]
