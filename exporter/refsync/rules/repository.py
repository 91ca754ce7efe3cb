"""The repository's files, and the text of its code, which may hold names that no source lists."""

import os
import posixpath
import re
from contextlib import suppress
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
        self._counts: dict[str, int] = {}

    @cached_property
    def paths(self) -> list[str]:
        return files.repository_files(self._manifest.root)

    @cached_property
    def folders(self) -> set[str]:
        inner = {posixpath.dirname(path) for path in self.paths}
        return {folder.rsplit("/", up)[0] for folder in inner for up in range(folder.count("/") + 1)}

    def named(self, name: str) -> list[str]:
        """The paths of the files with this name."""
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in [*self.paths, *(page.output for page in self._manifest.pages)]:
            found.setdefault(posixpath.basename(path), []).append(path)
        return found

    def may_make(self, path: str) -> bool:
        """Whether git ignores the path, or the code has it, as it would if a build wrote it."""
        with suppress(OSError):
            if files.git(self._manifest.root, "check-ignore", "-q", "--", path).returncode == 0:
                return True
        return os.path.lexists(self._manifest.root / path) or self.holds(path)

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

    def holds(self, word: str) -> bool:
        """Whether the code has this, and not as a part of a longer name."""
        return (
            self.count(
                word,
                rf"(?<![\w-]){re.escape(word)}(?![\w-])"
                if word[0] == "-"
                else rf"(?<!\w){re.escape(word)}(?!\w)",
            )
            > 0
        )

    def count(self, word: str, pattern: str) -> int:
        """How many lines of code match a pattern. `word` is in every match, and is quicker to find."""
        if pattern not in self._counts:
            compiled, text = re.compile(pattern, re.MULTILINE), self._text
            lines = {
                text.rfind("\n", 0, found.start()) + 1 for found in re.finditer(re.escape(word) + ".*", text)
            }
            self._counts[pattern] = sum(
                bool(compiled.search(text, start, text.find("\n", start))) for start in lines
            )
        return self._counts[pattern]

    @cached_property
    def _text(self) -> str:
        return "\n".join([*self.code.values(), ""])
