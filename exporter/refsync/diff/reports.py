"""Changes as text, Markdown or JSON."""

import json
from collections.abc import Sequence

from refsync.diff.changes import Change
from refsync.errors import RefsyncError
from refsync.markdown import inline
from refsync.spelling import did_you_mean

# Keep a Changelog's headings, in its order.
_SECTIONS = {
    "Added": ("added",),
    "Changed": ("changed", "renamed", "unclassified"),
    "Deprecated": ("deprecated",),
    "Removed": ("removed",),
}


def report(changes: Sequence[Change], format: str) -> str:
    """It ends with a newline."""
    if format not in _FORMATS:
        raise RefsyncError(f"there is no format `{format}`. {did_you_mean(format, _FORMATS)}")
    return _FORMATS[format](changes) + "\n"


def _json(changes: Sequence[Change]) -> str:
    return json.dumps({"changes": [change._asdict() for change in changes]}, indent=2, ensure_ascii=False)


def _text(changes: Sequence[Change]) -> str:
    lines = []
    for source, name, change, breaking, detail in changes:
        line = f"{'BREAKING' if breaking else '':8}  {change:12}  {source}: {name}"
        line += f" ({detail})" if detail else ""
        lines.append("".join(each if each.isprintable() else repr(each)[1:-1] for each in line))
    breaks = sum(change.breaking for change in changes)
    total = f"{len(changes)} change{'s' * (len(changes) > 1)}, {breaks or 'none'} breaking."
    return "\n".join([*lines, "", total]) if changes else "No changes."


def _markdown(changes: Sequence[Change]) -> str:
    sections = []
    for heading, kinds in _SECTIONS.items():
        own = sorted((each for each in changes if each.change in kinds), key=lambda each: not each.breaking)
        if own:
            sections.append("\n".join([f"### {heading}", "", *map(_item, own)]))
    return "\n\n".join(sections) or "No changes."


def _item(change: Change) -> str:
    said = [change.change] if change.change in ("renamed", "unclassified") else []
    pieces = ", ".join([*said, *filter(None, [change.detail])]).split("`")
    if len(pieces) % 2 == 0:  # the last backtick opens nothing
        pieces[-2:] = ["`".join(pieces[-2:])]
    detail = "".join(
        inline.code(piece) if index % 2 else inline.escape(piece.replace("\n", " "))
        for index, piece in enumerate(pieces)
    )
    label = f"{inline.code(change.name)} ({inline.text(change.source)})"
    return f"- {'**Breaking:** ' * change.breaking}{label}{': ' * bool(detail)}{detail}"


_FORMATS = {"text": _text, "markdown": _markdown, "json": _json}
