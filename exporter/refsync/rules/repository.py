"""The repository's files, and the text of its code, which may hold names that no source lists."""

import re
from functools import cached_property

from refsync import files
from refsync.manifest import Manifest

_NOT_CODE = re.compile(
    r"\.(?:md|mdx|markdown|rst|adoc|asciidoc|org|txt|html|pot?|[1-9]|example|sample|svg|png|jpe?g|gif|lock|snap)"
    r"(?:\.(?:j2|jinja2?|tmpl|in))?$|(?:^|/)(?:readme|changelog|changes|news|history)$",
    re.IGNORECASE,
)
_MAX_BYTES = 1_000_000


class Repository:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest

    @cached_property
    def paths(self) -> list[str]:
        return files.repository_files(self._manifest.root)

    @cached_property
    def code(self) -> dict[str, str]:
        """The text of its code, scripts and data, by path. Docs and refsync's own files are left out."""
        manifest = self._manifest
        own = {manifest.file.shown, manifest.root_dataset, manifest.web_dataset, manifest.prose.baseline}
        own |= {path for page in manifest.pages for path in (page.output, page.template)}
        paths = (path for path in self.paths if path not in own and not _NOT_CODE.search(path))
        return {path: text for path in paths if (text := self.read(path))}

    def read(self, path: str) -> str:
        """Empty for a file that is huge, binary or unreadable."""
        file = self._manifest.root / path
        try:
            content = file.read_bytes() if file.stat().st_size < _MAX_BYTES else b""
        except OSError:
            return ""
        return "" if b"\0" in content else content.decode(errors="replace")

    def holds(self, name: str) -> bool:
        """Whether the code has this word."""
        pattern = re.compile(rf"{re.escape(name)}(?<!\w{re.escape(name)})(?!\w)")
        return any(map(pattern.search, self.code.values()))
