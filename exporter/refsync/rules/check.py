"""Runs the rules over a project, and traces each hit to the one place where it is to be fixed."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from refsync.documents import read_text
from refsync.findings import Finding
from refsync.manifest import Manifest, Page
from refsync.model.dataset import Dataset
from refsync.model.sources import Model
from refsync.pages.page import Hit
from refsync.pages.respelling import without_jinja
from refsync.rules.descriptions import Origins, descriptions
from refsync.rules.selection import select_pages
from refsync.rules.table import Rules

_INCLUDED = re.compile(r"""\{%[-+]?\s*(?:include|extends|import|from)\s+["']([^"']+)["']""")


class Checked(NamedTuple):
    findings: list[Finding]
    pages: list[str]
    """The hand-written pages that were read."""
    warnings: list[str]
    """What was not read, and why."""


def check_prose(
    manifest: Manifest, model: Model, planned: Mapping[str, str], since: Model | None = None
) -> Checked:
    """Every finding of the prose rules, by path and line.

    `planned` holds what `build` would write; an output that it lacks is read from disk.
    The names that `since` has and `dataset` lacks are unknown names too.
    """
    pages, dataset = select_pages(manifest), model.dataset
    run = _Run(manifest, dataset, planned, Rules(manifest, dataset, since.dataset if since else None))
    findings = list(run.descriptions())
    for path in pages.typed:
        findings += run.typed(path, has_regions=path in pages.with_regions)
    for page in pages.generated:
        findings += run.generated(page)
    for path in run.rules.covering:
        findings += [_finding(hit, path) for hit in run.rules.uncovered(run.output(path), path)]
    return Checked(sorted(set(findings), key=lambda each: (each.path, each.line, each)), pages.typed, [])


def _finding(hit: Hit, path: str, line: int | None = None) -> Finding:
    return Finding(hit.rule, path, line or hit.line, hit.message, hit.remedy, name=hit.evidence)


class _Run:
    def __init__(
        self, manifest: Manifest, dataset: Dataset, planned: Mapping[str, str], rules: Rules
    ) -> None:
        self.manifest, self.dataset, self.planned, self.rules = manifest, dataset, planned, rules
        self.origins = Origins(manifest, dataset)
        self.described: set[str] = set()
        """The retired phrases that the dataset holds, and so hands on to pages."""

    def descriptions(self) -> Iterator[Finding]:
        first_use: dict[str, tuple[str, str]] = {}
        for source_name, source in self.dataset["sources"].items() if self.rules.vocabulary else ():
            for name, text in descriptions(source):
                first_use.setdefault(text, (source_name, name))
        for text, (source_name, name) in first_use.items():
            for hit in self.rules.generated(text):
                self.described.add(hit.evidence)
                phrase = self.rules.vocabulary.pattern(hit.evidence)
                places = self.origins.find(source_name, text, phrase, hit.line)
                yield from (_finding(hit, *place) for place in places)
                if not places:
                    what = f"`{name}` in " * bool(name) + f"the source `{source_name}`"
                    how = f"Reword it where {what} is described, then run `{self.manifest.repair}`."
                    yield _finding(hit._replace(remedy=f"{hit.remedy} {how}"), *self.origins.in_dataset(text))

    def typed(self, path: str, *, has_regions: bool) -> Iterator[Finding]:
        text = self._read(path)
        if not has_regions:
            yield from (_finding(hit, path) for hit in self.rules.typed(text, path))
            return
        from refsync.pages.regions import find_regions

        regions = find_regions(text, path)
        pieces, position = [], 0
        for region in regions:
            pieces += [text[position : region.start], _blank(text[region.start : region.end])]
            position = region.end
        own = self.rules.typed("".join([*pieces, text[position:]]), path)
        yield from (_finding(hit, path) for hit in own)
        templates = self._templates([r.options["template"] for r in regions if "template" in r.options])
        in_templates = list(self._in_templates(templates))
        yield from (_finding(hit, template) for template, hit in in_templates)
        known = self.described | {hit.evidence for _, hit in in_templates}
        refilled = {hit.evidence for hit in self.rules.generated(self.output(path), path)}
        for hit in self.rules.generated(text, path):
            if hit not in own and hit.evidence in refilled - known:
                yield _finding(hit, path)

    def generated(self, page: Page) -> Iterator[Finding]:
        text = self.output(page.output)
        templates = self._templates([page.template] if page.template else [])
        rendered = (self.rules.typed if page.template else self.rules.generated)(text, page.output)
        in_templates = list(self._in_templates(templates))
        for template, hit in in_templates:
            # A comment may be there for what an expression adds to its block.
            if hit.rule != "unused-silence" or any(each.message == hit.message for each in rendered):
                yield _finding(hit, template)
        known = {(hit.rule, hit.evidence) for _, hit in in_templates}
        known |= {("retired-term", phrase) for phrase in self.described}
        for hit in rendered:
            if (hit.rule, hit.evidence) in known or hit.rule == "unused-silence":
                continue
            if place := self._search(templates, hit):
                yield _finding(hit, *place)
            elif hit.rule == "retired-term":
                yield _finding(hit, page.output)

    def _in_templates(self, templates: dict[str, str]) -> Iterator[tuple[str, Hit]]:
        for path, text in templates.items():
            yield from ((path, hit) for hit in self.rules.typed(without_jinja(text), path))

    def _templates(self, names: list[str]) -> dict[str, str]:
        """These templates, and those that they draw on."""
        found: dict[str, str] = {}
        waiting = [(name, "") for name in names]
        for name, beside in waiting:
            paths = (
                posixpath.normpath(posixpath.join(f, name))
                for f in ("", beside, self.manifest.templates or "")
            )
            path = next((path for path in paths if (self.manifest.root / path).is_file()), None)
            if path and path not in found:
                found[path] = self._read(path)
                waiting += [(inner, posixpath.dirname(path)) for inner in _INCLUDED.findall(found[path])]
        return found

    def _search(self, templates: dict[str, str], hit: Hit) -> tuple[str, int] | None:
        """Where a template has the hit's words, inside an expression or beside one."""
        if hit.rule == "retired-term":
            pattern = self.rules.vocabulary.pattern(hit.evidence)
        else:
            pattern = re.compile(rf"(?<![\w.-]){re.escape(hit.evidence)}(?![\w-])")
        for path, text in templates.items():
            if hit.evidence and (match := pattern.search(text)):
                return path, text.count("\n", 0, match.start()) + 1
        return None

    def output(self, path: str) -> str:
        if path in self.planned:
            return self.planned[path].replace("\r\n", "\n").removeprefix("\ufeff")
        return self._read(path) if (self.manifest.root / path).is_file() else ""

    def _read(self, path: str) -> str:
        return read_text(self.manifest.root / path, path)


def _blank(content: str) -> str:
    """A region's content as nothing, on as many lines."""
    return "\n" * content.count("\n") or "\ufffc"
