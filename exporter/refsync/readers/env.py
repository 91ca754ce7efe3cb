"""Environment variables: those that a settings class declares, and those that a scan finds."""

from typing import Any

from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.kinds.env import is_standard
from refsync.readers.entries import Entry, by_name, compact
from refsync.readers.programs import Programs
from refsync.readers.scanned import scanned_entries
from refsync.readers.schemas import add_generated, opened, used_shapes
from refsync.readers.spec import Reading, SourceSpec, Subject
from refsync.readers.targets import similar_path
from refsync.schema.bundle import Bundler


def read(spec: SourceSpec, subject: Subject, programs: Programs) -> Reading:
    for path in spec.scan:
        if not (subject.root / path).exists():
            raise RefsyncError(
                f"{path}: there is no such file or folder.{similar_path(path, str(subject.root))}"
            )
    answer, bundler = programs.probe(spec), Bundler(generated=True)
    declared = _declared(answer, bundler, spec.python) if spec.python else {}
    reads = answer.get("reads", [])
    if not answer.get("case_sensitive"):
        reads = [r | {"name": r["name"].upper()} if r["name"].upper() in declared else r for r in reads]
    entries = scanned_entries(reads)
    for name, entry in declared.items():
        scanned = entries.get(name, {})
        aliases = dict.fromkeys([*entry.get("aliases", ()), *scanned.get("aliases", ())])
        others = [each for each in aliases if each not in declared or "alias_of" in declared[each]]
        entries[name] = entry | {"read_in": scanned.get("read_in"), "aliases": others}
    prefixes = sorted({spec.prefix} if spec.prefix else set(answer.get("prefixes", ())))
    dynamic = sorted({(each["file"], each["key"]) for each in answer.get("dynamic", ())})
    source = {
        "kind": "env",
        "entries": by_name(entries.values()),
        "shapes": used_shapes(bundler, [entry["schema"] for entry in declared.values()]),
        "prefixes": prefixes,
        "closed": answer.get("closed"),
        "dynamic": [{"file": file, "key": key} for file, key in dynamic],
    }
    undescribed = {
        name
        for name, entry in entries.items()
        if spec.python and name not in declared and not entry.get("description")
        if name.startswith(tuple(prefixes)) or not is_standard(name)
    }
    return Reading(
        compact(source), _findings(undescribed, reads, spec), answer["warnings"] + bundler.warnings
    )


def _declared(answer: dict[str, Any], bundler: Bundler, shown: str) -> dict[str, Entry]:
    variables = answer["variables"]
    document = {"prefixItems": [each["schema"] for each in variables], "$defs": answer["$defs"]}
    stored: Any = add_generated(bundler, document, shown)
    entries: dict[str, Entry] = {}
    for variable, node in zip(variables, stored["prefixItems"], strict=True):
        schema = dict(opened(node, bundler.shapes))  # type: ignore[arg-type]
        deprecated, reason = schema.pop("deprecated", False), schema.pop("deprecationMessage", "")
        shared = {
            "description": schema.pop("description", ""),
            "deprecated": reason or deprecated,
            "schema": schema,
            "secret": variable["secret"],
            "setting": variable["setting"],
            "env_only": answer.get("closed") and variable["is_foreign"],
        }
        first, *others = variable["names"]
        # Where two fields read one variable, the first describes it.
        entries.setdefault(
            first, {"name": first, **shared, "required": variable["required"], "aliases": others}
        )
        for name in others:
            entries.setdefault(name, {"name": name, **shared, "alias_of": first})
    return entries


def _findings(names: set[str], reads: list[dict[str, Any]], spec: SourceSpec) -> list[Finding]:
    first_reads = {read["name"]: read for read in reversed(reads) if read["name"] in names}
    notes = spec.notes or f"a notes file (the `notes` key of the source `{spec.name}`)"
    remedy = f"Add it to `{spec.python}`, or describe it or mark it internal or external in {notes}."
    return sorted(
        Finding(
            "undescribed-variable",
            read["path"],
            read["line"],
            f"`{name}` is read here, but nothing describes it",
            remedy,
            name=name,
        )
        for name, read in first_reads.items()
    )
