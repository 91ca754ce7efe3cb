"""Argv templates. Each item is filled in once and stays one item; no shell is involved."""

import re
from collections.abc import Mapping, Sequence

PLACEHOLDERS = {
    "worktree": "Absolute path of the worktree.",
    "checkout": "Absolute path of the canonical checkout.",
    "git_dir": "Absolute path of the Git directory that the checkout and its worktrees share.",
    "run_id": "The id of this run: lower-case letters, digits and hyphens, fit to name a container.",
    "image": "The value of `sandbox.image`.",
    "references": "Absolute path of the folder of reference repositories, which is empty if none is set.",
    "command": "The command and its arguments, an item each. Without it, they are appended.",
}

# Other braces, as in ${HOME}, {{.Id}} or JSON, belong to the program that receives them.
_PLACEHOLDER = re.compile(r"(?<![${])\{(?P<name>[A-Za-z_][\w.-]*)\}|\{(?P<literal>\{[A-Za-z_][\w.-]*\})\}")


def names_in(template: Sequence[str]) -> list[str]:
    return [match["name"] for item in template for match in _PLACEHOLDER.finditer(item) if match["name"]]


def check_template(template: Sequence[str], *, takes_command: bool) -> None:
    """Raise ValueError if the template could not be filled in."""
    if template and not template[0].strip():
        raise ValueError("the first item must name a program")
    known = [name for name in PLACEHOLDERS if takes_command or name != "command"]
    names = names_in(template)
    for name in names:
        if name not in known:
            listed = ", ".join(f"{{{each}}}" for each in known)
            raise ValueError(
                f"unknown placeholder {{{name}}}; the known ones are {listed}. "
                f"For the text itself, write {{{{{name}}}}}"
            )
    if "command" in names and (names.count("command") > 1 or "{command}" not in template[1:]):
        raise ValueError("{command} must appear once, as a whole item after the program")


def expand(template: Sequence[str], values: Mapping[str, str | Sequence[str]]) -> list[str]:
    """Fill in a template. A placeholder whose value is a list stands alone and becomes several items."""

    def fill(match: re.Match[str]) -> str:
        return match["literal"] or str(values[match["name"]])

    lists = {f"{{{name}}}": value for name, value in values.items() if not isinstance(value, str)}
    argv: list[str] = []
    for item in template:
        argv.extend(lists[item] if item in lists else [_PLACEHOLDER.sub(fill, item)])
    return argv
