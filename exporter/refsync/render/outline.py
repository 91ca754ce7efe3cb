"""From a source's items to those of a page. Layouts and the web dataset see only these."""

from collections.abc import Iterator

from refsync.kinds import KINDS
from refsync.kinds.config import ConfigSource
from refsync.model.items import Item
from refsync.model.sources import Source
from refsync.render.dialects.markdown import Dialect
from refsync.render.items import Fact, Outline, PageItem, Topic
from refsync.render.kinds import Particulars, section_of
from refsync.render.names import Anchors, Selection
from refsync.render.options import Options
from refsync.render.schemas.examples import syntax_of
from refsync.render.schemas.keys import KeyWalk, node_of
from refsync.schema.keywords import walk
from refsync.schema.shape import MISSING

_KEYS_UNDER = {"event": "Fields", "tool": "Parameters", "result": "Result", "prompt": "Arguments"}
"""The keys of these roles are a list under a label. Those of others get headings."""
_LISTED_UNDER = {"argument": "Arguments", "flag": "Options"}
_STATUS = {"internal": "internal, and may change without notice", "external": "belongs to another program"}


def outline(source: Source, write: Dialect, options: Options) -> Outline:
    selection, anchors = Selection(source, options), Anchors(source.name)
    items = [item for item in _declared(source.root) if selection.shows(item.name)]
    keys = KeyWalk([node_of(item.shape) for item in items if item.shape], source, write, anchors, selection)
    shown = _placed(items, anchors, keys)
    intro = shown[source.root]
    if isinstance(source, ConfigSource):
        keys.add(intro, source.schema, "setting", syntax_of(source))
        if not any("$ref" in part for part in walk(source.schema)):  # a library of definitions
            for name in source.shapes:
                keys.home(name)
    shapes = keys.finish()
    intro.anchor = intro.anchor if intro.anchor in keys.linked else ""
    particulars = Particulars(write, {item.name: page_item for item, page_item in shown.items()})
    if not selection.chosen:
        particulars.of_source(intro, source)
    for item, page_item in shown.items():
        if item is source.root and selection.chosen:
            continue
        _overlay(page_item, item, write)
        particulars.of_item(page_item, item)
    for key in keys.found if source.root.notes else ():
        if str(key.path) in source.root.notes and (noted := source.at(key.path)):
            _overlay(key, noted, write)

    sections: dict[str, list[PageItem]] = {title: [] for title in particulars.SECTIONS}
    sections[""] = list(_chosen(intro, selection))
    for item, page_item in shown.items():
        if _is_entry(item) and (page_item.groups or not selection.only_leads_on(item.name)):
            sections[section_of(item)].append(page_item)
    sections["Shared shapes"] = shapes
    title = " ".join(source.root.shape.keywords.get("title", "").split()) if source.root.shape else ""
    intro.description = intro.description.removeprefix(f"{title}\n\n") if intro.description != title else ""
    own = sections.pop("")
    others = {heading: items for heading, items in sections.items() if items}
    return Outline(source.kind, title or KINDS[source.kind].title, intro, own, others)


def _declared(item: Item) -> Iterator[Item]:
    """Itself and all below it that no schema gives. The keys of schemas are left to the walk."""
    yield item
    for child in item.children[-len(item.declared) :] if item.declared else ():
        yield from _declared(child)


def _is_entry(item: Item) -> bool:
    """Whether it has a heading of its own."""
    return bool(item.name) and item.role not in _LISTED_UNDER and item.name != item.name.parent.result()


def _placed(items: list[Item], anchors: Anchors, keys: KeyWalk) -> dict[Item, PageItem]:
    """A page item for each. They are made in name order, on which anchors and shared shapes' places rest."""
    shown: dict[Item, PageItem] = {}
    for item in sorted(items, key=_name_order):
        name, label = str(item.name), _KEYS_UNDER.get(item.role)
        if item.role == "prompt":  # it may have the name of a tool
            anchor = anchors(f"prompt {item.name.keys[0]}")
        else:
            anchor = anchors(f"resource {name}" if item.role == "resource" else name)
        owner = shown.get(item.parent) if item.parent else None
        if not name or _is_entry(item) or item.role in _LISTED_UNDER:
            own = shown[item] = PageItem(name, item.role if name else "group", anchor, name, item.name)
            if owner and (heading := _LISTED_UNDER.get(item.role)):
                if heading not in (group.label for group in owner.groups):
                    owner.groups.append(PageItem(owner.name, "group", owner.anchor, heading, owner.path))
                owner.groups[-1].children.append(own)
            owner = own
        if owner and label and (item.shape or item.role == "tool"):
            stem = f"prompt {owner.name}" if item.role == "prompt" else name
            owner.groups.append(group := PageItem(stem, "group", anchor, label, item.name))
            role = "parameter" if item.role in ("tool", "prompt") else "field"
            keys.add(group, node_of(item.shape) if item.shape else True, role)
        elif owner and name and item.shape:
            keys.add(owner, node_of(item.shape), "field")
    return {item: shown[item] for item in items if item in shown}


def _name_order(item: Item) -> tuple[bool, bool, str]:
    """Entries, then prompts, then what commands list. A tool's result follows the tool."""
    entry = item.name if _is_entry(item) else item.name.parent
    return item.role in _LISTED_UNDER, item.role == "prompt", "" if item.role == "entry" else str(entry)


def _overlay(shown: PageItem, item: Item, write: Dialect) -> None:
    """What the model knows of an item beyond its schema: from its entry, and from the notes."""
    if item.description != (item.shape.description if item.shape else "") or not shown.description:
        shown.description = item.description
    for group in shown.groups:
        if group.description.strip() in shown.description:
            group.description = ""
    shown.type = item.stated_type or shown.type
    shown.required |= item.required
    shown.deprecated = item.deprecated or shown.deprecated
    if item.default is not MISSING and not shown.groups:
        shown.stated_default = item.default
    if item.choices:
        shown.facts.append(Fact(Topic.ONE_OF, write.names(each.value for each in item.choices)))
    if item.status and not section_of(item) and not (item.parent and item.parent.status):
        shown.facts.append(Fact(Topic.STATUS, _STATUS[item.status]))
    if item.formerly:
        shown.facts.append(Fact(Topic.FORMERLY, write.names(item.formerly)))


def _chosen(item: PageItem, selection: Selection) -> Iterator[PageItem]:
    """The keys below an item, with those that only lead to a chosen one passed over."""
    for child in item.children:
        yield from _chosen(child, selection) if selection.only_leads_on(child.path) else [child]
