"""One walk over an example: how much of it the schema knows, and what is wrong in it."""

import re
from functools import reduce
from typing import Any

from refsync.markdown.inline import literal
from refsync.model.contents import Contents
from refsync.model.names import Name
from refsync.rules.context import Context
from refsync.rules.examples.key_lines import Path
from refsync.rules.examples.values import Leniency, accepts, expectation, is_stand_in
from refsync.rules.names.former import former_name
from refsync.rules.names.keys import STAND_IN
from refsync.rules.problems import OR_THE_SCHEMA, Problem, unknown_key
from refsync.spelling import is_compound, misspelt, nearest

_FOR_EDITORS = re.compile(r"\$schema|\$comment|//.*|x-.*|<<")
_CONTAINERS: dict[type, str] = {dict: "a mapping", list: "a list"}
_MAX_SHOWN = 60


class Comparison:
    """`stem` is the name of what the example is a part of, such as a tool."""

    def __init__(
        self, value: Any, contents: Contents, leniency: Leniency, context: Context, stem: Name | None = None
    ) -> None:
        self._leniency, self._context, self._stem = leniency, context, stem or Name()
        self.problems: list[tuple[Path, Problem]] = []
        self.known: list[Path] = []
        """Keys that the schema names, or once did."""
        self.former: list[Path] = []
        """Those of them that it no longer names."""
        self.slips: list[Path] = []
        self.foreign: list[Path] = []
        """Keys that are like none of the schema's."""
        self.mistyped: list[Path] = []
        """Those of them that have a known name, but a value of a different type."""
        self._visit(value, contents, ())

    def _visit(self, value: Any, contents: Contents, path: Path) -> bool:
        """False if the value has a different type, such as a list for a table."""
        if not accepts(contents, value, self._leniency):
            shown = _CONTAINERS.get(type(value)) or f"`{literal(value)[:_MAX_SHOWN]}`"
            name = str(self._name(path))
            message = f"`{name or 'The example'}` cannot be {shown}."
            remedy = expectation(contents, value)
            remedy += "" if self._stem or remedy.startswith("Did") else OR_THE_SCHEMA
            self.problems.append((path, Problem(name, message, remedy)))
            is_table = contents.named or any("object" in (shape.types or ()) for shape in contents.possible)
            return not (is_table or isinstance(value, dict | list))
        if isinstance(value, list):
            for index, item in enumerate(value):
                if items := contents.item(index):
                    self._visit(item, items, (*path, index))
        elif isinstance(value, dict) and not contents.free:
            for key in value:
                if key in contents.named or not (
                    is_stand_in(key)
                    or (STAND_IN.fullmatch(key) and not contents.child(key))
                    or _FOR_EDITORS.fullmatch(key)
                ):
                    self._member(value, key, contents, (*path, key))
        return True

    def _member(self, holder: dict[str, Any], key: str, contents: Contents, path: Path) -> None:
        if child := contents.child(key):
            fits = self._visit(holder[key], child, path)
            if key in contents.named:
                (self.known if fits else self.foreign).append(path)
                self.mistyped += [] if fits else [path]
            elif not accepts(child, holder[key], self._leniency) and key in self._context.now.keys:
                self.foreign.append(path)  # no name that the user chose, but a key from elsewhere
            return
        if "." in key and _has_nested(contents, key.split(".")):  # many readers take it for nested keys
            self.known.append(path)
            return
        if any(name.startswith(key + ".") for name in contents.named):
            return
        name = self._name(path)
        if former := former_name(str(name), self._context):
            if len(path) > 1 or is_compound(key) or self._could_have_held(holder[key]):
                self.known.append(path)
                self.former.append(path)
            else:
                self.foreign.append(path)
            new = Name.parse(former.replacement)
            is_beside = new.parent.keys == name.parent.keys and new.last not in holder
            self.problems.append((path, former._replace(replacement=new.last if is_beside else "")))
            return
        unused = [each for each in contents.named if each not in holder]
        slip = misspelt(key, unused) or (contents.closed and misspelt(key, contents.named))
        if contents.named or contents.closed:
            (self.slips if slip else self.foreign).append(path)
            if not slip and isinstance(holder[key], dict):  # a whole table counts for more than a key
                self.foreign += [(*path, inner) for inner in holder[key]][:1]
        if slip or contents.closed:
            problem = unknown_key(str(name), slip or nearest(key, contents.named), is_slip=bool(slip))
            self.problems.append((path, problem))
        if slip and isinstance(holder[key], dict) and (child := contents.child(slip)):
            self.known += [(*path, inner) for inner in holder[key] if inner in child.named]

    def _could_have_held(self, value: Any) -> bool:
        """Another program's table may bear the name that one of the subject's had."""
        if not isinstance(value, dict) or not value:
            return True
        return any(
            key in known.keys for known in (self._context.now, self._context.then) if known for key in value
        )

    def _name(self, path: Path) -> Name:
        return reduce(
            lambda name, step: name.item() if isinstance(step, int) else name.key(step), path, self._stem
        )


def _has_nested(contents: Contents, keys: list[str]) -> bool:
    child = contents.child(keys[0])
    return child is not None and (len(keys) == 1 or _has_nested(child, keys[1:]))
