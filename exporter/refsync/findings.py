"""What every check yields."""

from typing import Any, NamedTuple, Self


class Fix(NamedTuple):
    """A change that is certain: on a line of the finding's file, `old` becomes `new`."""

    line: int
    column: int
    """Where `old` starts, in characters from 1. A byte-order mark does not count."""
    old: str
    new: str


class _Fields(NamedTuple):
    rule: str
    path: str
    """Relative to the manifest, with forward slashes."""
    line: int
    message: str
    """One line. Drift adds its diff on the lines after it."""
    remedy: str


class Finding(_Fields):
    """One place where the docs and the code disagree.

    It unpacks and compares as its five fields, since programs rely on that. The rest are attributes.
    """

    name: str
    """The name or phrase that it is about. Reports group by it, and a baseline knows the finding by it."""
    columns: tuple[int, int] | None
    """The first column and the one after the last, in characters from 1."""
    fix: Fix | None

    def __new__(
        cls,
        rule: str,
        path: str,
        line: int,
        message: str,
        remedy: str,
        *,
        name: str = "",
        columns: tuple[int, int] | None = None,
        fix: Fix | None = None,
    ) -> Self:
        finding = super().__new__(cls, rule, path, line, message, remedy)
        finding.name, finding.columns, finding.fix = name, columns, fix
        return finding

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**self._asdict() | vars(self) | changes)
