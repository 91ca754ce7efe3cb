"""An `env` source as a `.env.example`."""

import json
import re
from typing import Any

from refsync.model.dataset import Source
from refsync.render.samples import sample
from refsync.schema.shape import MISSING, Shape
from refsync.schema.typenames import type_name

_BARE = re.compile(r"[\w./:@%+,-]*", re.ASCII)
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


def env_example(source: Source) -> str:
    """Required variables are set, and the rest are commented out.

    Prose starts with `##`, so that it stays a comment when an editor uncomments a whole block.
    """
    notes = source.get("notes", {})
    blocks = [
        _block(entry, source)
        for entry in source["entries"]
        if "alias_of" not in entry and notes.get(entry["name"], {}).get("status") != "internal"
    ]
    return "\n".join(blocks)


def _block(entry: dict[str, Any], source: Source) -> str:
    name, shape = entry["name"], Shape.of(entry.get("schema", {}), source)
    required, has_default = entry.get("required"), shape.default is not MISSING and shape.default is not None
    value = shape.default if has_default else sample(shape, filled=bool(required))
    facts = _facts(entry, shape)
    line = f"{'' if required else '# '}{name}={_quoted(_text('' if value is MISSING else value))}\n"
    if entry.get("env_only") or (source.get("closed") and "setting" not in entry):
        facts, line = (
            [*facts, f"Set {name} in the environment: the settings class refuses it in this file."],
            "",
        )
    elif not re.fullmatch(r"[^\s=#'\"]+", name) or (value is MISSING and not required):
        facts, line = [*facts, f"{name} is not set by default."], ""
    elif not has_default and value not in ("", MISSING):
        facts.append("The value below is only an example.")
    prose = "\n".join([entry.get("description", ""), " ".join(facts)]).strip().splitlines()
    return "".join(f"## {text}".rstrip() + "\n" for text in prose) + line


def _facts(entry: dict[str, Any], shape: Shape) -> list[str]:
    values = [_text(each.value) for option in shape.possible() for each in option.values or ()]
    kind, deprecated = type_name(shape), entry.get("deprecated")
    facts = [
        entry.get("required") and "Required.",
        entry.get("secret") and "Secret.",
        deprecated and ("Deprecated." if deprecated is True else f"Deprecated: {deprecated}"),
        f"One of: {', '.join(values)}." if values else kind != "any" and f"Type: {kind}.",
        entry.get("aliases") and f"Also read as {', '.join(entry['aliases'])}.",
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
