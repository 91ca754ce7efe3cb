"""MDX, for Docusaurus and Starlight: braces are JavaScript, and HTML is JSX."""

import html
import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote, unquote

from refsync.markdown import parts, tags
from refsync.markdown.admonitions import KINDS, Admonition
from refsync.markdown.parts import Edit, Part, unindented
from refsync.render.dialects.strict import Checked

_CODE_IN_HTML = re.compile(rb"(?:(?<=<code>)|(?<=<pre>))(?=[^<]*?&#)[^<>{}*_`\\\[\n]++(?=<)")
_PAGE = re.compile(r"(?P<path>[^:#?/][^:#?]*\.mdx?)(?P<fragment>#.*)?")


class Mdx(Checked):
    runs_scripts = False
    own_admonitions = re.compile(r":{3,}\w+(?:\[.*\])?$")
    # Plugins that these sites have make `$` mathematics, and `:word` a directive.
    syntax = re.compile(r"\\.|[{}<$]|:(?=[^\s/])|^(?=(?:im|ex)port\b).")

    def heading(self, title: str, level: int, anchors: Iterable[str] = ()) -> str:
        """The table of contents copies a heading into a link, and a link cannot hold an `<a>`."""
        anchors = list(anchors)
        spans = "".join(f'<span id="{anchor}"></span>' for anchor in anchors)
        return super().heading(title + spans + (self.heading_id(anchors[0]) if anchors else ""), level)

    def heading_id(self, anchor: str) -> str:
        """Docusaurus checks a link from another page against this, and knows nothing of HTML's ids."""
        return " " + self.comment(f"#{anchor}")

    def comment(self, words: str) -> str:
        return f"{{/* {words.replace('*/', '* /')} */}}"

    def opening(self, box: Admonition) -> str:
        kind = KINDS.get(box.kind, "note")
        return f":::{kind}" + ("" if box.label.lower() == kind else f"[{self.text(box.label)}]")

    def start_tag(self, name: str, attributes: tags.Attributes) -> str:
        """React takes a style as an object, and a handler as a function."""
        rules = re.findall(r"([\w-]+)\s*:\s*([^;]*[^;\s])", attributes.pop("style", None) or "")
        style = {re.sub(r"(?<=\w)-(\w)", lambda m: m[1].upper(), key): value for key, value in rules}
        plain = {key: value for key, value in attributes.items() if not key.startswith("on")}
        return tags.start_tag(name, plain) + (f" style={{{json.dumps(style)}}}" if style else "")

    def respelt(self, part: Part) -> Iterable[Edit]:
        return [unindented(part).becomes(self.fence(part.content))] if part.detail == "Indented" else ()

    def finished_html(self, block: Part) -> Iterator[Edit]:
        """As text, code would lose its indentation and its straight quotes."""
        for match in _CODE_IN_HTML.finditer(block.raw, block.start, block.end):
            code = json.dumps(html.unescape(match[0].decode()), ensure_ascii=False)
            yield Edit(match.start(), match.end(), "{" + code.replace("<", r"\u003c") + "}")


class Starlight(Mdx):
    """It would show a heading's comment in the table of contents, and leaves links to files as they are."""

    FOLDER = "/src/content/docs/"

    def heading_id(self, anchor: str) -> str:
        return ""

    def opening(self, box: Admonition) -> str:
        kind = KINDS.get(box.kind, "note")
        return f":::{ {'info': 'note', 'warning': 'caution'}.get(kind, kind) }[{self.text(box.label)}]"

    def linked(self, pages: Mapping[str, str]) -> Mapping[str, str]:
        return {path: self._with_addresses(path, text) for path, text in pages.items()}

    def _with_addresses(self, path: str, text: str) -> str:
        root, edits = parts.parse(text), []
        for link in parts.links(root):
            if match := _PAGE.fullmatch(link.detail["dest_url"]):
                file = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(match["path"])))
                if self.FOLDER in f"/{file}":
                    address = quote(posixpath.relpath(_served(file), _served(path)))
                    edits.append(
                        Edit(link.children[-1].end, link.end, f"]({address}/{match['fragment'] or ''})")
                    )
        return parts.edited(root, edits)


def _served(file: str) -> str:
    """The folder as which Astro serves a page."""
    path = posixpath.splitext(file)[0].removesuffix("/index")
    return re.sub(r"[^\w/-]", "", path.lower().replace(" ", "-"))
