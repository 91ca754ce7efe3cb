"""Schema files."""

import re

from refsync.init.candidate import Candidate, source_name
from refsync.init.project import Project
from refsync.readers.spec import SourceSpec

_SCHEMA_NAME = re.compile(r"(?:(.*)[._-])?schema\.(?:json|ya?ml)", re.IGNORECASE)
_REFERENCE = re.compile(r"""\$ref["']?\s*:\s*["']?(?:[^"'#\s]*/)?([^"'#/\s]+)""")
MOST_SCHEMAS = 20


def schemas(project: Project) -> list[Candidate]:
    """A schema that another one refers to is part of that one's page."""
    stems = {path: m[1] for path in project.files if (m := _SCHEMA_NAME.fullmatch(path.name))}
    parts = {name for path in stems for name in _REFERENCE.findall(project.text(path)) if name != path.name}
    roots = [path for path in stems if path.name not in parts] or list(stems)
    return [
        Candidate(
            f"The schema {path}",
            [SourceSpec(source_name(stems[path] or "config"), "config", file=str(path))],
            obstacle=f"only the first {MOST_SCHEMAS} schemas are taken" if index >= MOST_SCHEMAS else "",
            guess=not path.name.endswith(".schema.json"),
        )
        for index, path in enumerate(roots)
    ]
