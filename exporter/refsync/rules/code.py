"""The rules that read a page's code, and so need a dataset."""

from collections.abc import Collection

from refsync.manifest import Manifest
from refsync.model.dataset import Dataset
from refsync.pages.page import Hit, Page
from refsync.rules.directives import Silence
from refsync.rules.examples import rule as examples
from refsync.rules.names import rule as names
from refsync.rules.names.exports import Exports
from refsync.rules.names.index import Index
from refsync.rules.names.past import Past
from refsync.rules.subject import subject_names


class CodeRules:
    def __init__(self, manifest: Manifest, dataset: Dataset, since: Dataset | None) -> None:
        self._past = Past(Index(dataset, Exports(manifest)), Index(since) if since else None)
        self._subject = subject_names(manifest, self._past.now)

    def hits(self, page: Page, disabled: Collection[str]) -> list[Hit]:
        claimed, faults = examples.claims(page, self._past.now.sources)
        found = []
        if examples.RULE not in disabled:
            found += [*faults, *examples.hits(page, self._past, self._subject, claimed)]
        if names.RULE not in disabled:
            # A wrong name in an example is the example's fault, and is not reported again as a name.
            reported = {hit.line for hit in found}
            foreign = [block for block, source in claimed.items() if source == examples.NOBODY]
            found += [
                h for h in names.hits(page, self._past, self._subject, foreign) if h.line not in reported
            ]
        return found

    def may_need(self, silence: Silence, page: Page) -> bool:
        """A comment that a check since one commit needs must not fail the check since another, or none."""
        spans = [span.text for span in page.spans if span.line in silence.directive.covers]
        return silence.rule == names.RULE and any(names.could_be_lost(code, self._past) for code in spans)
