"""Which names a page shows, and their anchors."""

import re
import zlib

from refsync.model.names import Name
from refsync.model.sources import Source
from refsync.render.options import Options

_NOT_IN_AN_ID = re.compile(r"[^A-Za-z0-9_.-]+")


class Selection:
    """`only` and `exclude`, each of which takes all that is below a name too."""

    def __init__(self, source: Source, options: Options) -> None:
        self.chosen = {item.name for pattern in options.only for item in source.selected(pattern)}
        self._hidden = {item.name for pattern in options.exclude for item in source.selected(pattern)}
        self._above = {Name(), *(outer for name in self.chosen for outer in name.parent.outer())}

    def shows(self, name: Name) -> bool:
        if self._hidden and not self._hidden.isdisjoint(name.outer()):
            return False
        return not self.chosen or name in self._above or not self.chosen.isdisjoint(name.outer())

    def only_leads_on(self, name: Name) -> bool:
        """It is not chosen itself, but something below it is."""
        return bool(self.chosen) and name in self._above and self.chosen.isdisjoint(name.outer())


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
