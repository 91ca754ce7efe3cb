"""Settings classes, variables, events and command lines in the project's Python source."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from refsync.init.candidate import Candidate, source_name
from refsync.init.modules import Module, modules, scripts
from refsync.init.project import Project
from refsync.readers.spec import SourceSpec

_PARSER = re.compile(
    r"^\s*(?:import|from)\s+(?:argparse|configargparse|(?:rich_|async)?click|typer|cloup)\b", re.M
)
_CONFIG_FILE = re.compile(r"\b(?:toml|yaml|json)_file\b|(?:Toml|Yaml|Json)ConfigSettingsSource")
_EVENT_UNION = re.compile(
    r"^(?:type )?(\w*Event)\b[^=\n]*=\s*\(?\s*(?:[\w.]*(?:Annotated|Union)\[|\w+\s*\|)", re.M
)
_IMPORTS = re.compile(r"^\s*(?:from|import) (.*\([^)]*|.+)", re.MULTILINE)
_REGISTRY = re.compile(r"^((?:KNOWN_|ALL_)?SETTINGS)\b[^=\n]*= *[\[(]", re.MULTILINE)
_RECORD = re.compile(r"^(?:class Setting\b|Setting *=)", re.MULTILINE)


class _Class(NamedTuple):
    module: Module
    name: str
    bases: set[str]
    fields: dict[str, str]
    """Each with its annotation."""


def candidates(project: Project, places: list[str]) -> list[Candidate]:
    """`places` are where the program's code is, in any language."""
    known = modules(project)
    settings = _settings_classes(known)
    return [
        *_variables(settings, places),
        *_registries(known),
        *_events(known),
        *_command_lines(project, known),
    ]


def _settings_classes(known: list[Module]) -> list[_Class]:
    """Those that stand alone: no section of another, no mere base, no subclass that only changes defaults."""
    classes: dict[tuple[str, str], _Class] = {}
    names = {"BaseSettings"}
    while True:
        mention = re.compile(rf"\bclass \w+\([^)]*\b(?:{'|'.join(names)})\b")
        for each in (c for module in known if mention.search(module.text) for c in _classes(module)):
            if each.bases & names:
                classes[str(each.module.path), each.name] = each
        if names.issuperset(name for _, name in classes):
            break
        names.update(name for _, name in classes)

    def adds_fields(cls: _Class) -> bool:
        return bool(
            cls.fields.keys() - {f for c in classes.values() if c.name in cls.bases for f in c.fields}
        )

    adding = list(filter(adds_fields, classes.values()))
    used = {
        word for cls in adding for word in [*cls.bases, *re.findall(r"\w+", " ".join(cls.fields.values()))]
    }
    return [cls for cls in adding if cls.name not in used and not cls.name.startswith("_")]


def _classes(module: Module) -> Iterator[_Class]:
    for node in module.statements():
        if isinstance(node, ast.ClassDef):
            bases = {ast.unparse(base).rpartition(".")[2] for base in node.bases}
            annotated = [each for each in node.body if isinstance(each, ast.AnnAssign)]
            fields = {ast.unparse(each.target): ast.unparse(each.annotation) for each in annotated}
            fields.pop("model_config", None)
            yield _Class(module, node.name, bases, fields)


def _variables(settings: list[_Class], places: list[str]) -> Iterator[Candidate]:
    for cls in settings:
        module = cls.module
        stem = "" if len(settings) == 1 else re.sub(r"(?<=[a-z])(?=[A-Z])", "-", cls.name) + "-"
        spec = SourceSpec(
            source_name(stem + "env"), "env", python=f"{module.name}:{cls.name}", env=module.probe_env
        )
        why = f"The settings class {cls.name} in {module.path}"
        yield Candidate(why, [spec._replace(scan=places if len(settings) == 1 else [])])
        if _CONFIG_FILE.search(module.text):
            config = spec._replace(name=source_name(stem + "config"), kind="config")
            yield Candidate(f"{why}, as the keys of a config file", [config])
    if places and len(settings) != 1:
        yield Candidate("The variables that the code reads", [SourceSpec("env", "env", scan=places)])


def _registries(known: list[Module]) -> Iterator[Candidate]:
    for module in known:
        for name in _REGISTRY.findall(module.text) if _RECORD.search(module.text) else ():
            spec = SourceSpec("config", "config", python=f"{module.name}:{name}", env=module.probe_env)
            yield Candidate(f"The registry {name} in {module.path}", [spec])


def _events(known: list[Module]) -> Iterator[Candidate]:
    for module in known:
        unions = _EVENT_UNION.findall(module.text) if "event" in module.path.stem else []
        for name in ["Event"] if "Event" in unions else unions[-1:]:
            spec = SourceSpec("events", "events", python=f"{module.name}:{name}", env=module.probe_env)
            yield Candidate(f"The union {name} in {module.path}", [spec])


def _command_lines(project: Project, known: list[Module]) -> Iterator[Candidate]:
    found = list(scripts(project, known))
    for name, target, module in found:
        # Only the root's own packaging tells the reader a script's name.
        program = None if str(module.home) in (".", "src") else name
        wanted = "cli" if len(found) == 1 else source_name(name)
        spec = SourceSpec(wanted, "cli", python=target, env=module.probe_env, program=program)
        # Without a parser to stop at, reading a script would run all of it.
        parses = _reaches_a_parser(module, [each for each in known if each.path.is_relative_to(module.top)])
        obstacle = "" if parses else "it does not seem to use click, Typer or argparse, so it was not started"
        yield Candidate(f"The console script {name}", [spec], obstacle)


def _reaches_a_parser(start: Module, package: list[Module]) -> bool:
    """Through its imports of the package's own modules."""
    reached, others = [start], [each for each in package if each.path != start.path]
    for module in reached:  # grows as it goes
        if _PARSER.search(module.text):
            return True
        imported = set(re.findall(r"\w+", " ".join(_IMPORTS.findall(module.text))))
        reached += [each for each in others if each.name.rpartition(".")[2] in imported]
        others = [each for each in others if each.name.rpartition(".")[2] not in imported]
    return False
