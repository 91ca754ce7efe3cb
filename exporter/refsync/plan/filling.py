"""What goes into each marked region."""

import re
from collections.abc import Collection, Iterator
from functools import partial

from refsync.documents import read_exactly
from refsync.errors import RefsyncError
from refsync.manifest import Manifest
from refsync.markdown import inline
from refsync.pages.regions import Region, fill
from refsync.render.options import Options
from refsync.render.renderer import Renderer


def filled_files(manifest: Manifest, renderer: Renderer) -> dict[str, str]:
    """The text of each hand-written file that has regions, with them filled."""
    generated = {page.output for page in manifest.pages}
    files: dict[str, str] = {}
    for index, pattern in enumerate(manifest.regions):
        paths = manifest.files([pattern])
        if not paths:
            raise manifest.file.error(["regions", index], f"`{pattern}` matches no file")
        for path in sorted(set(paths) - generated):
            manifest.inside(["regions", index], path)
            text = read_exactly(manifest.root / path, path)
            if new := fill(text, path, partial(_content, renderer, path)):
                files[path] = new
    return files


def unmarked(manifest: Manifest, outputs: Collection[str]) -> Iterator[str]:
    """A warning for each entry of `regions` under which there was nothing to fill."""
    for pattern in manifest.regions:
        if set(manifest.files([pattern])).isdisjoint(outputs):
            yield f"{pattern}: there is no region to fill. Open one with <!-- refsync: SOURCE -->."


def _content(renderer: Renderer, path: str, region: Region) -> str:
    options = region.options
    try:
        if "value" in options:
            value = renderer.expression(options["value"], path)
            return inline.escape(
                " ".join((value if isinstance(value, str) else inline.literal(value)).split())
            )
        if "template" in options:
            return renderer.template(options["template"], path)
        assert region.source
        only = [name.strip() for name in options.get("only", "").split(",") if name.strip()]
        return renderer.region(region.source, path, Options(only=only), _level(region))
    except RefsyncError as error:
        raise RefsyncError(f"{path}:{region.line}: {error}") from None


def _level(region: Region) -> int:
    level = region.options.get("level", str(region.level))
    if not re.fullmatch("[1-6]", level):
        raise RefsyncError("`level` is a number from 1 to 6")
    return int(level)
