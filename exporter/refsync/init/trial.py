"""Candidates are read for real, so that the manifest holds only what works."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.init.candidate import Candidate
from refsync.manifest import NAME, load_manifest
from refsync.readers import attempt_all
from refsync.readers.scanned import is_standard
from refsync.readers.spec import Reading, SourceSpec, Subject
from refsync.run import Run

TRIAL_SECONDS = 20
MOST_WAYS = 3


class Accepted(NamedTuple):
    candidate: Candidate
    spec: SourceSpec
    reading: Reading


class Rejected(NamedTuple):
    candidate: Candidate
    spec: SourceSpec
    reason: str


class Trials:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.accepted: list[Accepted] = []
        self.rejected: list[Rejected] = []

    def run(self, candidates: list[Candidate]) -> None:
        """Tries each candidate's ways in turn, and all candidates side by side."""
        outcomes: dict[int, tuple[SourceSpec, Reading]] = {}
        reasons = {index: each.obstacle for index, each in enumerate(candidates) if each.obstacle}
        for turn in range(MOST_WAYS):
            ways = {
                index: each.ways[turn]
                for index, each in enumerate(candidates)
                if turn < len(each.ways) and index not in outcomes and not each.obstacle
            }
            specs = [way._replace(name=str(index), timeout=TRIAL_SECONDS) for index, way in ways.items()]
            for name, outcome in attempt_all(specs, self.subject).items():
                if problem := _problem(ways[int(name)], outcome):
                    reasons.setdefault(
                        int(name),
                        problem.replace(f"source `{name}`: ", "").removesuffix(f" (source `{name}`)"),
                    )
                elif isinstance(outcome, Reading):
                    outcomes[int(name)] = ways[int(name)], outcome
        for index, candidate in enumerate(candidates):
            if index in outcomes:
                self._accept(candidate, *outcomes[index])
            elif not candidate.guess:
                self.rejected.append(Rejected(candidate, self._named(candidate.ways[0]), reasons[index]))

    def commands(self) -> list[str]:
        sources = [each.reading.source for each in self.accepted if each.spec.kind == "cli"]
        return [entry["name"] for source in sources for entry in source["entries"]]

    def _accept(self, candidate: Candidate, spec: SourceSpec, reading: Reading) -> None:
        """One server may be found in several places."""
        if spec.kind != "mcp" or all(each.reading.source != reading.source for each in self.accepted):
            self.accepted.append(Accepted(candidate, self._named(spec), reading))

    def _named(self, spec: SourceSpec) -> SourceSpec:
        taken = {each.spec.name: each.spec.kind for group in (self.accepted, self.rejected) for each in group}
        name, number = spec.name, 1
        if taken.get(name, spec.kind) != spec.kind:
            name = f"{name}-{spec.kind}"
        while name in taken:
            name = f"{spec.name}-{(number := number + 1)}"
        return spec._replace(name=name)


def _problem(spec: SourceSpec, outcome: Reading | RefsyncError) -> str:
    if isinstance(outcome, RefsyncError):
        return str(outcome)
    names = [entry["name"] for entry in outcome.source["entries"]]
    if spec.kind == "env" and not spec.python and all(map(is_standard, names)):
        return "it reads no variable of its own"
    return ""


def prose_findings(root: Path, draft: str, trials: Trials) -> list[Finding]:
    """What `check` would find in the project's own pages, once `build` has run with this manifest."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, NAME).write_text(draft, encoding="utf-8")
        manifest = load_manifest(Path(folder, NAME))._replace(root=root, subject=trials.subject)
    return Run(manifest, {each.spec.name: each.reading for each in trials.accepted}).check().findings
