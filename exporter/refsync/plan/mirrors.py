"""A copy of a page in another folder, with its relative links still leading where they did."""

import posixpath
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from refsync.pages.markups import read_page

_NOT_RELATIVE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/#?]|$")


def mirrored(text: str, original: str, output: str, copies: Mapping[str, str]) -> str:
    """`copies` maps each mirrored file to its mirror, so that mirrors link to each other."""
    pieces, position = [], 0
    for start, target in sorted({(link.offset(), link.text) for link in read_page(text, original).links}):
        if _NOT_RELATIVE.match(target) or not text.startswith(target, start):
            continue
        path, *rest = re.split("(?=[#?])", target, maxsplit=1)
        file = posixpath.normpath(posixpath.join(posixpath.dirname(original), unquote(path)))
        relative = posixpath.relpath(copies.get(file, file), posixpath.dirname(output) or ".")
        slash = "/" if path.endswith("/") else ""
        pieces += [text[position:start], quote(relative, safe="/\\&;,@+"), slash, *rest]
        position = start + len(target)
    return "".join(pieces) + text[position:]
