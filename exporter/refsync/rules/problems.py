"""What a rule has to say, and how that becomes a finding at a place in a page."""

from typing import NamedTuple

from refsync.findings import Finding, Fix
from refsync.pages.text import Text

OR_THE_SCHEMA = " If the program does read it, the schema is the one at fault."


class Problem(NamedTuple):
    name: str
    message: str
    remedy: str
    replacement: str = ""
    """What to write instead, if that is certain."""

    def at(self, rule: str, text: Text, start: int = 0, end: int | None = None) -> Finding:
        """The finding for `text.text[start:end]`. The columns of one that wraps end after the line break."""
        line, column, last_line, end_column = text.place(start, end)
        old = text.typed(start, end)
        if last_line > line:
            end_column = column + old.index("\n") + 1
        is_plain = last_line == line and old == text.text[start:end]
        fix = Fix(line, column, old, self.replacement) if self.replacement and is_plain else None
        fields = rule, text.file.path, line, self.message, self.remedy
        return Finding(*fields, name=self.name, columns=(column, end_column), fix=fix)

    def on_line(self, rule: str, path: str, line: int) -> Finding:
        return Finding(rule, path, line, self.message, self.remedy, name=self.name)


def unknown(name: str, what: str, instead: str | None) -> Problem:
    remedy = f"Did you mean `{instead}`?" if instead else "Correct it or remove it."
    return Problem(name, f"`{name}` is not {what}.", remedy)


def unknown_key(name: str, instead: str | None, *, is_slip: bool) -> Problem:
    problem = unknown(name, "a known key", instead)
    doubt = "" if is_slip else OR_THE_SCHEMA
    return problem._replace(remedy=problem.remedy + doubt)
