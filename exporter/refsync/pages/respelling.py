"""Admonitions, MDX and Jinja, respelt as CommonMark with every line where it was."""

import re

from refsync.pages.page import OPAQUE

INVISIBLE = "\u2060"

# Starting with a line break, not `^`, lets the search skip from line to line.
_INDENTED_BODY = re.compile(r'(\n[ \t>]*+)(?:(?:!!!|\?\?\?\+?) *[\w-]+|===[!+]* +(?="))')
_COLON_FENCE = re.compile(r"^([ \t>]*):{3,}(?: *[\w.{}-]*)", re.MULTILINE)

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_MDX = re.compile(
    r"(?P<fence>^(?P<indent>[ \t]*+)(?:(?:[-*+>]|\d+[.)]) +)*+(?P<marks>`{3,}+(?=[^`\n]*$)|~{3,}+)"
    r".*?(?:\n[ \t>]*+(?P=marks)[`~]*[ \t]*$|\Z))"
    r"|(?P<module>(?:\A|(?<=\n\n))(?:import|export)\s(?:" + _BRACES + r"|[^\n]|\n(?!\n))*+)"
    r"|(?P<margin>^[ \t]+)"
    r"|\\.|(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*\n))+?(?<!`)(?P=ticks)(?!`)|<!--.*?(?:-->|\Z)"
    r"|\{\s*/\*(?P<comment>.*?)(?:\*/\s*\}|\Z)"
    r"|<(?P<tag>/?[A-Za-z][\w.-]*+|/?(?=>))(?=[\s/>])"
    r"(?P<attributes>(?:\"[^\"]*+\"|'[^']*+'|" + _BRACES + r"|[^<>{\"'])*+)>"
    r"|(?P<expression>" + _BRACES + ")",
    re.MULTILINE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""[\w-]+=(?:"[^"]*"|'[^']*')|\n""")
_JINJA = re.compile(
    r"\{%[-+]?\s*raw\s*[-+]?%\}(?P<raw>.*?)\{%[-+]?\s*endraw\s*[-+]?%\}|\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}",
    re.DOTALL,
)


def commonmark(text: str, *, mdx: bool) -> str:
    if mdx:
        text = _MDX.sub(_from_mdx, text)
    if "!!!" in text or "???" in text or "===" in text:
        # A list item holds an indented body as an admonition does; a heading keeps the title apart.
        text = _INDENTED_BODY.sub(r"\1*   # ", "\n" + text)[1:]
    return _COLON_FENCE.sub(r"\1# ", text) if ":::" in text else text


def _from_mdx(match: re.Match[str]) -> str:
    """MDX has no indented code, and reads Markdown inside its elements."""
    if match["fence"]:
        return re.sub(rf"(?m)^[ \t]{{0,{len(match['indent'])}}}", "", match[0])
    if match["module"]:
        return "\n" * match[0].count("\n")
    if match["margin"]:
        return ""
    if match["comment"] is not None:
        return "<!--" + _unbroken(match["comment"].replace("-->", "")) + "-->"
    if match["tag"] is not None:
        written = re.sub(_BRACES, lambda braces: "\n" * braces[0].count("\n"), match["attributes"])
        attributes = " ".join(_ATTRIBUTE.findall(written)).replace("\n", "\n_")
        name = match["tag"].replace(".", "-") + ("" if match["tag"].strip("/") else "Fragment")
        # At the start of a line, a bare tag would open an HTML block.
        return f"{INVISIBLE}<{name} {attributes}>"
    return OPAQUE + "\n" * match[0].count("\n") if match["expression"] else match[0]


def _unbroken(comment: str) -> str:
    """Within a sentence, a blank line or a list marker would end the comment."""
    return comment.replace("\n", "\n" + INVISIBLE)


def without_jinja(template: str) -> str:
    """What a template's author typed for the reader."""

    def blank(match: re.Match[str]) -> str:
        if match["raw"] is not None:
            return match["raw"]
        return ("" if match[0].startswith("{#") else OPAQUE) + "\n" * match[0].count("\n")

    return _JINJA.sub(blank, template)
