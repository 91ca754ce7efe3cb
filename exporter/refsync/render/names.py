"""Which names a page shows, and their anchors."""

import itertools
import re
import zlib
from collections.abc import Callable, Iterable, Sequence

from refsync.model.names import Name
from refsync.model.sources import Source
from refsync.render.items import PageItem
from refsync.render.kinds import not_for_users
from refsync.render.options import Options

_NOT_IN_AN_ID = re.compile(r"[^A-Za-z0-9_.-]+")
_PLAIN_SPELLINGS: tuple[Callable[[str], str], ...] = (
    lambda name: slug(name.replace(" --", " ")),
    lambda name: re.sub(r"[^\w-]", "", slug(name.replace(" --", " ")).lower()),  # as sites name a heading
    lambda name: slug(Name.parse(name).last) if name[-1] not in ">])" else "",
)


def slug(words: str) -> str:
    return re.sub(r"[^\w.-]+", "-", words).strip("-.")


class Selection:
    """`only` and `exclude`, each of which takes all that is below a name too.

    Unless it is `complete`, what is not for users is left out, except where `only` names it in full.
    """

    def __init__(self, source: Source, options: Options, complete: bool) -> None:
        self.complete = complete
        self.chosen = _names(source, options.only)
        self._above = {Name(), *(outer for name in self.chosen for outer in name.parent.outer())}
        noted = [item for name in source.root.notes if (item := source.find(name))]
        self._hidden = _names(source, options.exclude)
        if not complete:
            named = _names(source, [pattern for pattern in options.only if "*" not in pattern])
            internal = (i for i in noted if i.status == "internal" and i.parent and i.parent.status != "internal")
            unwanted = {*(item.name for item in internal), *not_for_users(source)}
            self._hidden |= unwanted - {outer for name in named for outer in name.outer()}
        self.above_hidden = {outer for name in self._hidden for outer in name.parent.outer()}
        self._singled_out = self.above_hidden | {outer for i in noted for outer in i.name.parent.outer()}

    def shows(self, name: Name) -> bool:
        if self._hidden and not self._hidden.isdisjoint(name.outer()):
            return False
        return not self.chosen or name in self._above or not self.chosen.isdisjoint(name.outer())

    def singles_out(self, name: Name) -> bool:
        """Something below it is left out or has a note."""
        return bool(self._singled_out) and name in self._singled_out

    def only_leads_on(self, name: Name) -> bool:
        """It is not chosen itself, but something below it is."""
        return bool(self.chosen) and name in self._above and self.chosen.isdisjoint(name.outer())


def _names(source: Source, patterns: Iterable[str]) -> set[Name]:
    return {item.name for pattern in patterns for item in source.selected(pattern)}


class Anchors:
    """Ids that follow from a name alone. The dot keeps them apart from every renderer's own heading ids.

    Of two names that differ only in case, the first to ask gets the plain id. So they must ask in an
    order that does not depend on the page's.
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self._by_name: dict[str, str] = {}
        self._taken: set[str] = set()

    def __call__(self, name: str) -> str:
        if name not in self._by_name:
            readable = name.replace("[]", "-item").replace("<name>", "_name_").replace("()", "-result")
            readable = readable.replace(" ", ".")
            slug = _NOT_IN_AN_ID.sub("-", readable)
            anchor = f"{self._source}.{slug}"
            lossy = slug != readable
            while lossy or anchor.lower() in self._taken:  # GitHub folds the case of ids
                anchor, lossy = f"{anchor}-{zlib.crc32(name.encode()) % 0x10000:04x}", False
            self._by_name[name] = anchor
            self._taken.add(anchor.lower())
        return self._by_name[name]

    def add_others(self, items: Sequence[PageItem], *, plain: bool) -> None:
        """Anchors for links that are older than the page: to former names, and with `plain`, to bare ones."""
        names = {item: [item.name] for item in items}
        for item in items:
            for old, below in itertools.product(item.formerly, item.descendants() if item.formerly else ()):
                name = old + below.name.removeprefix(item.name)
                if below in names and name not in self._by_name:
                    names[below].append(name)
                    below.other_anchors = [*below.other_anchors, self(name)]
        if plain:
            used = set(self._by_name.values())
            # A full name comes before the last part of another, and a short name before a long one.
            for spell in _PLAIN_SPELLINGS:
                for item in sorted(items, key=lambda item: (len(item.path.steps), item.name)):
                    fresh = [a for a in dict.fromkeys(map(spell, names[item])) if a and a not in used]
                    used.update(fresh)
                    item.other_anchors = [*item.other_anchors, *fresh]
