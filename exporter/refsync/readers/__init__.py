"""Readers: the only code that touches the subject program. `table.py` lists them."""

from refsync.readers.reading import attempt_all, read_source, read_sources
from refsync.readers.table import spec_for_target, spec_problem

__all__ = ["attempt_all", "read_source", "read_sources", "spec_for_target", "spec_problem"]
