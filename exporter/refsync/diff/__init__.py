"""What changed between two datasets, and what of that breaks users."""

from refsync.diff.accepted import review
from refsync.diff.changes import Accepted, Change
from refsync.diff.reports import entries_to_accept, report
from refsync.diff.sources import compare

__all__ = ["Accepted", "Change", "compare", "entries_to_accept", "report", "review"]
