"""What pyromark's events are made of."""

from typing import Any


def named(event: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a mapping of one name to its detail."""
    if isinstance(event, str):
        return event, None
    [(name, detail)] = event.items()
    return name, detail
