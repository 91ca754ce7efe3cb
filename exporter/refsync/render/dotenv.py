"""An `env` source as a `.env.example` that a shell, Compose and python-dotenv can all read."""

import json
import re
from typing import Any

from refsync.kinds.env import EnvSource, Variable
from refsync.render.samples import sample
from refsync.schema.keywords import SEPARATOR
from refsync.schema.shape import MISSING, Shape

# A shell runs a line with any other name as a command, and bash refuses or evaluates its own variables.
_NAME = re.compile(
    r"(?!(E?UID|PPID|(SHELL|BASH)OPTS|BASH_VERSINFO|BASHPID|S?RANDOM|SECONDS|OPTIND|HISTCMD)$)[A-Za-z_]\w*",
    re.ASCII,
)
_NEEDS_QUOTES = re.compile(r"""[\s"'`$\\&;|<>()]|^#|(^|[:=])~""")
# Within single quotes, python-dotenv still expands `${NAME}` and takes `\\` and `\'` for escapes.
_NEEDS_DOUBLE_QUOTES = re.compile(r"['\r\n]|\$\{|\\\\|\\\Z")
# python-dotenv has no `\$`. The fallback of a variable that is not set reads the same everywhere.
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "`": r"\`", "\n": r"\n", "\r": r"\r", "$": "${DOLLAR:-$}"})
_QUOTES = (
    "## Quoted values suit a shell, Compose and python-dotenv. `docker run --env-file` keeps the quotes.\n"
)


def env_example(source: EnvSource) -> str:
    """Required variables are set, and the rest are commented out.

    Prose starts with `##`, so that it stays a comment when an editor uncomments a whole block.
    """
    variables = (item for item in source.items if isinstance(item, Variable))
    text = "\n".join(_block(v, source) for v in variables if not v.alias_of and v.status != "internal")
    return f"{_QUOTES}\n{text}" if re.search(r"""^(# )?\w+=['"]""", text, re.MULTILINE) else text


def _block(variable: Variable, source: EnvSource) -> str:
    name, shape, facts = variable.name.last, variable.shape or Shape({}, {}), _facts(variable)
    has_default = variable.default not in (MISSING, None)
    value = variable.default if has_default else sample(shape, filled=variable.required)
    text, line = _text("" if value is MISSING else value, shape.keywords.get(SEPARATOR)), ""
    if variable.env_only or (source.closed and not variable.setting):
        facts.append(f"Set {name} in the environment: the settings class refuses it in this file.")
    elif not _NAME.fullmatch(name):
        facts.append(f"{name} has no line here, since a shell could not set it.")
    elif text is None or "\0" in text or ("`" in text and re.search("[\r\n]", text)):
        facts.append(f"{name} has no line here, since its value cannot be written for this file.")
    elif value is MISSING and not variable.required:
        facts.append(f"{name} is not set by default.")
    else:
        written = _quoted(text)
        line = f"{'' if variable.required else '# '}{name}={written}\n"
        facts += ["The value below is only an example."] if text and not has_default else []
        facts += _readers(text) if written.startswith('"') else []
    prose = "\n".join([variable.description, " ".join(facts)]).replace("\0", "").strip().splitlines()
    return "".join(f"## {each}".rstrip() + "\n" for each in prose) + line


def _facts(variable: Variable) -> list[str]:
    values, deprecated = [str(_text(each.value)) for each in variable.values or ()], variable.deprecated
    facts = [
        variable.required and "Required.",
        variable.secret and "Secret.",
        deprecated and ("Deprecated." if deprecated is True else f"Deprecated: {deprecated}"),
        values and f"One of: {', '.join(values)}.",
        not values and variable.type not in ("", "any") and f"Type: {variable.type}.",
        variable.aliases and f"Also read as {', '.join(variable.aliases)}.",
    ]
    return [fact for fact in facts if isinstance(fact, str)]


def _text(value: Any, separator: str | None = None) -> str | None:
    """None if the program parses the value in a way that is not known."""
    if isinstance(value, str):
        return value
    if separator is None:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return separator.join(str(_text(item)) for item in value) if separator else None


def _quoted(text: str) -> str:
    if text.isprintable() and not _NEEDS_QUOTES.search(text):
        return text
    return f'"{text.translate(_ESCAPES)}"' if _NEEDS_DOUBLE_QUOTES.search(text) else f"'{text}'"


def _readers(text: str) -> list[str]:
    """What to know about a value in double quotes."""
    said = {
        "$": "${DOLLAR:-$} is a plain dollar sign to a shell, Compose and python-dotenv.",
        "`": "This value suits only a shell. For Compose and python-dotenv, write \\` as `.",
        "\r\n": "This value suits only Compose and python-dotenv: a shell keeps \\n and \\r as they are.",
    }
    return [sentence for characters, sentence in said.items() if not set(characters).isdisjoint(text)]
