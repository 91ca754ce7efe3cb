"""The console scripts that a project declares, whether or not it is installed."""

import re
from pathlib import Path
from typing import Any

from refsync.documents import load, read_text
from refsync.errors import RefsyncError

# The form that setup.cfg and setup.py share: `name = module:attribute`.
_DECLARATION = re.compile(r"""(?:^|["'=])\s*([\w.-]+)\s*=\s*([\w.]+:[\w.]+)""", re.MULTILINE)
_GROUP = re.compile(r"""console_scripts(?:["']\s*:\s*[\[(](.*?)[\])]|\s*(=.*?)(?=^\S|\Z))""", re.M | re.S)


def console_scripts(folder: Path) -> dict[str, str]:
    """Each script's `module:attribute`. A file that cannot be read declares none."""
    scripts: dict[str, Any] = {}
    for name in ("setup.py", "setup.cfg", "pyproject.toml"):
        try:
            if name == "pyproject.toml":
                scripts |= _tables(load(folder / name, name))
            elif group := _GROUP.search(read_text(folder / name, name)):
                scripts |= dict(_DECLARATION.findall(group[1] or group[2] or ""))
        except RefsyncError:
            continue
    return {
        name: target.partition("[")[0].replace(" ", "")
        for name, target in scripts.items()
        if isinstance(target, str)
    }


def _tables(pyproject: Any) -> dict[str, Any]:
    match pyproject:
        case {"project": {"scripts": dict(scripts)}} | {"tool": {"poetry": {"scripts": dict(scripts)}}}:
            return scripts
    return {}
