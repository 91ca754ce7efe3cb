"""An `env` source as a `.env.example`."""

import json
import re
from typing import Any

from refsync.kinds.env import EnvSource, Variable
from refsync.render.samples import sample
from refsync.schema.shape import MISSING, Shape

_BARE = re.compile(r"[\w./:@%+,-]*", re.ASCII)
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


def env_example(source: EnvSource) -> str:
    """Required variables are set, and the rest are commented out.

    Prose starts with `##`, so that it stays a comment when an editor uncomments a whole block.
    """
    variables = (item for item in source.items if isinstance(item, Variable))
    return "\n".join(_block(v, source) for v in variables if not v.alias_of and v.status != "internal")


def _block(variable: Variable, source: EnvSource) -> str:
    name, required, facts = variable.name.last, variable.required, _facts(variable)
    has_default = variable.default not in (MISSING, None)
    value = variable.default if has_default else sample(variable.shape or Shape({}, {}), filled=required)
    line = f"{'' if required else '# '}{name}={_quoted(_text('' if value is MISSING else value))}\n"
    if variable.env_only or (source.closed and not variable.setting):
        facts.append(f"Set {name} in the environment: the settings class refuses it in this file.")
        line = ""
    elif not re.fullmatch(r"[^\s=#'\"]+", name) or (value is MISSING and not required):
        facts, line = [*facts, f"{name} is not set by default."], ""
    elif not has_default and value not in ("", MISSING):
        facts.append("The value below is only an example.")
    prose = "\n".join([variable.description, " ".join(facts)]).strip().splitlines()
    return "".join(f"## {text}".rstrip() + "\n" for text in prose) + line


def _facts(variable: Variable) -> list[str]:
    values, deprecated = [_text(each.value) for each in variable.values or ()], variable.deprecated
    facts = [
        variable.required and "Required.",
        variable.secret and "Secret.",
        deprecated and ("Deprecated." if deprecated is True else f"Deprecated: {deprecated}"),
        f"One of: {', '.join(values)}."
        if values
        else variable.type not in ("", "any") and f"Type: {variable.type}.",
        variable.aliases and f"Also read as {', '.join(variable.aliases)}.",
    ]
    return [fact for fact in facts if isinstance(fact, str)]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _quoted(text: str) -> str:
    if _BARE.fullmatch(text):
        return text
    # python-dotenv expands `${NAME}` within any quotes, and has no escape but this empty name with a default.
    text = text.replace("${", "${:-$}{")
    if text.endswith("\\"):  # its parser would take the closing quote for an escaped one
        text += "${:-}"
    if not re.search(r"['\\\r\n]", text):
        return f"'{text}'"
    return '"' + "".join(_ESCAPES.get(character, character) for character in text) + '"'
