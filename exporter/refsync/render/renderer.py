"""Pages from one model, and the functions through which templates read it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from refsync.documents import read_text
from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.markdown.inline import page_address
from refsync.model.names import Name
from refsync.model.sources import Model
from refsync.render.dialects import dialect_for
from refsync.render.dialects.markdown import Dialect
from refsync.render.items import Outline, PageItem
from refsync.render.options import Options
from refsync.render.outline import outline
from refsync.render.templates import Templates
from refsync.spelling import did_you_mean

_WHOLE = Options()


class Renderer:
    """`templates` is the user's folder of layouts; `homes` maps a source to its reference page."""

    def __init__(
        self, model: Model, root: Path, templates: str | None = None, homes: Mapping[str, str] = {}
    ) -> None:
        if templates and not (root / templates).is_dir():
            raise RefsyncError(f"{templates}: there is no such folder of templates")
        self._model, self._root, self._overrides, self._homes = model, root, templates, homes
        self._output, self._write = "", dialect_for("")
        self._by_dialect: dict[Dialect, Templates] = {}
        self._outlines: dict[tuple[str, Dialect, str], Outline] = {}
        self._indexes: dict[int, dict[str | Name, PageItem]] = {}
        self.lost_names: list[Finding] = []

    def page(self, source: str, output: str, options: Options, title: str | None = None) -> str:
        macros = self._start(output, options).macros
        shown = self.outline(source, options)
        return self._write.finish(macros.page(title or shown.title, self._laid_out(shown, 2)))

    def region(self, source: str, output: str, options: Options, level: int) -> str:
        self._start(output, options)
        return self._write.finish(self._laid_out(self.outline(source, options), level))

    def template(self, path: str, output: str, options: Options = _WHOLE) -> str:
        text = self._start(output, options).render(path)
        return self._write.finish(text)

    def expression(self, text: str, output: str, options: Options = _WHOLE) -> Any:
        return self._start(output, options).evaluate(text)

    def outline(self, source: str, options: Options = _WHOLE) -> Outline:
        key = source, self._write, repr(replace(options, dialect=None))
        if key not in self._outlines:
            self._outlines[key] = outline(self._model.source(source), self._write, options)
        return self._outlines[key]

    def _start(self, output: str, options: Options) -> Templates:
        """Turn to another file."""
        self._output, self._write = output, dialect_for(output, options.dialect)
        if self._write not in self._by_dialect:
            names = {
                "sources": self._model.dataset["sources"],
                "outline": lambda source, only=(): self.outline(source, _options(only)),
                "reference": self._reference,
                "item": self._item,
                "link": self._link,
                "read": lambda path: read_text(self._root / path, path),
            }
            self._by_dialect[self._write] = Templates(self._root, self._overrides, self._write, names)
        return self._by_dialect[self._write]

    def _laid_out(self, shown: Outline, level: int) -> str:
        templates = self._by_dialect[self._write]
        if path := templates.override(shown.kind):
            return templates.render(path, outline=shown, level=level).strip("\n")
        return str(templates.macros.reference(shown, level))

    def _reference(self, source: str, only: Sequence[str] | str = (), level: int = 2) -> str:
        return self._laid_out(self.outline(source, _options(only)), level)

    def _index(self, shown: Outline) -> dict[str | Name, PageItem]:
        """By page name and by model name. A prompt may have a tool's name, and the tool is meant."""
        if id(shown) not in self._indexes:
            items = list(shown.everything())[::-1]
            self._indexes[id(shown)] = {name: item for item in items for name in (item.name, item.path)}
        return self._indexes[id(shown)]

    def _item(self, source: str, name: str) -> PageItem:
        if item := self._index(self.outline(source)).get(name):
            return item
        known = self._model.source(source)
        try:
            path = known.selected(name)[0].name
        except RefsyncError:
            if not (place := self._by_dialect[self._write].caller()):
                raise
            message = f"`{name}` is not a name in `{source}`."
            self.lost_names.append(
                Finding("unknown-name", *place, message, did_you_mean(name, known.near(name)))
            )
            return PageItem(name)  # so that one run finds every line with a lost name
        # A key of a shared shape is in the whole outline under one of its names only.
        return _nearest(self._index(self.outline(source, _options(name))), path) or PageItem(name)

    def _link(self, source: str, name: str, label: str | None = None) -> str:
        item = self._item(source, name)
        if source not in self._homes:
            raise RefsyncError(f"`link` needs a page for `{source}`. Add one with `source: {source}`.")
        index = self._index(self.outline(source))
        target = index.get(name) or _nearest(index, item.path)
        page = page_address(self._homes[source], self._output)
        return self._write.link(
            label or self._write.code(name), f"{page}#{target.anchor}" if target else page
        )


def _options(only: Sequence[str] | str) -> Options:
    return Options(only=(only,) if isinstance(only, str) else tuple(only))


def _nearest(index: Mapping[str | Name, PageItem], name: Name) -> PageItem | None:
    """The item, else the nearest above it, which links to where its shape is."""
    return next((index[outer] for outer in name.outer() if outer in index), None)
