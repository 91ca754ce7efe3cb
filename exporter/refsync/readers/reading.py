"""One source from start to end: its kind's reader, then its substitutions, then its notes."""

from importlib import import_module
from typing import TYPE_CHECKING

from refsync.errors import RefsyncError
from refsync.readers.spec import Reading, SourceSpec, Subject
from refsync.readers.substitutions import apply_replacements
from refsync.readers.targets import spec_problem

if TYPE_CHECKING:
    from refsync.readers.programs import Programs


def read_with(spec: SourceSpec, subject: Subject, programs: "Programs | None") -> Reading:
    """`programs` may be None for a source that is a file."""
    try:
        if problem := spec_problem(spec):
            raise RefsyncError(problem[1])
        reading: Reading = import_module(f"refsync.readers.{spec.kind}").read(spec, subject, programs)
        reading = reading._replace(source=apply_replacements(reading.source, spec.replace))
        if spec.trusted:
            reading.source["trusted"] = True
        if spec.notes:
            from refsync.readers.notes import add_notes

            reading = add_notes(reading, subject.root, spec.notes)
    except RefsyncError as error:
        # A file's errors start with its path and line, which editors look for.
        raise RefsyncError(
            f"{error} (source `{spec.name}`)" if spec.file else f"source `{spec.name}`: {error}"
        ) from None
    return reading
