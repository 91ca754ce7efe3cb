"""A command line: one entry for each visible command."""

from refsync.kinds.cli import main_flag
from refsync.readers.entries import Entry, compact, stored_entries
from refsync.readers.programs import Programs
from refsync.readers.scripts import console_scripts
from refsync.readers.spec import Reading, SourceSpec, Subject


def read(spec: SourceSpec, subject: Subject, programs: Programs) -> Reading:
    if spec.command:
        from refsync.readers.help.crawl import crawl

        answer = crawl(spec, programs)
    else:
        answer = programs.probe(spec, program=spec.program, scripts=console_scripts(subject.root))
    # click makes a subcommand's prefix from its parent's, so the shortest ones cover all.
    used = {f"{prefix}_" for command in answer["commands"] if (prefix := command.pop("prefix", None))}
    source = {
        "kind": "cli",
        **stored_entries(map(_stored, answer["commands"])),
        "prefixes": sorted(each for each in used if not each.startswith(tuple(used - {each}))),
        "from_help": bool(spec.command),
    }
    return Reading(compact(source), warnings=answer["warnings"])


def _stored(command: Entry) -> Entry:
    for choice in command.get("exclusive", ()):
        choice["names"] = [main_flag(spellings) for spellings in choice["names"]]
    lists = ("arguments", "options", "groups", "exclusive")
    # Templates that print a description expect it to end with the epilog.
    command["description"] = "\n\n".join(filter(None, [command.get("description"), command.get("epilog")]))
    return command | {key: [compact(each) for each in command.get(key, ())] for key in lists}
