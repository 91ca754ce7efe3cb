import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# Each group shares one virtual environment.
PYTHON_RELEASES = {
    "fastmcp": ("fastmcp==4.2.10",),
    "libraries": (
        "huggingface_hub==2.8.0",
        "ag-ui-protocol==1.0.0",
        "mkdocs==1.6.1",
        "pre-commit==4.7.0",
        "typer==0.29.5",
    ),
    "servers": ("mcp-server-git==2026.10.19", "mcp-server-time==2026.10.19"),
}
NODE_RELEASES = tuple(
    f"@modelcontextprotocol/server-{name}@2026.8.31" for name in ("filesystem", "everything")
)


@pytest.fixture(scope="session")
def installed(repo_root):
    """A folder under .cache/ that `install` fills once for each set of pinned releases."""

    def folder_for(releases, install):
        digest = hashlib.sha256(repr((releases, sys.version, repo_root)).encode()).hexdigest()[:12]
        folder = repo_root / ".cache" / "subjects" / digest
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # test files run side by side
            if not (folder / "complete").exists():
                shutil.rmtree(folder, ignore_errors=True)
                for command in install(folder):
                    subprocess.run(command, check=True, timeout=900)
                (folder / "complete").touch()
        return folder

    return folder_for


@pytest.fixture(scope="session")
def python_with(installed):
    """The interpreter of a virtual environment that holds a group of releases, and not refsync."""

    def interpreter(group):
        releases = PYTHON_RELEASES[group]

        def install(folder):
            yield [sys.executable, "-m", "venv", folder]
            yield [folder / "bin/python", "-m", "pip", "install", "--quiet", *releases]

        return Path(installed(releases, install), "bin/python")

    return interpreter


@pytest.fixture(scope="session")
def node_programs(installed):
    """The folder that holds the programs of the npm releases."""

    def install(folder):
        yield ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *NODE_RELEASES]

    return Path(installed(NODE_RELEASES, install), "node_modules/.bin")


@pytest.fixture(scope="session")
def clone(repo_root, tmp_path_factory, commit):
    """A repository that holds the working tree as it is now."""
    folder = tmp_path_factory.mktemp("clone") / "refsync"
    shutil.copytree(repo_root, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*cache", "build"))
    commit(folder)
    return folder
