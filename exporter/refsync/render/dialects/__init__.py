"""The table of dialects: one for each kind of site builder."""

from refsync.errors import RefsyncError
from refsync.render.dialects.markdown import Dialect

DIALECTS = {"markdown": Dialect()}


def dialect_for(output: str, name: str | None = None) -> Dialect:
    """The dialect that is named, else the one that the file's suffix asks for."""
    name = name or next((n for n, d in DIALECTS.items() if output.lower().endswith(d.suffixes)), "markdown")
    if name not in DIALECTS:
        raise RefsyncError(f"there is no dialect `{name}`. Choose from: {', '.join(DIALECTS)}.")
    return DIALECTS[name]
