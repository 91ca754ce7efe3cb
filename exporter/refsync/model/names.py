"""Names such as `hosts[].port` or `app --clean`: the only code that parses, prints and matches them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Literal, NamedTuple

ANY_KEY = "<name>"

_JOINTS = {"word": " ", "key": ".", "any": "."}
_PLAIN_KEY = re.compile(r"[^\s.\"<>\[\]]+")
_STEP = re.compile(
    r"""(?P<space>\s*+)(?:"(?P<quoted>(?:\\.|[^"\\])*)"|(?P<any><[^<>]*>|\{[^{}]*\})
    |(?P<item>\[[^\[\]]*\])|(?P<result>\(\))|(?P<plain>(?:(?!\(\))[^\s.\[\]])+))""",
    re.VERBOSE,
)


class Step(NamedTuple):
    """One step of a name."""

    kind: Literal["word", "key", "any", "item", "result"]
    """A word is written as it is: a tool, a variable, a subcommand or a flag. A key is quoted when it
    has to be. `any` stands for the keys of a map, `item` for those of a list, `result` for a tool's."""
    text: str

    def __str__(self) -> str:
        needs_quotes = self.kind == "key" and not _PLAIN_KEY.fullmatch(self.text)
        return json.dumps(self.text, ensure_ascii=False) if needs_quotes else self.text

    def after(self, written: str) -> str:
        """A written name, with this step added."""
        return written + (_JOINTS.get(self.kind, "") if written else "") + str(self)

    @property
    def parts(self) -> tuple[str, ...]:
        if self.kind == "key":
            return tuple(re.split(r"[.\s]+", self.text))
        if self.kind == "word":
            return Name.parse(self.text).parts
        return (ANY_KEY,) if self.kind == "any" else ()


@dataclass(frozen=True)
class Name:
    """A full name. The empty name is the top of a source."""

    steps: tuple[Step, ...] = ()

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(written: str) -> "Name":
        """Text cannot show that a dot belongs to a tool's name, so look it up with `Source.find`."""
        return Name(tuple(map(_step, _STEP.finditer(written))))

    def __str__(self) -> str:
        return self._text

    def __bool__(self) -> bool:
        return bool(self.steps)

    def __truediv__(self, step: Step) -> "Name":
        return Name((*self.steps, step))

    def word(self, text: str) -> "Name":
        return self / Step("word", text)

    def key(self, text: str) -> "Name":
        return self / Step("key", text)

    def any_key(self) -> "Name":
        return self / Step("any", ANY_KEY)

    def item(self, index: int | None = None) -> "Name":
        return self / Step("item", "[]" if index is None else f"[{index}]")

    def result(self) -> "Name":
        return self / Step("result", "()")

    @property
    def last(self) -> str:
        """The last step, without quotes."""
        return self.steps[-1].text if self.steps else ""

    @property
    def parent(self) -> "Name":
        return Name(self.steps[:-1])

    @property
    def keys(self) -> tuple[str, ...]:
        """The steps that a user names. A list's items are where the list is."""
        return tuple(step.text for step in self.steps if step.kind not in ("item", "result"))

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """What two spellings of one name share: `hosts.port` and `hosts[].port` have the same parts."""
        return tuple(part for step in self.steps for part in step.parts)

    def outer(self) -> Iterator["Name"]:
        """Itself, then each name that it is below."""
        return (Name(self.steps[:length]) for length in range(len(self.steps), 0, -1))

    def is_within(self, outer: "Name") -> bool:
        """Whether it is `outer` or below it, however either is spelt."""
        return self.parts[: len(outer.parts)] == outer.parts

    @cached_property
    def _text(self) -> str:
        return reduce(lambda written, step: step.after(written), self.steps, "")


def matches(pattern: str, text: str) -> bool:
    """`*` is any text within one part of a dotted name."""
    return pattern == text or ("*" in pattern and _compiled(pattern).fullmatch(text) is not None)


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile("[^.]*".join(map(re.escape, re.split(r"\*+", pattern))))


def _step(match: re.Match[str]) -> Step:
    text = match[0].strip()
    if match["quoted"] is not None:
        return Step("key", re.sub(r'\\(["\\])', r"\1", match["quoted"]))
    if match["plain"]:
        return Step("word" if match["space"] else "key", text)
    return Step("any" if match["any"] else "item" if match["item"] else "result", text)
