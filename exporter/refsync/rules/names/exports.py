"""The variables that the subject sets, for its hooks and child processes. Its docs rightly name them."""

import re
from functools import cached_property

from refsync.manifest import Manifest

# As in `env["NAME"] = x`, `env={"NAME": x}`, `putenv("NAME", x)` and `dict(env, NAME=x)`.
_SET = re.compile(
    rb"""\[["']([A-Z]\w+)["']\]\s*=(?!=)|[{,]\s*["']([A-Z]\w+)["']\s*:"""
    rb"""|(?:putenv|setenv|setdefault)\(\s*["']([A-Z]\w+)["']|[(,]\s*([A-Z]\w+)=(?!=)"""
)


class Exports:
    """The scanned files are read only when a page names a variable that the dataset lacks."""

    def __init__(self, manifest: Manifest) -> None:
        self._places = [manifest.root / place for spec in manifest.sources.values() for place in spec.scan]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    @cached_property
    def _names(self) -> set[str]:
        names = set()
        for path in (path for place in self._places for path in [place, *place.rglob("*.py")]):
            try:
                names |= {b"".join(match).decode() for match in _SET.findall(path.read_bytes())}
            except OSError:  # a folder, or a file that the scan itself reports
                continue
        return names
