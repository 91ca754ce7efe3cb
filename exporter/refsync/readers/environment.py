"""The interpreter and the fixed environment in which the subject runs."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from refsync.errors import RefsyncError
from refsync.readers.spec import Subject

_USER = "refsync-user"
_FIXED = {
    "TZ": "UTC",
    "LANG": "C.UTF-8",
    "LC_ALL": "C.UTF-8",
    "TERM": "dumb",
    "COLUMNS": "80",
    "LINES": "24",
    "USER": _USER,
    "LOGNAME": _USER,
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHON_DOTENV_DISABLED": "1",
}
# These say where programs and libraries are, not how the subject behaves.
_TOOL_LOCATIONS = re.compile(
    r"(DY)?LD_LIBRARY_PATH|PYTHONHOME|NODE_PATH|JAVA_HOME|DOTNET_ROOT|SYSTEMROOT|COMSPEC|PATHEXT"
    r"|(PYENV|NODENV|RBENV|ASDF|MISE|VOLTA|RUSTUP)_\w+"
)
# A launcher such as npx or uvx also has to reach its registry.
_REGISTRY_ACCESS = re.compile(
    r"(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
    r"|(NPM_CONFIG|UV|PIP|PIPX|COREPACK|DOCKER)_\w+|GO(PROXY|FLAGS|ROOT)",
    re.IGNORECASE,
)
# What tools keep under the real home, and the variable that tells each where it is.
_INSTALLS = {
    "PYTHONUSERBASE": ".local",
    "PYENV_ROOT": ".pyenv",
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "MISE_CONFIG_DIR": ".config/mise",
    "MISE_STATE_DIR": ".local/state/mise",
    "VOLTA_HOME": ".volta",
    "RUSTUP_HOME": ".rustup",
}
_CACHES = {
    "npm_config_cache": ".npm",
    "npm_config_userconfig": ".npmrc",
    "UV_CACHE_DIR": ".cache/uv",
    "UV_CONFIG_FILE": ".config/uv/uv.toml",
    "UV_PYTHON_INSTALL_DIR": ".local/share/uv/python",
    "UV_TOOL_DIR": ".local/share/uv/tools",
    "PIP_CONFIG_FILE": ".config/pip/pip.conf",
    "CARGO_HOME": ".cargo",
    "GOPATH": "go",
    "GOCACHE": ".cache/go-build",
    "DOCKER_CONFIG": ".docker",
}


def interpreter(subject: Subject) -> Path:
    """Symbolic links are kept, since a virtual environment's interpreter is one."""
    if subject.python is None:
        own = (subject.root / ".venv" / name for name in ("bin/python", "Scripts/python.exe"))
        return next(filter(Path.exists, own), Path(sys.executable)).absolute()
    path = subject.root / os.path.expanduser(subject.python)
    places = [
        str(path),
        str(path / "bin/python"),
        *([] if os.path.dirname(subject.python) else [subject.python]),
    ]
    if found := next(filter(None, map(shutil.which, places)), None):
        return Path(os.path.abspath(found))
    raise RefsyncError(f"the interpreter `{subject.python}` does not exist or cannot be run")


def fixed_environment(python: Path, scratch: Path, *, launcher: bool) -> dict[str, str]:
    """`scratch` holds the home and temporary folders. A `launcher` may fetch the program that it starts."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if _TOOL_LOCATIONS.fullmatch(name) or (launcher and _REGISTRY_ACCESS.fullmatch(name))
    }
    for name, below_home in (_INSTALLS | _CACHES if launcher else _INSTALLS).items():
        usual = os.path.join(os.path.expanduser("~"), below_home)
        if name.upper() not in kept and (name in os.environ or os.path.exists(usual)):
            kept[name] = os.environ.get(name, usual)
    if paths := os.environ.get("PYTHONPATH"):
        kept["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    for folder, names in (("home", ("HOME", "USERPROFILE")), ("tmp", ("TMPDIR", "TEMP", "TMP"))):
        (scratch / folder).mkdir()
        kept |= dict.fromkeys(names, str(scratch / folder))
    return kept | _FIXED | {"PATH": _search_path(python)}


def _search_path(python: Path) -> str:
    return os.pathsep.join([str(python.parent), *os.get_exec_path()])


def path_rewriter(root: Path, python: Path, scratch: Path) -> Callable[[str], str]:
    """A function that writes this machine's paths in a text as they would read on any other."""
    names = {os.path.expanduser("~"): "~", str(root.absolute()): "."}
    if (python.parent.parent / "pyvenv.cfg").exists():
        names[str(python.parent.parent)] = "$VIRTUAL_ENV"
    for packages in python.parent.parent.glob("lib/python*/site-packages"):
        names[str(packages)] = "<site-packages>"
    names |= {os.path.realpath(path): name for path, name in names.items()}
    for shared in ("/", "/tmp", tempfile.gettempdir()):  # as likely to be the subject's own words
        names.pop(shared, None)
    names |= dict.fromkeys(map(str, [python, *python.parent.glob("python*")]), "python")
    names[_search_path(python)] = "$PATH"
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    path = re.compile(
        rf"{re.escape(str(scratch))}[/\\]\w+[/\\](home|tmp)|(?<![\w.~])(?:{known})(?![\w-]|\.\w)|{_USER}"
    )
    names |= {"home": "~", "tmp": "$TMPDIR", _USER: "$USER"}

    def rewrite(text: str) -> str:
        may_match = os.sep in text or _USER in text
        return path.sub(lambda match: names[match[1] or match[0]], text) if may_match else text

    return rewrite
