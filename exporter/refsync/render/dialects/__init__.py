"""The table of dialects: one for each kind of site builder."""

from refsync.errors import RefsyncError
from refsync.render.dialects.markdown import Dialect
from refsync.render.dialects.mdx import Mdx, Starlight
from refsync.render.dialects.myst import Myst
from refsync.render.dialects.vitepress import VitePress

DIALECTS = {"markdown": Dialect(), "mdx": Mdx(), "vitepress": VitePress(), "myst": Myst()}

_STARLIGHT = Starlight()


def dialect_for(output: str, name: str | None = None) -> Dialect:
    """The dialect that is named, else the one that the file's suffix asks for."""
    name = name or ("mdx" if output.lower().endswith(".mdx") else "markdown")
    if name not in DIALECTS:
        raise RefsyncError(f"there is no dialect `{name}`. Choose from: {', '.join(DIALECTS)}.")
    return _STARLIGHT if name == "mdx" and Starlight.FOLDER in f"/{output}" else DIALECTS[name]
