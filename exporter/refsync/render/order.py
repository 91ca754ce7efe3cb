"""The order of a page: by group, then by the author's order or the alphabet, with deprecated items last."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from refsync.render.items import Group, PageItem


class Order:
    """`groups` holds each group's text by its heading, in their author's order."""

    def __init__(self, order: str, groups: Mapping[str, str]) -> None:
        self._by_name, self._groups = order == "name", groups

    def arranged(self, items: Iterable[PageItem], groups: Mapping[str, str] = {}) -> list[PageItem]:
        """Siblings. `groups` are those of their parent, which come after the source's."""
        return self.grouped(sorted(items, key=self._key), groups)

    def grouped(self, items: list[PageItem], groups: Mapping[str, str] = {}) -> list[PageItem]:
        """Those without a group, then each group's, in the order that they had."""
        if not any(item.group.title for item in items):
            return items
        titles = dict.fromkeys(["", *self._groups, *groups, *(item.group.title for item in items)])
        places = {t: n for n, t in enumerate(sorted(titles, key=str.lower) if self._by_name else titles)}
        for item in items:
            title = item.group.title
            item.group = Group(title, self._groups.get(title) or groups.get(title) or item.group.description)
        return sorted(items, key=lambda item: places[item.group.title])

    def arrange_keys(self, top: PageItem) -> None:
        """All the keys below an item."""
        for item in top.descendants():
            if item.children:
                item.children = self.arranged(item.children)

    def parameters(
        self, command: PageItem, items: list[PageItem], groups: Mapping[str, str]
    ) -> list[PageItem]:
        """A command's arguments, its options, and its groups of either."""
        found: dict[tuple[str, Group], list[PageItem]] = {}
        for item in self.arranged(items, groups):
            label = item.group.title or ("Options" if item.kind == "flag" else "Arguments")
            found.setdefault((label, item.group), []).append(item)
        blank = PageItem(command.name, "group", command.anchor, path=command.path, trusted=command.trusted)
        return [replace(blank, label=label, group=g, children=own) for (label, g), own in found.items()]

    def _key(self, item: PageItem) -> tuple[bool, bool, bool, str, int]:
        if item.kind == "argument":  # their order is their meaning
            return False, False, False, "", item.position - 2**31
        is_unnamed = item.path.steps[-1].kind in ("any", "item")
        name = item.name.lower() if self._by_name and not is_unnamed else ""
        is_optional = item.kind == "parameter" and not item.required and not self._by_name
        return bool(item.deprecated), is_optional, is_unnamed, name, item.position
