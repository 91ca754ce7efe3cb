"""Changes as text, Markdown or JSON."""

import io
import json
import sys
from collections.abc import Sequence

from refsync.diff.changes import Accepted, Change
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
    found = [
        each._asdict() | ({"accepted": each.reason} if isinstance(each, Accepted) else {}) for each in changes
    ]
    return json.dumps({"changes": found}, indent=2, ensure_ascii=False)


def _text(changes: Sequence[Change]) -> str:
    lines = []
    for each in changes:
        verdict = "accepted" if isinstance(each, Accepted) else "BREAKING" * each.breaking
        line = f"{verdict:8}  {each.change:12}  {each.source}: {each.name}"
        line += f" ({each.detail})" if each.detail else ""
        line += f": {each.reason}" if isinstance(each, Accepted) else ""
        lines.append("".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line))
    accepted = sum(isinstance(change, Accepted) for change in changes)
    breaks = sum(change.breaking for change in changes)
    total = f"{len(changes)} change{'s' * (len(changes) > 1)}, {breaks or 'none'} breaking"
    total += f", {accepted} accepted." if accepted else "."
    return "\n".join([*lines, "", total]) if changes else "No changes."


def entries_to_accept(changes: Sequence[Change]) -> str:
    """How to accept the breaks among them, or nothing if there is none."""
    from ruamel.yaml import YAML

    breaks = (each._asdict() for each in changes if each.breaking)
    entries = [{k: v for k, v in each.items() if v and k != "breaking"} | {"reason": None} for each in breaks]
    yaml, text = YAML(), io.StringIO()
    yaml.width = sys.maxsize
    yaml.dump(entries, text)
    advice = "To accept a break, add its entry and a reason to the manifest's `diff.accepted` file:"
    return f"{advice}\n\n{text.getvalue()}" if entries else ""


def _markdown(changes: Sequence[Change]) -> str:
    sections = []
    for heading, kinds in _SECTIONS.items():
        own = sorted(
            (each for each in changes if each.change in kinds),
            key=lambda each: (not each.breaking, not isinstance(each, Accepted)),
        )
        if own:
            sections.append("\n".join([f"### {heading}", "", *map(_item, own)]))
    return "\n\n".join(sections) or "No changes."


def _item(change: Change) -> str:
    said = [change.change] if change.change in ("renamed", "unclassified") else []
    detail = _words(", ".join([*said, *filter(None, [change.detail])]))
    label = f"{inline.code(change.name)} ({inline.text(change.source)})"
    line = f"{label}{': ' * bool(detail)}{detail}"
    if isinstance(change, Accepted):
        return f"- **Breaking, accepted:** {line}. {_words(change.reason)}"
    return f"- {'**Breaking:** ' * change.breaking}{line}"


def _words(text: str) -> str:
    """Plain text, in which only backticks are markup."""
    pieces = text.split("`")
    if len(pieces) % 2 == 0:  # the last backtick opens nothing
        pieces[-2:] = ["`".join(pieces[-2:])]
    return "".join(
        inline.code(piece) if index % 2 else inline.escape(piece.replace("\n", " "))
        for index, piece in enumerate(pieces)
    )


_FORMATS = {"text": _text, "markdown": _markdown, "json": _json}
