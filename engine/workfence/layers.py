"""Read the settings layer by layer, so that an error can name the file or variable that holds it."""

import difflib
import logging
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError
from pydantic_settings import EnvSettingsSource

from workfence import retired
from workfence.config import Config, Section
from workfence.errors import WorkfenceError
from workfence.locations import REFERENCES_VARIABLE, config_files

log = logging.getLogger(__name__)

Layer = dict[str, Any]

SECTIONS = {name: cast(type[Section], field.annotation) for name, field in Config.model_fields.items()}
KEYS = [f"{name}.{key}" for name, section in SECTIONS.items() for key in section.model_fields]


def load_config(checkout: Path | None) -> Config:
    """Merge the user's file, the canonical checkout's file and the environment, key by key."""
    layers = [*map(_file_layer, config_files(checkout)), _environment_layer()]
    merged: Layer = {name: {} for name in SECTIONS}
    for layer in layers:
        for name, values in layer.items():
            merged[name] |= values
    try:
        return Config(**merged)
    except ValidationError as error:
        raise WorkfenceError(_explain(error)) from None


def _variable(key: str) -> str:
    return (Config.model_config["env_prefix"] + key.replace(".", "_")).upper()


def _file_layer(path: Path) -> Layer:
    try:
        layer = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise WorkfenceError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise WorkfenceError(f"{path}: is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise WorkfenceError(f"{path}: is not valid TOML: {error}") from None
    for name, values in layer.items():
        if problem := _table_problem(name, values):
            raise WorkfenceError(f"{path}: {problem}")
    return _validated(layer, lambda key: f"{path}: {key}")


def _table_problem(name: str, values: object) -> str | None:
    if name in KEYS:
        return f'write "{name}" without the quotes'
    if name not in SECTIONS:
        first = f".{next(iter(values))}" if isinstance(values, dict) and values else ""
        return _unknown(name + first, KEYS)
    if not isinstance(values, dict):
        return (
            f"{name} must be a table: [{name}], then keys such as {next(iter(SECTIONS[name].model_fields))}"
        )
    return next((_unknown(f"{name}.{key}", KEYS) for key in values if f"{name}.{key}" not in KEYS), None)


def _environment_layer() -> Layer:
    source = EnvSettingsSource(Config)
    known = [_variable(key) for key in KEYS]
    for name in sorted(map(str.upper, source.env_vars)):
        if not name.startswith(_variable("")) or name in (*known, REFERENCES_VARIABLE):
            continue
        # Outside the sections, the name may be a variable of the user's own scripts.
        if name.startswith(tuple(map(_variable, SECTIONS))):
            raise WorkfenceError(_unknown(name, known))
        log.warning("ignored: %s", _unknown(name, known))
    return _validated(source(), _variable)


def _unknown(name: str, known: list[str]) -> str:
    if why := retired.refusal(name):
        return f"{name} is a retired setting. {why}"
    same_ending = [each for each in known if each.endswith(f".{name}")]
    nearest = same_ending or difflib.get_close_matches(name, known, n=1)
    hint = f"; did you mean {nearest[0]}?" if nearest else "."
    return f"unknown setting {name}{hint} The known ones are {', '.join(known)}"


def _validated(layer: Layer, origin: Callable[[str], str]) -> Layer:
    for name, values in layer.items():
        try:
            SECTIONS[name].model_validate(values)
        except ValidationError as error:
            key = f"{name}.{error.errors()[0]['loc'][0]}"
            raise WorkfenceError(f"{origin(key)}: {_explain(error)}") from None
    return layer


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    return f"{first['msg'].replace('Input should', 'must')}; got {first['input']!r}"
