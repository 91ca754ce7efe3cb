"""The rules, run on one text."""

from refsync.manifest import Manifest
from refsync.model.dataset import Dataset
from refsync.pages.page import Hit
from refsync.pages.reader import read_page, rough_text
from refsync.rules import coverage, vocabulary
from refsync.rules.directives import apply_silences


class Rules:
    def __init__(self, manifest: Manifest, dataset: Dataset, since: Dataset | None) -> None:
        self._disabled = disabled = manifest.prose.disable
        self._sources = dataset["sources"]
        self.vocabulary = vocabulary.Vocabulary([] if vocabulary.RULE in disabled else manifest.prose.retired)
        self.covering = {} if coverage.RULE in disabled else coverage.declared(manifest)
        self._code = None
        if self._sources or since:
            from refsync.rules.code import CodeRules  # a check of vocabulary alone starts without it

            self._code = CodeRules(manifest, dataset, since)

    def typed(self, text: str, path: str) -> list[Hit]:
        """What is wrong in a text that someone typed."""
        code = self._code
        if not (code or "refsync-" in text or self._may_be_retired(text, path)):
            return []
        page = read_page(text, mdx=_is_mdx(path))
        hits = [*self.vocabulary.hits(page), *(code.hits(page, self._disabled) if code else ())]
        unchecked = [*self._disabled, *([coverage.RULE] if path in self.covering else [])]
        return apply_silences(page, hits, unchecked, lambda each: bool(code and code.may_need(each, page)))

    def generated(self, text: str, path: str = "") -> list[Hit]:
        """The retired terms in a text that came from the subject."""
        if not self._may_be_retired(text, path):
            return []
        page = read_page(text, mdx=_is_mdx(path))
        return apply_silences(page, list(self.vocabulary.hits(page)), (), lambda _: True)

    def uncovered(self, text: str, path: str) -> list[Hit]:
        """What a page that covers a source leaves out. Its regions count."""
        page = read_page(text, mdx=_is_mdx(path))
        known = [name for name in self.covering[path] if name in self._sources]
        hits = [hit for name in known for hit in coverage.hits(page, name, self._sources[name])]
        return apply_silences(page, hits, self._disabled, lambda each: each.rule != coverage.RULE)

    def _may_be_retired(self, text: str, path: str) -> bool:
        return bool(self.vocabulary) and self.vocabulary.may_occur(rough_text(text, mdx=_is_mdx(path)))


def _is_mdx(path: str) -> bool:
    return ".mdx" in path.lower().rpartition("/")[2]
