"""The environment variables that Python source reads, found in its syntax tree. Nothing is imported."""

from __future__ import annotations

from typing import Any

from .files import find_files
from .reads import find_reads
from .scopes import Project


def read(request: dict[str, Any]) -> dict[str, Any]:
    reads, dynamic = find_reads(Project(find_files(request["scan"])))
    return {"reads": sorted(reads, key=lambda each: (each["file"], each["line"])), "dynamic": dynamic}
