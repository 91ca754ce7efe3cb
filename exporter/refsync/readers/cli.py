"""A command line: one entry for each visible command."""

from refsync.readers.entries import by_name, compact, dedent
from refsync.readers.programs import Programs
from refsync.readers.scripts import console_scripts
from refsync.readers.spec import Reading, SourceSpec, Subject


def read(spec: SourceSpec, subject: Subject, programs: Programs) -> Reading:
    answer = programs.probe(spec, program=spec.program, scripts=console_scripts(subject.root))
    for command in answer["commands"]:
        for key in ("arguments", "options"):
            command[key] = [
                compact(each | {"description": dedent(each["description"])}) for each in command[key]
            ]
    return Reading({"kind": "cli", "entries": by_name(answer["commands"])}, warnings=answer["warnings"])
