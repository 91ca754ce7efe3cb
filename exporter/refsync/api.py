"""The Python API: what the commands do, without printing or exiting. Failures raise `RefsyncError`.

Each function imports what it needs, since start-up is most of the time that a run takes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refsync.documents import read_text
from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.kinds import resolve
from refsync.model import dataset as datasets
from refsync.model.dataset import Dataset
from refsync.render.options import Options

if TYPE_CHECKING:
    from refsync.diff import Change
    from refsync.manifest import Manifest
    from refsync.plan.outputs import Plan

__all__ = ["Finding", "RefsyncError", "Rendered", "Report", "build", "check", "diff", "init", "render"]

Progress = Callable[[Sequence[str]], None]
"""Called with the names of the sources that are still being read."""


class Report(NamedTuple):
    root: Path
    """The manifest's folder, to which all paths are relative."""
    findings: list[Finding]
    warnings: list[str]
    outputs: list[str]
    """Every file that the manifest generates or fills."""
    written: list[str]


class Rendered(NamedTuple):
    text: str
    warnings: list[str]


def build(manifest: str | Path = ".", *, progress: Progress | None = None) -> Report:
    """Write every output, then check the prose. `manifest` is the file, or a folder in its project."""
    from refsync.plan.disk import write
    from refsync.plan.leftovers import leftovers

    loaded = _manifest(manifest)
    dataset, plan, report = _planned(loaded, progress)
    if plan.lost_names:
        raise RefsyncError("\n".join(f"{f.path}:{f.line}: {f.message} {f.remedy}" for f in plan.lost_names))
    written = write(loaded, plan.outputs)
    left = [f"{each.path}: {each.message} {each.remedy}" for each in leftovers(loaded, plan.outputs)]
    findings = report.findings + _stale_prose(loaded, dataset, plan, None)
    return report._replace(findings=findings, warnings=report.warnings + left, written=written)


def check(
    manifest: str | Path = ".",
    *,
    prose_only: bool = False,
    since: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Find drift and stale prose, and write nothing. `since` is a git ref whose lost names count too."""
    from refsync.rules import check_prose

    loaded, earlier = _manifest(manifest), None
    if since is not None:
        from refsync.history import dataset_at

        earlier = dataset_at(loaded, since)
    if prose_only:
        return Report(
            loaded.root,
            check_prose(
                loaded, resolve(_committed(loaded)), {}, resolve(earlier) if earlier else None
            ).findings,
            [],
            [],
            [],
        )
    from refsync.plan.disk import drift
    from refsync.plan.leftovers import leftovers

    dataset, plan, report = _planned(loaded, progress)
    drifted = [*drift(loaded, [] if plan.lost_names else plan.outputs), *leftovers(loaded, plan.outputs)]
    return report._replace(findings=drifted + report.findings + _stale_prose(loaded, dataset, plan, earlier))


def render(
    kind: str,
    target: str | None = None,
    *,
    command: Sequence[str] = (),
    python: str | None = None,
    format: str = "markdown",
    syntax: str | None = None,
    only: Sequence[str] = (),
    templates: str | None = None,
) -> Rendered:
    """One source's page, or with `format="json"` its dataset. Paths are relative to the working directory."""
    from refsync.readers import read_source, spec_for_target
    from refsync.readers.spec import Subject

    spec = spec_for_target(kind, target, command)._replace(syntax=syntax)
    reading = read_source(spec, Subject(Path.cwd(), python))
    warnings = [*reading.warnings, *(f"{f.path}:{f.line}: {f.message}" for f in reading.findings)]
    dataset = datasets.assemble({kind: reading.source})
    if format == "json":
        return Rendered(datasets.dumps(dataset), warnings)
    from refsync.render.renderer import Renderer

    return Rendered(
        Renderer(resolve(dataset), Path.cwd(), templates).page(kind, "", Options(only=only)) + "\n", warnings
    )


def diff(
    base: str | None = None, manifest: str | Path = ".", *, progress: Progress | None = None
) -> list[Change]:
    """How the program differs from the dataset committed at `base`: the latest tag, else HEAD."""
    from refsync.diff import compare
    from refsync.history import dataset_at, default_base

    loaded = _manifest(manifest)
    earlier = dataset_at(loaded, base or default_base(loaded))
    return compare(resolve(earlier), resolve(_read(loaded, progress)[0]))


def init(folder: str | Path = ".") -> Path:
    """Write a manifest for the project in `folder`, and return its path."""
    from refsync.init import propose
    from refsync.manifest import NAME

    path = Path(folder, NAME)
    if path.exists():
        raise RefsyncError(f"{NAME} already exists, and is left as it is")
    text = propose(path.parent.resolve())
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    return path


def _manifest(path: str | Path) -> Manifest:
    from refsync.manifest import find_manifest, load_manifest

    return load_manifest(find_manifest(Path(path).resolve()) if Path(path).is_dir() else Path(path))


def _read(manifest: Manifest, progress: Progress | None) -> tuple[Dataset, list[Finding], list[str]]:
    from refsync.readers import read_sources, spec_problem

    for name, spec in manifest.sources.items():
        if problem := spec_problem(spec):
            raise manifest.file.error(["sources", name, problem[0]], problem[1])
    waiting = list(manifest.sources)

    def finished(name: str | None) -> None:
        waiting[:] = [each for each in waiting if each != name]
        if progress:
            progress(waiting)

    finished(None)
    readings = read_sources(list(manifest.sources.values()), manifest.subject, finished)
    findings = [
        f for each in readings.values() for f in each.findings if f.rule not in manifest.prose.disable
    ]
    warnings = [warning for each in readings.values() for warning in each.warnings]
    return datasets.assemble({name: each.source for name, each in readings.items()}), findings, warnings


def _planned(manifest: Manifest, progress: Progress | None) -> tuple[Dataset, Plan, Report]:
    """The one plan that `build` writes and `check` compares, with what reading the sources brought up."""
    from refsync.plan.filling import unmarked
    from refsync.plan.outputs import plan

    dataset, findings, warnings = _read(manifest, progress)
    planned = plan(manifest, resolve(dataset))
    warnings += unmarked(manifest, planned.texts)
    return dataset, planned, Report(manifest.root, findings, warnings, list(planned.texts), [])


def _stale_prose(manifest: Manifest, dataset: Dataset, plan: Plan, earlier: Dataset | None) -> list[Finding]:
    from refsync.rules import check_prose

    found = check_prose(
        manifest, resolve(dataset), plan.texts, resolve(earlier) if earlier else None
    ).findings
    lines = {(each.rule, each.path, each.line) for each in found}
    found += [each for each in plan.lost_names if (each.rule, each.path, each.line) not in lines]
    return sorted(found, key=lambda each: (each.path, each.line))


def _committed(manifest: Manifest) -> Dataset:
    path = manifest.root_dataset
    if not manifest.sources or path is None:
        return datasets.assemble({})
    if not (manifest.root / path).exists():
        raise RefsyncError(f"{path}: there is no dataset to check against. Run `{manifest.repair}` first.")
    return datasets.loads(read_text(manifest.root / path, path), path)
