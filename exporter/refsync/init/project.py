"""A project's own files: not its tests, its examples, its dependencies or what git ignores."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from refsync.documents import read_text
from refsync.errors import RefsyncError
from refsync.files import repository_files
from refsync.readers.spec import Subject

_SKIPPED = re.compile(
    r"\..+|__\w+__|node_modules|site-packages|.+\.egg-info|build|dist|_?vendor(ed)?|third_party"
    r"|tests?|testdata|test_data|fixtures|e2e|examples?|samples?|benchmarks?|docs_src"
)
_TEST_FILE = re.compile(r"conftest\.py|test_.*\.py|.*_test\.py")
_VENVS = (".venv", "venv", "env")
PACKAGING = ("pyproject.toml", "setup.cfg", "setup.py")


class Project(NamedTuple):
    root: Path
    files: list[PurePosixPath]
    """From the root, the shallowest first."""
    subject: Subject

    @classmethod
    def read(cls, root: Path) -> Self:
        listed = [path for path in map(PurePosixPath, repository_files(root)) if not _is_skipped(root, path)]
        venv = next((name for name in _VENVS if (root / name / "bin/python").exists()), _VENVS[0])
        python = None if venv == _VENVS[0] else f"{venv}/bin/python"
        return cls(root, sorted(listed, key=lambda path: (len(path.parts), path)), Subject(root, python))

    def text(self, path: PurePosixPath) -> str:
        """Empty for a file that cannot be read, which then shows no sign of being a source."""
        try:
            return read_text(self.root / path, str(path))
        except RefsyncError:
            return ""

    def named(self, *names: str) -> list[PurePosixPath]:
        return [path for path in self.files if path.name in names]


def _is_venv(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def _is_skipped(root: Path, path: PurePosixPath) -> bool:
    if path.suffix not in (".py", ".json", ".yaml", ".yml", ".toml", ".cfg") or not str(path).isprintable():
        return True
    if _TEST_FILE.fullmatch(path.name) or any(map(_SKIPPED.fullmatch, path.parts[:-1])):
        return True
    return any(_is_venv(root / folder) for folder in path.parents[:-1])
