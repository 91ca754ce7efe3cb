"""The Python API: what the commands do, without printing or exiting. Failures raise `RefsyncError`.

Each function imports what it needs, since start-up is most of the time that a run takes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.kinds import resolve
from refsync.model import dataset
from refsync.render.options import Options

if TYPE_CHECKING:
    from refsync.diff import Change
    from refsync.manifest import Manifest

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
    from refsync.run import Run

    run = Run.read(loaded := _manifest(manifest), progress)
    if lost := run.plan.lost_names:
        raise RefsyncError("\n".join(f"{f.path}:{f.line}: {f.message} {f.remedy}" for f in lost))
    written = write(loaded, run.plan.outputs)
    left = [f"{each.path}: {each.message} {each.remedy}" for each in leftovers(loaded, run.plan.outputs)]
    checked = run.check()
    return Report(loaded.root, checked.findings, checked.warnings + left, list(run.plan.texts), written)


def check(
    manifest: str | Path = ".",
    *,
    prose_only: bool = False,
    since: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Find drift and stale prose, and write nothing. `since` is a git ref whose lost names count too."""
    from refsync.history import dataset_at
    from refsync.rules import check_prose
    from refsync.run import Run, committed

    loaded = _manifest(manifest)
    earlier = None if since is None else resolve(dataset_at(loaded, since))
    if prose_only:
        checked = check_prose(loaded, committed(loaded), {}, earlier)
        return Report(loaded.root, checked.findings, checked.warnings, [], [])
    run = Run.read(loaded, progress)
    checked = run.check(earlier)
    return Report(loaded.root, [*run.drift(), *checked.findings], checked.warnings, list(run.plan.texts), [])


def render(
    kind: str,
    target: str | None = None,
    *,
    command: Sequence[str] = (),
    python: str | None = None,
    format: str = "markdown",
    syntax: str | None = None,
    only: Sequence[str] = (),
    exclude: Sequence[str] = (),
    dialect: str = "markdown",
    layout: str = "sections",
    order: str = "source",
    anchors: str = "full",
    templates: str | None = None,
) -> Rendered:
    """One source's page, or with `format="json"` its dataset. Paths are relative to the working directory."""
    from refsync.readers import read_source, spec_for_target
    from refsync.readers.spec import Subject

    spec = spec_for_target(kind, target, command)._replace(syntax=syntax)
    reading = read_source(spec, Subject(Path.cwd(), python))
    warnings = [*reading.warnings, *(f"{f.path}:{f.line}: {f.message}" for f in reading.findings)]
    stored = dataset.assemble({kind: reading.source})
    if format == "json":
        return Rendered(dataset.dumps(stored), warnings)
    from refsync.render.renderer import Renderer

    options = Options(
        only=only, exclude=exclude, dialect=dialect, layout=layout, order=order, anchors=anchors
    )
    return Rendered(Renderer(resolve(stored), Path.cwd(), templates).page(kind, "", options) + "\n", warnings)


def diff(
    base: str | None = None, manifest: str | Path = ".", *, progress: Progress | None = None
) -> list[Change]:
    """How the program differs from the dataset committed at `base`: the latest tag, else HEAD."""
    from refsync.diff import compare
    from refsync.history import dataset_at, default_base
    from refsync.run import Run

    loaded = _manifest(manifest)
    earlier = resolve(dataset_at(loaded, base or default_base(loaded)))
    return compare(earlier, Run.read(loaded, progress).model)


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
