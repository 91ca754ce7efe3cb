"""Where workfence reads its settings and keeps its files."""

import hashlib
import os
from pathlib import Path

PROJECT_FILE = "workfence.toml"
USER_FILE = "workfence/config.toml"
CONFIG_HOME = "~/.config"
STATE_HOME = "~/.local/state"
REFERENCES_VARIABLE = "WORKFENCE_REFERENCES_DIR"


def _base(value: str | None, default: str) -> Path:
    # The XDG specification says to ignore a relative path.
    return Path(value if value and os.path.isabs(value) else os.path.expanduser(default))


def config_files(checkout: Path | None) -> list[Path]:
    """The files that settings may come from, weakest first."""
    user = _base(os.environ.get("XDG_CONFIG_HOME"), CONFIG_HOME) / USER_FILE
    return [user, checkout / PROJECT_FILE] if checkout else [user]


def state_path(checkout: Path, configured: str | None, default_name: str) -> Path:
    """A configured path, taken from the checkout, or else a name in the repository's state folder."""
    if configured:
        return Path(os.path.realpath(checkout / os.path.expanduser(configured)))
    digest = hashlib.sha256(os.fsencode(checkout)).hexdigest()[:8]
    folder = _base(os.environ.get("XDG_STATE_HOME"), STATE_HOME) / "workfence" / f"{checkout.name}-{digest}"
    return Path(os.path.realpath(folder / default_name))
