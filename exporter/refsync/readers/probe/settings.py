"""The variables that a pydantic-settings class reads, by the rules of its environment source."""

from __future__ import annotations

import dataclasses
import typing
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args, get_origin

from .ambient import UNKNOWN, made_by
from .hints import is_union, unaliased
from .legacy_settings import read_legacy
from .loading import Unreadable, kind_of, load
from .values import is_secret


class _Place(NamedTuple):
    """Where a model stands within the settings."""

    stems: list[str]
    """What its variables start with, when it is reached through the nested delimiter."""
    options: dict[str, Any]
    """The config of the settings class that reads those."""
    splits: float
    key: str = ""
    required: bool = True
    chosen: dict[str, Any] = {}  # noqa: RUF012
    outer: tuple[type, ...] = ()
    is_read: bool = True
    """The outermost class reads it, and not only a settings class within."""


def read(request: dict[str, Any]) -> dict[str, Any]:
    target = load(request["target"])
    cls = target if isinstance(target, type) else type(target)
    if hasattr(getattr(cls, "__config__", None), "env_prefix"):
        return read_legacy(cls)
    if not _is_settings(cls):
        raise Unreadable(
            f"`{request['target']}` is {kind_of(target)}, not a pydantic-settings class. "
            "To find the variables that code reads directly, scan its folder."
        )
    options, walk = dict(cls.model_config), _Walk()  # type: ignore[attr-defined]
    variables = list(walk.variables(cls, _Place([], options, 0), own=True))
    return {
        "variables": variables,
        "$defs": walk.definitions,
        "prefixes": sorted(walk.prefixes - {""}),
        "case_sensitive": bool(options.get("case_sensitive")),
        "closed": options.get("extra") == "forbid",
    }


class _Walk:
    def __init__(self) -> None:
        self.definitions: dict[str, Any] = {}
        self.prefixes: set[str] = set()

    def variables(self, cls: Any, place: _Place, *, own: bool) -> Iterator[dict[str, Any]]:
        """With `own`, the class reads the environment itself, under its own prefix."""
        from .models import model_schema

        schema = model_schema(cls, "validation", by_alias=False)
        self.definitions.update(schema.get("$defs", {}))
        reference = schema.get("$ref") or schema.get("allOf", [{}])[0].get("$ref")
        properties = (self.definitions[reference.rpartition("/")[2]] if reference else schema).get(
            "properties", {}
        )
        config = getattr(cls, "model_config", {})
        if own:
            self.prefixes.add(_cased(config.get("env_prefix", ""), config))
        for name, field in _fields(cls).items():
            spellings = _spellings(name, field, config)
            nested = [_cased(stem + word, place.options) for stem in place.stems for word, _ in spellings]
            direct = (
                [_cased(_prefix(config, is_alias) + word, config) for word, is_alias in spellings]
                if own
                else []
            )
            names = list(dict.fromkeys(nested + direct))
            key, required = place.key + spellings[0][0], place.required and field.is_required()
            sections = [each for each in _sections(field.annotation) if each not in (*place.outer, cls)]
            options, splits = (place.options, place.splits - 1) if nested else (config, _splits(config))
            delimiter = options.get("env_nested_delimiter") if splits > 0 else None
            default = place.chosen.get(name, _default(field))
            leaves: dict[str, dict[str, Any]] = {}
            for section in sections:
                # A settings class that is built as the default reads the environment too.
                builds = _is_settings(section) and (
                    field.default_factory is section or isinstance(default, section)
                )
                if delimiter or builds:
                    stems = [each + delimiter for each in nested or direct] if delimiter else []
                    needed = (required and len(sections) == 1) or (builds and place.required)
                    inner = _Place(
                        stems, options, splits, key + ".", needed, _chosen(default), (*place.outer, cls)
                    )
                    inner = inner._replace(is_read=place.is_read and bool(delimiter))
                    for leaf in self.variables(section, inner, own=builds):
                        leaves.setdefault(leaf["names"][0], leaf)
            if leaves:
                yield from leaves.values()
            elif names:
                node = _leaf_schema(properties.get(name, {}), field, place.chosen.get(name, UNKNOWN))
                secret = is_secret(name, node)
                if secret:
                    node.pop("default", None)
                needed = required and name not in place.chosen
                yield {
                    "names": names,
                    "setting": key,
                    "schema": node,
                    "required": needed,
                    "secret": secret,
                    "is_foreign": not place.is_read,
                }


def _leaf_schema(node: dict[str, Any], field: Any, chosen: Any) -> dict[str, Any]:
    from .models import encoded

    alias = field.validation_alias
    paths = [getattr(each, "path", [each]) for each in getattr(alias, "choices", [alias])]
    if all(len(path) > 1 for path in paths):  # the variable holds JSON, of which the field is one part
        for step in reversed(paths[0][1:]):
            node = {**_holding(step, node), "description": node.get("description")}
    elif (default := encoded(chosen)) is not UNKNOWN:
        node = {**node, "default": default}
    return {"description": field.description, **node}


def _holding(step: str | int, node: dict[str, Any]) -> dict[str, Any]:
    if isinstance(step, str):
        return {"type": "object", "properties": {step: node}, "required": [step]}
    return {"type": "array", "prefixItems": [*[{}] * step, node]}


def _is_settings(cls: type) -> bool:
    return any(base.__name__ == "BaseSettings" for base in cls.__mro__) and hasattr(cls, "model_config")


def _fields(cls: Any) -> dict[str, Any]:
    if hasattr(cls, "model_fields") or hasattr(cls, "__pydantic_fields__"):
        return dict(getattr(cls, "model_fields", None) or getattr(cls, "__pydantic_fields__", {}))
    from pydantic.fields import FieldInfo

    hints = typing.get_type_hints(cls)
    return {f.name: FieldInfo.from_annotated_attribute(hints[f.name], f) for f in dataclasses.fields(cls)}


def _spellings(name: str, field: Any, config: dict[str, Any]) -> list[tuple[str, bool]]:
    """The words that name a field, in the order they are tried, and whether each is an alias."""
    alias = field.validation_alias if config.get("validate_by_alias", True) else None
    choices = getattr(alias, "choices", [alias] if alias else [])
    words = [(getattr(choice, "path", [choice])[0], True) for choice in choices]
    by_name = config.get("populate_by_name") or config.get("validate_by_name")
    return [*words, (name, False)] if by_name or not words else words


def _prefix(config: dict[str, Any], is_alias: bool) -> str:
    applies = config.get("env_prefix_target", "variable") in ("all", "alias" if is_alias else "variable")
    return str(config.get("env_prefix", "")) if applies else ""


def _cased(name: str, config: dict[str, Any]) -> str:
    return name if config.get("case_sensitive") else name.upper()


def _splits(config: dict[str, Any]) -> float:
    return config.get("env_nested_max_split") or float("inf")


def _sections(annotation: Any) -> list[type]:
    """The models that a field can hold directly."""
    annotation = unaliased(annotation)
    if get_origin(annotation) is typing.Annotated:
        return _sections(get_args(annotation)[0])
    if is_union(annotation):
        return [each for member in get_args(annotation) for each in _sections(member)]
    is_model = hasattr(annotation, "model_fields") and not annotation.__pydantic_root_model__
    is_class = isinstance(annotation, type) and get_origin(annotation) is None
    return [annotation] if is_class and (is_model or dataclasses.is_dataclass(annotation)) else []


def _default(field: Any) -> Any:
    return (
        made_by(field.default_factory)
        if field.default_factory and _sections(field.annotation)
        else field.default
    )


def _chosen(default: Any) -> dict[str, Any]:
    from .models import chosen_values

    return default if isinstance(default, dict) else chosen_values(default) or {}
