"""A listing that someone saved, in whichever wrapping their tool gave it."""

from typing import Any

from refsync.errors import RefsyncError

_LISTS = ("tools", "prompts", "resources", "resourceTemplates", "resource_templates")


def saved_listing(value: Any, shown: str) -> dict[str, Any]:
    """Takes a result, a JSON-RPC reply, a tool, or a list of any of them."""
    listing: dict[str, Any] = {}
    for part in value if isinstance(value, list) else [value]:
        match part:
            case {"result": dict(result)}:
                part = result
            case {"inputSchema": _} | {"input_schema": _}:
                part = {"tools": [part]}
            case {"name": _} if part is not value and part.keys().isdisjoint(_LISTS):
                part = {"tools": [part]}
        if not isinstance(part, dict):
            continue
        for key in part.keys() & _LISTS:
            if not isinstance(part[key], list | None):
                raise RefsyncError(f"{shown}: `{key}` must be a list")
            listing.setdefault(key, []).extend(part[key] or [])
        if "instructions" in part:
            listing["instructions"] = part["instructions"]
    if listing.keys().isdisjoint(_LISTS):
        raise RefsyncError(
            f'{shown}: this is no MCP listing. Save the result of `tools/list`: {{"tools": [...]}}'
        )
    return listing
