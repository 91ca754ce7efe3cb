"""Checks on the sentences and examples that people write by hand."""

from refsync.rules.check import check_prose

__all__ = ["check_prose"]
