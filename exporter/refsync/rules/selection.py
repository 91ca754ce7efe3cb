"""Which pages the prose rules read."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from refsync.files import matches
from refsync.manifest import Manifest, PageSpec
from refsync.pages.markups import MARKUPS, unread_format


class Selection(NamedTuple):
    typed: list[str]
    """Hand-written files. A mirror is checked in its original."""
    with_regions: set[str]
    generated: list[PageSpec]
    unread: list[str]
    """Docs in a format that no reader takes."""


def select_pages(manifest: Manifest) -> Selection:
    prose = manifest.prose
    outputs = {page.output for page in manifest.pages}
    is_explicit = bool(manifest.file.value.get("prose", {}).get("include"))
    found = manifest.files(prose.include)
    included = {path for path in found if _is_page(path, prose.include) and not unread_format(path)}
    if is_explicit and not found and not any(matches(output, prose.include) for output in outputs):
        patterns = ", ".join(f"`{pattern}`" for pattern in prose.include)
        raise manifest.file.error(["prose", "include"], f"no file matches {patterns}, so none is checked")
    exempt = [*prose.exclude, *prose.historical]
    pages = [page for page in manifest.pages if not matches(page.output, exempt)]
    originals = {page.mirror for page in pages if page.mirror and (manifest.root / page.mirror).is_file()}
    beside = found if is_explicit else manifest.files(["README.*", "docs"])
    return Selection(
        unread=[path for path in beside if unread_format(path) and not matches(path, exempt)],
        typed=sorted(path for path in (included | originals) - outputs if not matches(path, exempt)),
        with_regions=set(manifest.files(manifest.regions)),
        generated=[
            page
            for page in pages
            if (page.source or page.template) and page.output.lower().endswith(tuple(MARKUPS))
        ],
    )


def _is_page(path: str, patterns: Sequence[str]) -> bool:
    """A folder gives its pages, and not its images. Any other file counts if a pattern spells out its end."""
    return path.lower().endswith(tuple(MARKUPS)) or any(
        pattern.endswith(posixpath.splitext(path)[1] or path) and matches(path, [pattern])
        for pattern in patterns
    )
