"""Pages from one dataset, and the functions through which templates read it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refsync.documents import read_text
from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.markdown import inline
from refsync.markdown.blocks import table
from refsync.model.sources import Model
from refsync.outline import outline
from refsync.outline.items import Item, Outline
from refsync.render.macros import NAMES, Macros
from refsync.render.options import Options
from refsync.spelling import did_you_mean

if TYPE_CHECKING:
    from refsync.render.templates import Templates


class Renderer:
    """`overrides` is the user's folder of templates; `homes` maps a source to its reference page."""

    def __init__(
        self, model: Model, root: Path, overrides: str | None = None, homes: Mapping[str, str] = {}
    ) -> None:
        self._sources, self._root, self._overrides, self._homes = (
            model.dataset["sources"],
            root,
            overrides,
            homes,
        )
        self._outlines: dict[tuple[str, ...], Outline] = {}
        self._output = ""
        self.lost_names: list[Finding] = []
        self._by_name: dict[str, dict[str, Item]] = {}
        self._macros = Macros()
        # The originals still reach the overrides when they call other parts.
        self._originals = {name: getattr(self._macros, name) for name in NAMES}
        if overrides and not (root / overrides).is_dir():
            raise RefsyncError(f"{overrides}: there is no such folder of templates")
        if path := self._override("macros"):
            vars(self._macros).update(self._templates.macros(path))

    def outline(self, source: str, only: Sequence[str] | str = ()) -> Outline:
        if source not in self._sources:
            raise RefsyncError(f"no source is named `{source}`. {did_you_mean(str(source), self._sources)}")
        key = (source, only) if isinstance(only, str) else (source, *only)
        if key not in self._outlines:
            self._outlines[key] = outline(source, self._sources[source], key[1:])
        return self._outlines[key]

    def reference(self, source: str, only: Sequence[str] | str = (), level: int = 2) -> str:
        """The reference of a source, with headings from `level` down."""
        shown = self.outline(source, only)
        if path := self._override(shown.kind):
            return self._templates.render(path, outline=shown, level=level).strip("\n")
        return self._macros.reference(shown, level)

    def page(self, source: str, output: str, options: Options, title: str | None = None) -> str:
        self._output, only = output, options.only
        return self._macros.page(title or self.outline(source, only).title, self.reference(source, only))

    def region(self, source: str, output: str, options: Options, level: int) -> str:
        self._output = output
        return self.reference(source, options.only, level)

    def template(self, path: str, output: str) -> str:
        self._output = output
        return self._templates.render(path)

    def expression(self, text: str, output: str) -> Any:
        self._output = output
        return self._templates.evaluate(text)

    @cached_property
    def _templates(self) -> "Templates":
        from refsync.render.templates import Templates

        functions = {
            "outline": self.outline,
            "reference": self.reference,
            "item": self._item,
            "link": self._link,
        }
        macros = {"macros": self._macros, "builtin": self._originals}
        return Templates(
            self._root, {"sources": self._sources, "table": table, "read": self._read} | functions | macros
        )

    def _override(self, name: str) -> str | None:
        path = f"{self._overrides}/{name}.md.j2"
        return path if self._overrides and (self._root / path).is_file() else None

    def _item(self, source: str, name: str) -> Item:
        named = self._named(source)
        try:
            # A key of a shared shape is in the whole outline under one of its names only.
            return named.get(name) or next(self.outline(source, [name]).everything())
        except RefsyncError:
            if not (place := self._templates.caller()):
                raise
        message = f"`{name}` is not a name in `{source}`."
        self.lost_names.append(Finding("unknown-name", *place, message, did_you_mean(name, named)))
        return Item(name)  # so that one run finds every line with a lost name

    def _named(self, source: str) -> dict[str, Item]:
        if source not in self._by_name:  # a prompt may have a tool's name, and the tool is meant
            items = list(self.outline(source).everything())
            self._by_name[source] = {item.name: item for item in reversed(items)}
        return self._by_name[source]

    def _link(self, source: str, name: str, label: str | None = None) -> str:
        self._item(source, name)
        if source not in self._homes:
            raise RefsyncError(f"`link` needs a page for `{source}`. Add one with `source: {source}`.")
        named = self._named(source)
        nearest = name
        while nearest and nearest not in named:  # its shape is under another key, to which its parent links
            nearest = nearest[:-1]
        page = inline.page_address(self._homes[source], self._output)
        return inline.link(label or inline.code(name), f"{page}#{named[nearest].anchor}" if nearest else page)

    def _read(self, path: str) -> str:
        return read_text(self._root / path, path)
