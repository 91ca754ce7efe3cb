"""JSON-RPC messages in the text that a server sends."""

from typing import Any

from refsync.documents import parse
from refsync.errors import RefsyncError


def messages_in(data: bytes) -> list[dict[str, Any]]:
    """The message, or the members of a batch. Anything else holds none."""
    try:
        value = parse(data.decode("utf-8-sig", errors="replace"), "json", "the server")
    except RefsyncError:
        return []
    members = value if isinstance(value, list) else [value]
    # A JSON log line may well have a `method` or an `id`.
    return [m for m in members if isinstance(m, dict) and ("jsonrpc" in m or m.keys() == {"id", "result"})]
