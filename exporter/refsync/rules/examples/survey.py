"""One walk over an example: how much of it the schema knows, and what is wrong in it."""

import re
from typing import Any, NamedTuple

from refsync.markdown.inline import literal
from refsync.model.contents import Contents
from refsync.rules.examples.outline import Path
from refsync.rules.examples.values import Leniency, accepts, expectation, is_stand_in
from refsync.rules.names.index import follow
from refsync.rules.names.past import Past
from refsync.spelling import is_compound, misspelt, nearest

_FOR_EDITORS = re.compile(r"\$schema|\$comment|//.*|x-.*|<<")
_CONTAINERS: dict[type, str] = {dict: "a mapping", list: "a list"}
_MAX_SHOWN = 60


class Problem(NamedTuple):
    path: Path
    message: str
    remedy: str


class Survey:
    """`stem` is the name of what the example is a part of, such as a tool."""

    def __init__(
        self,
        value: Any,
        slot: Contents,
        leniency: Leniency,
        past: Past,
        stem: Path = (),
        *,
        parsed: bool = True,
    ) -> None:
        self._leniency, self._past, self._stem, self._parsed = leniency, past, stem, parsed
        self.problems: list[Problem] = []
        self.known: list[Path] = []
        """Keys that the schema names, or once did."""
        self.former: list[Path] = []
        """Those of them that it no longer names."""
        self.slips: list[Path] = []
        self.strange: list[Path] = []
        self._visit(value, slot, ())

    def _visit(self, value: Any, slot: Contents, path: Path) -> bool:
        """False if the value is of another build altogether, such as a list for a table."""
        if value is None and not self._parsed:
            return True
        if not accepts(slot, value, self._leniency):
            shown = _CONTAINERS.get(type(value)) or f"`{literal(value)[:_MAX_SHOWN]}`"
            message = f"`{self._name(path) or 'The example'}` cannot be {shown}."
            self.problems.append(Problem(path, message, expectation(slot, value)))
            return not isinstance(value, dict | list) and not slot.named
        if isinstance(value, list):
            for index, item in enumerate(value):
                if items := slot.item(index):
                    self._visit(item, items, (*path, index))
        elif isinstance(value, dict) and not slot.free:
            for key in value:
                if key in slot.named or not (is_stand_in(key) or _FOR_EDITORS.fullmatch(key)):
                    self._member(value, key, slot, (*path, key))
        return True

    def _member(self, holder: dict[str, Any], key: str, slot: Contents, path: Path) -> None:
        if child := slot.child(key):
            fits = self._visit(holder[key], child, path)
            if key in slot.named:
                (self.known if fits else self.strange).append(path)
            return
        if (
            "." in key and not follow(slot, key.split(".")).rest
        ):  # many readers take a dotted key for nested ones
            self.known.append(path)
            return
        if any(name.startswith(key + ".") for name in slot.named):
            return
        name = self._name(path)
        if former := self._past.full_name(name):
            if len(path) > 1 or is_compound(key) or self._could_have_held(holder[key]):
                self.known.append(path)
                self.former.append(path)
            else:
                self.strange.append(path)
            self.problems.append(Problem(path, former.message, former.remedy))
            return
        slip = misspelt(key, slot.named - holder.keys()) or (slot.closed and misspelt(key, slot.named))
        if slot.named or slot.closed:
            (self.slips if slip else self.strange).append(path)
            if not slip and isinstance(holder[key], dict):  # a whole table counts for more than a key
                self.strange += [(*path, inner) for inner in holder[key]][:1]
        if slip or slot.closed:
            instead = slip or nearest(key, slot.named)
            remedy = f"Did you mean `{instead}`?" if instead else "Correct it or remove it."
            self.problems.append(Problem(path, f"`{name}` is not a known key.", remedy))
        if slip and isinstance(holder[key], dict) and (child := slot.child(slip)):
            self.known += [(*path, inner) for inner in holder[key] if inner in child.named]

    def _could_have_held(self, value: Any) -> bool:
        """Another program's table may bear the name that one of the subject's had."""
        if not isinstance(value, dict) or not value:
            return True
        return any(
            index and not index.members.isdisjoint(value) for index in (self._past.now, self._past.then)
        )

    def _name(self, path: Path) -> str:
        parts = ("[]" if isinstance(step, int) else f".{step}" for step in (*self._stem, *path))
        return " ".join("".join(parts).removeprefix(".").split())
