"""Schema files."""

import re
from pathlib import PurePosixPath

from refsync.init.candidate import Candidate, source_name
from refsync.init.project import Project
from refsync.readers.spec import SourceSpec

_SCHEMA = re.compile(r"[._-]?(?:json)?schemas?(?![a-z])", re.IGNORECASE)
_SIGNS = re.compile(r"""json-schema\.org|["'\s]properties["']?\s*:""")
_VERSION = re.compile(r"[._-]v?\d+(?:[._]\d+)+")
_REFERENCE = re.compile(r"""\$ref["']?\s*:\s*["']?(?:[^"'#\s]*/)?([^"'#/\s]+)""")
MOST_SCHEMAS = 20


def candidates(project: Project) -> list[Candidate]:
    """A schema that another one refers to is part of that one's page."""
    texts = {path: project.text(path) for path in project.files if _may_be_a_schema(path)}
    found = [
        path for path, text in texts.items() if path.name.endswith(".schema.json") or _SIGNS.search(text)
    ]
    parts = {name for path in found for name in _REFERENCE.findall(texts[path]) if name != path.name}
    names = set(map(str, found))
    # Beside `app.schema.json`, `app.v1.2.schema.json` is a past release's.
    past = {path for path in found if _VERSION.sub("", str(path)) in names - {str(path)}}
    roots = [path for path in found if path.name not in parts and path not in past] or found
    return [
        Candidate(
            f"The schema {path}",
            [SourceSpec(source_name(_SCHEMA.sub("", path.stem) or "config"), "config", file=str(path))],
            obstacle=f"only the first {MOST_SCHEMAS} schemas are taken" if index >= MOST_SCHEMAS else "",
        )
        for index, path in enumerate(roots)
    ]


def _may_be_a_schema(path: PurePosixPath) -> bool:
    is_named = _SCHEMA.search(path.stem) or _SCHEMA.fullmatch(path.parent.name)
    return path.suffix.lower() in (".json", ".yaml", ".yml") and bool(is_named)
