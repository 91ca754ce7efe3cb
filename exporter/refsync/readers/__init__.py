"""Readers: the only code that touches the subject program.

Reading a schema file loads nothing that starting a program needs, so those imports wait in functions.
"""

from collections.abc import Callable, Sequence

from refsync.readers.reading import read_with
from refsync.readers.spec import Reading, SourceSpec, Subject
from refsync.readers.targets import spec_for_target, spec_problem

__all__ = ["read_source", "read_sources", "spec_for_target", "spec_problem"]


def read_source(spec: SourceSpec, subject: Subject) -> Reading:
    """One source. A failure is a RefsyncError that names it."""
    return read_with(spec, subject, None) if spec.file else read_sources([spec], subject)[spec.name]


def read_sources(
    specs: Sequence[SourceSpec], subject: Subject, progress: Callable[[str], None] | None = None
) -> dict[str, Reading]:
    """Every source, side by side. One error names all that failed, and no process outlives the call."""
    from refsync.readers.parallel import read_all

    return read_all(specs, subject, progress)
