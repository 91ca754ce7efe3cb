"""Generated files that the manifest no longer lists. They are reported, never deleted."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from refsync.findings import Finding
from refsync.manifest import NAME, Manifest
from refsync.plan.notices import has_notice
from refsync.plan.outputs import Output

_HEAD = 4096
_DATASET = re.compile(r'\{\n  "format": \d+,\n  "(?:refsync|sources|rows)": ')
_NOT_SOURCE = frozenset({"node_modules", "__pycache__", "build", "dist", "target", "_build", "_site"})


def leftovers(manifest: Manifest, outputs: Sequence[Output]) -> Iterator[Finding]:
    kept = [
        *(output.path for output in outputs),
        *manifest.files([*manifest.prose.exclude, *manifest.prose.historical]),
    ]
    expected = {os.path.realpath(manifest.root / path) for path in kept}
    found = [p for p in _files(manifest.root) if _is_generated(p) and os.path.realpath(p) not in expected]
    paths = sorted(path.relative_to(manifest.root).as_posix() for path in found)
    ignored = _ignored(manifest.root, paths)
    for path in paths:
        if path not in ignored:
            message = f"This file was generated, but {manifest.file.shown} does not list it."
            remedy = f"List it, run `rm -- {shlex.quote(path)}`, or delete its notice to keep it by hand."
            yield Finding("drift", path, 1, message, remedy)


def _files(root: Path) -> Iterator[Path]:
    for folder, below, names in os.walk(root):
        if folder != str(root) and (NAME in names or "pyvenv.cfg" in names or ".git" in (*below, *names)):
            below.clear()  # another project's
            continue
        below[:] = [n for n in below if n not in _NOT_SOURCE and (not n.startswith(".") or n == ".github")]
        yield from (Path(folder, name) for name in names)


def _is_generated(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(_HEAD)
    return bool(_DATASET.match(head)) or has_notice(head)


def _ignored(root: Path, paths: list[str]) -> list[str]:
    """A built site holds copies of generated files."""
    if not paths or not shutil.which("git"):
        return []
    names = b"\0".join(map(os.fsencode, paths))
    result = subprocess.run(
        ["git", "check-ignore", "-z", "--stdin"], cwd=root, input=names, capture_output=True
    )
    return os.fsdecode(result.stdout).split("\0")
