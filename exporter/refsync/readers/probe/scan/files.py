"""The Python files of a scan."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ..loading import WARNINGS, Unreadable

_SKIPPED_FOLDERS = re.compile(r"\..*|__pycache__|node_modules|site-packages|tests?|.*\.egg-info")
_TEST_FILES = re.compile(r"conftest\.py|test_.*\.py|.*_test\.py")


class File:
    """Parsed when it is first needed: most files read no variable and define no name of one."""

    def __init__(self, path: Path, top: Path) -> None:
        self.source = path.read_bytes()
        self.path = Path(os.path.relpath(path)).as_posix()
        """From the project's root, for findings."""
        is_foreign = self.path.startswith("../") or "site-packages" in path.parts
        self.shown = path.relative_to(_above_package(top)).as_posix() if is_foreign else self.path
        """The same on every machine, for the dataset."""
        self.parts = path.parent.parts if path.name == "__init__.py" else path.with_suffix("").parts
        self.folder = path.parent.parts

    @cached_property
    def tree(self) -> ast.Module:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse(self.source)
        except (SyntaxError, ValueError, RecursionError) as error:
            place = f"{self.shown}:{getattr(error, 'lineno', None) or 1}"
            reason = getattr(error, "msg", error)
            WARNINGS.append(
                f"{place}: the file is not scanned, since the interpreter cannot parse it: {reason}"
            )
            return ast.Module([], [])


def _above_package(top: Path) -> Path:
    folder = top.parent
    while (folder / "__init__.py").exists():
        folder = folder.parent
    return folder


def find_files(paths: list[str]) -> list[File]:
    files: dict[Path, File] = {}
    for written in paths:
        top = Path(os.path.abspath(written))
        found = list(_python_files(top)) if top.is_dir() else [top]
        if not found:
            raise Unreadable(
                f"{written}: there is no Python file here, and only Python source can be scanned"
            )
        for path in found:
            try:
                files.setdefault(path, File(path, top))
            except OSError as error:
                WARNINGS.append(f"{os.path.relpath(path)} is not scanned: {error.strerror}")
    return list(files.values())


def _python_files(top: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(top):
        below[:] = sorted(name for name in below if not _is_skipped(Path(folder, name)))
        yield from (
            Path(folder, n) for n in sorted(names) if n.endswith(".py") and not _TEST_FILES.fullmatch(n)
        )


def _is_skipped(folder: Path) -> bool:
    is_output = folder.name in ("build", "dist") and not (folder.parent / "__init__.py").exists()
    return is_output or bool(_SKIPPED_FOLDERS.fullmatch(folder.name)) or (folder / "pyvenv.cfg").exists()
