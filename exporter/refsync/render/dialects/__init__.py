"""The table of dialects: one for each kind of site builder."""

from functools import cache
from importlib import import_module

from refsync.errors import RefsyncError
from refsync.render.dialects.markdown import Dialect

DIALECTS = {"markdown": "Dialect", "mdx": "Mdx", "vitepress": "VitePress", "myst": "Myst"}
"""Each names a module here and its class. It is imported only for a page that needs it."""

STARLIGHT_FOLDER = "/src/content/docs/"


def dialect_for(output: str, name: str | None = None) -> Dialect:
    """The dialect that is named, else the one that the file's suffix asks for."""
    name = name or ("mdx" if output.lower().endswith(".mdx") else "markdown")
    if name not in DIALECTS:
        raise RefsyncError(f"there is no dialect `{name}`. Choose from: {', '.join(DIALECTS)}.")
    is_starlight = name == "mdx" and STARLIGHT_FOLDER in f"/{output}"
    return _load(name, "Starlight" if is_starlight else DIALECTS[name])


@cache
def _load(module: str, class_name: str) -> Dialect:
    dialect: Dialect = getattr(import_module(f".{module}", __name__), class_name)()
    return dialect
