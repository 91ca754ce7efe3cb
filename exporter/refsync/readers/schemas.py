"""A source's JSON Schema, from a file or from a program."""

from typing import TYPE_CHECKING, Any

from refsync.documents import load
from refsync.errors import RefsyncError
from refsync.readers.entries import add_generated
from refsync.readers.spec import SourceSpec, Subject
from refsync.schema import keywords
from refsync.schema.bundle import Bundler

if TYPE_CHECKING:
    from refsync.readers.programs import Programs

_SIGNS = keywords.SCHEMA_MAPS | keywords.SCHEMA_LISTS | {"type", "$ref", "enum", "additionalProperties"}


def fetch_schema(
    spec: SourceSpec, subject: Subject, programs: "Programs"
) -> tuple[keywords.Node, Bundler, dict[str, Any]]:
    """The stored schema, the bundler that holds its shapes, and what else the probe learnt."""
    if spec.file:
        bundler, path = Bundler(), subject.root / spec.file
        return bundler.add(load(path, spec.file), spec.file, path), bundler, {}
    facts = programs.probe(spec) if spec.python else {"schema": programs.printed_json(spec)}
    document, shown = facts.pop("schema"), spec.python or "the command's output"
    if not isinstance(document, dict) or _SIGNS.isdisjoint(document):
        raise RefsyncError(f"{shown} is no JSON Schema: it has no `type`, `properties` or `$ref`")
    bundler = Bundler(generated=True)
    return add_generated(bundler, document, shown), bundler, facts
