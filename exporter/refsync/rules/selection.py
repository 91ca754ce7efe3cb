"""Which pages the prose rules read."""

import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from refsync.manifest import MARKDOWN_SUFFIXES, Manifest, Page


class Selection(NamedTuple):
    typed: list[str]
    """Hand-written files. A mirror is checked in its original."""
    with_regions: set[str]
    generated: list[Page]


def select_pages(manifest: Manifest) -> Selection:
    prose = manifest.prose
    outputs = {page.output for page in manifest.pages}
    included = set(manifest.files(prose.include))
    is_explicit = bool(manifest.file.value.get("prose", {}).get("include"))
    if is_explicit and not included and not any(_matches(output, prose.include) for output in outputs):
        patterns = ", ".join(f"`{pattern}`" for pattern in prose.include)
        raise manifest.file.error(["prose", "include"], f"no file matches {patterns}, so none is checked")
    exempt = [*prose.exclude, *prose.historical]
    pages = [page for page in manifest.pages if not _matches(page.output, exempt)]
    originals = {page.mirror for page in pages if page.mirror and (manifest.root / page.mirror).is_file()}
    return Selection(
        typed=sorted(path for path in (included | originals) - outputs if not _matches(path, exempt)),
        with_regions=set(manifest.files(manifest.regions)),
        generated=[
            page
            for page in pages
            if (page.source or page.template) and page.output.lower().endswith(MARKDOWN_SUFFIXES)
        ],
    )


def _matches(path: str, patterns: Iterable[str]) -> bool:
    """As `glob` would, but for outputs not yet written too. A folder stands for all that is in it."""
    globs = (posixpath.normpath(pattern.replace("\\", "/")).split("/") for pattern in patterns)
    return any(_starts_with(path.split("/"), glob) for glob in globs)


def _starts_with(parts: list[str], glob: list[str]) -> bool:
    if not glob or not parts:
        return not glob
    if glob[0] == "**":
        return _starts_with(parts, glob[1:]) or _starts_with(parts[1:], glob)
    return (parts[0] == glob[0] or fnmatchcase(parts[0], glob[0])) and _starts_with(parts[1:], glob[1:])
