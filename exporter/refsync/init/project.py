"""A project's own files: not its tests, examples, helper scripts or dependencies, nor what git ignores."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self

from refsync.documents import load, read_text
from refsync.errors import RefsyncError
from refsync.files import package_names, repository_files
from refsync.readers.spec import Subject

_NOT_OWN = re.compile(
    r"\.(?!github$|vitepress$|vuepress$|schemas?$).+|__\w+__|.+\.egg-info|build|dist|_?vendor(ed)?|third[_-]party"
    r"|(.+[_-])?(tests?|e2e)|test[_-].+|test(data|suite)|fixtures?|stubs?|mocks?"
    r"|examples?([_-].+)?|samples?|bench(es|marks?)?|docs_src"
)
_HELPERS = re.compile(
    r"scripts?|tools|tooling|hack|ci|dev|xtasks?|release|contrib|packaging|docker|helpers|demos?|extras|issues"
    r"|patches|docs?|documentation|website|site|www|\.github"
)
_HELPER_FILE = re.compile(r"(setup|noxfile|tasks|fabfile)\.py|build\.rs|magefile\.go|.*\.config\.\w+|\..*")
_VENVS = (".venv", "venv", "env")
PACKAGING = ("pyproject.toml", "setup.cfg", "setup.py")


class Project(NamedTuple):
    root: Path
    files: list[PurePosixPath]
    """From the root, the shallowest first."""
    subject: Subject
    names: list[str]
    """What its packaging calls it, else the name of its folder."""

    @classmethod
    def read(cls, root: Path) -> Self:
        listed = [PurePosixPath(path) for path in repository_files(root) if path.isprintable()]
        venvs = {path.parent for path in listed if path.name == "pyvenv.cfg"}
        venvs |= {path.parent.parent for path in listed if path.parent.name == "conda-meta"}
        own = [
            path
            for path in listed
            if not any(map(_NOT_OWN.fullmatch, path.parts[:-1])) and venvs.isdisjoint(path.parents)
        ]
        venv = next((name for name in _VENVS if os.path.exists(root / name / "bin/python")), _VENVS[0])
        python = None if venv == _VENVS[0] else f"{venv}/bin/python"
        own.sort(key=lambda path: (len(path.parts), path))
        return cls(root, own, Subject(root, python), package_names(root) or [root.name])

    def text(self, path: PurePosixPath) -> str:
        """Empty for a file that cannot be read, which then shows no sign of being a source."""
        try:
            return read_text(self.root / path, str(path))
        except RefsyncError:
            return ""

    def mapping(self, path: PurePosixPath) -> dict[str, Any]:
        """The keys of a JSON, YAML or TOML file. If it is broken, its own tools will say so."""
        try:
            return members(load(self.root / path, str(path)))
        except RefsyncError:
            return {}

    def named(self, *names: str) -> list[PurePosixPath]:
        return [path for path in self.files if path.name in names]

    def packages(self, *names: str) -> list[PurePosixPath]:
        """The packaging files of the program itself, as against those of its site or its tooling."""
        return [path for path in self.named(*names) if not _HELPERS.fullmatch(path.parts[0])]


def is_helper(path: PurePosixPath) -> bool:
    """Whether this code builds, tests or documents the program, and is no part of it."""
    return bool((_HELPERS if len(path.parts) > 1 else _HELPER_FILE).fullmatch(path.parts[0]))


def members(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
