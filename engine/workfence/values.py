"""The kinds of value that a setting can hold, and the spellings that each accepts."""

import json
import re
from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_settings import NoDecode

from workfence.outcomes import MAX_SECONDS
from workfence.placeholders import check_template
from workfence.states import MODES


def _canonical_mode(value: object) -> str:
    spelling = str(value).strip().lower()
    for name, mode in MODES.items():
        if spelling == name or spelling in mode.spellings:
            return name
    allowed = (
        f"{name} (or {', '.join(mode.spellings)})" if mode.spellings else name for name, mode in MODES.items()
    )
    raise ValueError(f"{value!r} is not a mode; use one of: {'; '.join(allowed)}")


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {str(value).lower()}")
    return value


def _no_nul(value: str) -> str:
    if "\0" in value:
        raise ValueError("must not hold a NUL character")
    return value


def _decoded(value: object) -> object:
    """A variable holds JSON. Text that is not JSON stays text, which the caller refuses."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except json.JSONDecodeError:
        return value


def _template(value: object, *, takes_command: bool) -> list[str]:
    expected = (
        f'must be an array of strings, such as ["nice", "-n", "10"] (in a variable, as JSON); got {value!r}'
    )
    items = _decoded(value)
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError(expected)
    check_template(items, takes_command=takes_command)
    return [_no_nul(item) for item in items]


def _repositories(value: object) -> dict[str, str]:
    # The value is not repeated, since an address may hold a password.
    expected = 'must be a table of names and addresses, such as { docs = "../docs" } (in a variable, as JSON)'
    repos = _decoded(value)
    if not isinstance(repos, dict):
        raise ValueError(expected)
    for name, address in repos.items():
        if not name.isprintable() or not re.fullmatch(r"[^./][^/]{0,59}", name):
            raise ValueError(
                "each name becomes a folder: 1 to 60 characters, with no slash and no leading dot"
            )
        if not isinstance(address, str) or not address.strip():
            raise ValueError(
                f"{name} must be an address or a path. If the name holds a dot, put it in quotes"
            )
    return {name: _no_nul(address) for name, address in repos.items()}


ModeName = Annotated[
    Literal["auto", "require", "off"],
    BeforeValidator(_canonical_mode),
    Field(
        json_schema_extra={
            "enumDescriptions": [mode.meaning for mode in MODES.values()],
            "x-spellings": {name: list(mode.spellings) for name, mode in MODES.items() if mode.spellings},
        }
    ),
]
Seconds = Annotated[float, Field(gt=0, le=MAX_SECONDS), BeforeValidator(_no_boolean)]
Age = Annotated[float, Field(ge=0), BeforeValidator(_no_boolean)]
Size = Annotated[int, Field(gt=0), BeforeValidator(_no_boolean)]
Word = Annotated[str, Field(min_length=1), AfterValidator(_no_nul)]
Repositories = Annotated[dict[str, str], NoDecode, BeforeValidator(_repositories)]
WrapperTemplate = Annotated[list[str], NoDecode, BeforeValidator(partial(_template, takes_command=True))]
LifecycleTemplate = Annotated[list[str], NoDecode, BeforeValidator(partial(_template, takes_command=False))]
