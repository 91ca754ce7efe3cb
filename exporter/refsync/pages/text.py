"""Text taken from a page, which still knows where each of its characters was typed."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Self

Piece = tuple[str, "Text", int]
"""Some characters, the text that they come from, and where they start in it."""

_NEAR, _FAR = 2, 200


class Place(NamedTuple):
    """Lines and columns count from 1, in characters. A byte-order mark does not count."""

    line: int
    column: int
    last_line: int
    end_column: int
    """The column after the last character."""


@dataclass(frozen=True, eq=False)
class Text:
    """Pieces of other texts, and in the end of a file. Markup and indentation fall between the pieces."""

    text: str
    pieces: Sequence[Piece] = field(default=(), repr=False)

    @classmethod
    def of(cls, pieces: Sequence[Piece], **fields: Any) -> Self:
        return cls("".join([piece[0] for piece in pieces]), pieces, **fields)

    @property
    def file(self) -> "File":
        return self._origin(0)[0]

    def offset(self, index: int = 0) -> int:
        """Where in the file a character was typed."""
        return self._origin(index)[1]

    def line_at(self, index: int) -> int:
        file, offset = self._origin(index)
        return file.position(offset)[0]

    @cached_property
    def line(self) -> int:
        return self.line_at(0)

    @property
    def last_line(self) -> int:
        return self.line_at(max(len(self.text) - 1, 0))

    def place(self, start: int = 0, end: int | None = None) -> Place:
        """Where `text[start:end]` stands in the file."""
        file, first, after = self._extent(start, end)
        return Place(*file.position(first), *file.position(after))

    def typed(self, start: int = 0, end: int | None = None) -> str:
        """What the file holds there. Replacing it is safe only if it equals `text[start:end]`."""
        file, first, after = self._extent(start, end)
        return file.text[first:after]

    @property
    def end(self) -> int:
        """Where it ends in the text that its last piece comes from."""
        return self.pieces[-1][2] + len(self.pieces[-1][0])

    def piece(self, start: int = 0, end: int | None = None) -> Piece:
        return self.text[start:end], self, start

    def part(self, start: int, end: int | None = None) -> "Text":
        return Text.of([self.piece(start, end)])

    def sub(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str | list[Piece]]) -> "Text":
        """As `re.sub`. New characters stand where the match did."""
        pieces, position = [], 0
        for match in pattern.finditer(self.text):
            if (put := new(match)) != match[0]:
                pieces.append(self.piece(position, match.start()))
                pieces += [(put, self, match.start())] if isinstance(put, str) else put
                position = match.end()
        return Text.of([*pieces, self.piece(position)]) if pieces else self

    def located(self, text: str, start: int) -> "Text":
        """`text`, which a parser took from soon after `start`, and perhaps unwrapped or unescaped."""
        if (found := self.text.find(text, start, start + len(text) + _NEAR)) >= 0:
            return Text(text, [(text, self, found)])
        pieces = []
        for token in re.findall(r"\w+|\W", text):
            found = -1 if token.isspace() else self.text.find(token, start, start + len(token) + _FAR)
            pieces.append((token, self, max(found, start)))
            start = found + len(token) if found >= 0 else start
        return Text(text, pieces or [(text, self, start)])

    def _origin(self, index: int) -> tuple["File", int]:
        text = self
        while not isinstance(text, File):
            number = max(bisect_right(text._starts, index) - 1, 0) if len(text.pieces) > 1 else 0
            index += text.pieces[number][2] - (number and text._starts[number])
            text = text.pieces[number][1]
        return text, index

    def _extent(self, start: int, end: int | None) -> tuple["File", int, int]:
        end = len(self.text) if end is None else end
        file, first = self._origin(start)
        return file, first, self.offset(end - 1) + 1 if end > start else first

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(piece[0]) for piece in self.pieces[:-1])]


@dataclass(frozen=True, eq=False)
class File(Text):
    """A page as it was saved."""

    path: str = ""

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset) or 1
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [int(self.text[:1] == "\ufeff"), *(end.end() for end in re.finditer("\n|\r\n?", self.text))]
