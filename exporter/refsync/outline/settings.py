"""The outline of a `config` source, whole or a selection of its keys."""

import re
from collections.abc import Iterator, Sequence

from refsync.model.dataset import Source
from refsync.outline.examples import syntax_of
from refsync.outline.forms import Form
from refsync.outline.items import Anchors, Item, Outline
from refsync.outline.keys import KeyWalk
from refsync.outline.members import Member, Step, members
from refsync.schema.keywords import Node, walk
from refsync.schema.shape import Shape


def settings(source: Source, anchors: Anchors, only: Sequence[str]) -> Outline:
    schema, shapes, syntax = source["schema"], source.get("shapes", {}), syntax_of(source)
    keys = KeyWalk([schema], shapes, anchors)
    intro = Item("", "group", anchors(""))
    if only:
        for name, steps, member in _selected(schema, shapes, only, "", ()):
            intro.children.append(item := Item(name, "setting", anchors(name)))
            item.required = member.required
            keys.add(item, _one_node(member), "setting", steps, syntax)
    else:
        keys.add(intro, schema, "setting", (), syntax)
    if not any("$ref" in part for part in walk(schema)):  # a library of definitions
        for name in shapes:
            keys.home(name)
    sections = keys.finish()
    intro.anchor = intro.anchor if intro.anchor in keys.linked else ""
    title = " ".join(Shape(schema, shapes).keywords.get("title", "").split())
    intro.description = intro.description.removeprefix(f"{title}\n\n") if intro.description != title else ""
    return Outline("config", title or "Configuration", intro, intro.children, sections)


def matcher(pattern: str) -> re.Pattern[str]:
    """`*` is any text within one part of a dotted name. Brackets are literal, as in `steps[].run`."""
    return re.compile("[^.]*".join(map(re.escape, pattern.split("*"))))


def _one_node(member: Member) -> Node:
    nodes = [each.node for each in member.definitions]
    return nodes[0] if len(nodes) == 1 else {"anyOf": nodes}


def _selected(
    node: Node, shapes: dict[str, Node], only: Sequence[str], parent: str, steps: tuple[Step, ...]
) -> Iterator[tuple[str, tuple[Step, ...], Member]]:
    on_the_way = [pattern[: mark.start()] for pattern in only for mark in re.finditer(r"[.\[]", pattern)]
    for member in members(Form(node, shapes, lambda _: True)):
        name, here = member.step.after(parent), (*steps, member.step)
        if any(matcher(pattern).fullmatch(name) for pattern in only):
            yield name, here, member
        elif len(here) < 24 and any(matcher(pattern).fullmatch(name) for pattern in on_the_way):
            yield from _selected(_one_node(member), shapes, only, name, here)
