"""The text of each generated page."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from refsync.documents import read_text
from refsync.errors import RefsyncError
from refsync.kinds.env import EnvSource
from refsync.manifest import MARKDOWN_SUFFIXES, Manifest, PageSpec
from refsync.model.sources import Model
from refsync.plan import web
from refsync.plan.mirrors import mirrored
from refsync.plan.notices import with_notice
from refsync.render.dotenv import env_example
from refsync.render.renderer import Renderer


def renderer_for(manifest: Manifest, model: Model) -> Renderer:
    homes = {page.source: page.output for page in reversed(manifest.pages) if page.source and _is_whole(page)}
    return Renderer(model, manifest.root, manifest.templates, homes)


def generated(
    manifest: Manifest, model: Model, renderer: Renderer, filled: Mapping[str, str]
) -> dict[str, str]:
    """Each page's text by its path, and the web dataset. `filled` holds the files that have regions."""
    pages: dict[str, str] = {}
    # A row links to the first page with its anchor, and a mirror may copy any other output.
    for page in sorted(manifest.pages, key=lambda page: (not _is_whole(page), bool(page.mirror))):
        if not page.explorer:
            text, origin = _page(manifest, page, renderer, model, {**filled, **pages})
            pages[page.output] = with_notice(text, page.output, origin, manifest.repair)
    if manifest.web_dataset:
        rows = web.web_rows(model, renderer, {**pages, **filled})
        pages |= _explorer(manifest, manifest.web_dataset, rows, {**pages, **filled})
        pages[manifest.web_dataset] = web.web_dataset(rows)
    return pages


def _is_whole(page: PageSpec) -> bool:
    return bool(page.source) and not page.options.only and not _is_dotenv(page)


def _page(
    manifest: Manifest, page: PageSpec, renderer: Renderer, model: Model, planned: dict[str, str]
) -> tuple[str, str]:
    """The page's text, and what to edit in order to change it."""
    if page.template:
        return renderer.template(page.template, page.output, page.options), page.template
    if page.mirror:
        original = planned.get(page.mirror) or read_text(manifest.root / page.mirror, page.mirror)
        copies = {each.mirror: each.output for each in manifest.pages if each.mirror}
        text = re.sub("\r\n?", "\n", original.removeprefix("\ufeff"))
        return mirrored(text, page.mirror, page.output, copies), page.mirror
    assert page.source
    spec = manifest.sources[page.source]
    program = f"the program behind the source `{spec.name}`" if spec.command or spec.url else None
    origin = " and ".join(filter(None, [spec.python, spec.file, *spec.scan, program, spec.notes]))
    if _is_dotenv(page) and isinstance(source := model.source(page.source), EnvSource):
        return env_example(source), origin
    try:
        return renderer.page(page.source, page.output, page.options, page.title), origin
    except RefsyncError as error:
        raise manifest.file.error(["pages", manifest.pages.index(page)], str(error)) from None


def _is_dotenv(page: PageSpec) -> bool:
    path = PurePosixPath(page.output)
    return "env" in path.name.split(".") and path.suffix not in MARKDOWN_SUFFIXES


def _explorer(manifest: Manifest, beside: str, rows: list[web.Row], pages: dict[str, str]) -> dict[str, str]:
    files = {}
    for page in manifest.pages:
        if page.explorer:
            title = page.title or "Reference explorer"
            files[page.output] = web.explorer_page(rows, pages, page.output, page.explorer, title)
            for name in ("explorer.css", "explorer.js"):
                files[posixpath.join(posixpath.dirname(beside), name)] = read_text(web.ASSETS / name, name)
    return {
        path: with_notice(text, path, manifest.file.shown, manifest.repair) for path, text in files.items()
    }
