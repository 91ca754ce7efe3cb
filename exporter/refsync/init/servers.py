"""MCP servers that the project itself provides."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from refsync.init.candidate import Candidate, source_name
from refsync.init.modules import Module, Script, modules, scripts
from refsync.init.project import Project, members
from refsync.readers.environment import interpreter
from refsync.readers.spec import SourceSpec

_CLIENT_FILES = (".mcp.json", "mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", ".gemini/settings.json")
_NODE_SDK = re.compile(r"@modelcontextprotocol/(sdk|server)|fastmcp")
_PYTHON_SDK = re.compile(r"^\s*(?:from|import)\s+(?:mcp|fastmcp)\b", re.MULTILINE)
_CONSTRUCTION = re.compile(r"\b(FastMCP|MCPServer|Server)(?:\[.*\]|\.from_\w+)?\(")
_INSTANCE = re.compile(rf"^([ \t]*)(\w+)(?::[^=\n]+)? *= *(?:\w+\.)*{_CONSTRUCTION.pattern}", re.M)
_SUBCOMMAND = re.compile(r".* (mcp|mcp[- ](serve|server|start|stdio)|serve-mcp)")
_SERVER_NAME = re.compile(r"(mcp|server)$|^mcp[-_](server[-_].+|[a-z\d]+)$")
_PLACEHOLDER = re.compile(r"\$\{(?:workspaceFolder|CLAUDE_PROJECT_DIR)\}|\$\{\w+:-([^}]*)\}")


def candidates(project: Project, commands: list[str]) -> list[Candidate]:
    """`commands` are the full names of the project's commands."""
    known = modules(project)
    declared = list(scripts(project, known))
    serving: dict[str, list[Module]] = {}
    for module in known:
        if _PYTHON_SDK.search(module.text) and _CONSTRUCTION.search(module.text):
            serving.setdefault(module.top, []).append(module)
    found = [*_configured(project, known, declared), *_in_node_packages(project)]
    for group in serving.values():
        ways = [*_by_script(project, group, declared, commands), *_by_module(group, known)]
        if ways:
            found.append(Candidate(f"The MCP server in {group[0].path}", ways))
    return found


def _server(command: list[str], env: dict[str, str]) -> SourceSpec:
    return SourceSpec("mcp", "mcp", command=command, env=env)


def _by_script(
    project: Project, group: list[Module], declared: list[Script], commands: list[str]
) -> Iterator[SourceSpec]:
    """Only a script that says it is a server is started: another might do anything."""
    for name, target, module in declared:
        if module.top != group[0].top:
            continue
        own = [each for each in commands if each.startswith(name + " ")]
        leaves = [each for each in own if not any(other.startswith(each + " ") for other in own)]
        tails = [each.split()[1:] for each in leaves if _SUBCOMMAND.fullmatch(each)]
        is_server = not own and (_SERVER_NAME.search(name) or module.path in [each.path for each in group])
        for tail in [[]] if is_server else tails:
            if (interpreter(project.subject).parent / name).exists():
                yield _server([name, *tail], {})
            dotted, _, function = target.partition(":")
            yield _server(
                ["python", "-c", f"import {dotted}; {dotted}.{function}()", *tail], module.command_env
            )


def _by_module(group: list[Module], known: list[Module]) -> Iterator[SourceSpec]:
    for module in group:
        if not all(map(str.isidentifier, module.name.split("."))):
            yield _server(["python", str(module.path)], {})
            continue
        for indent, variable, kind in _INSTANCE.findall(module.text):
            # Called without arguments, `run` serves on stdio, whichever transport the script would choose.
            if not indent and kind != "Server":
                code = f"from {module.name} import {variable}; {variable}.run()"
                yield _server(["python", "-c", code], module.command_env)
        if re.search(r"^if __name__ ==", module.text, re.MULTILINE):
            yield _server(["python", "-m", module.name], module.command_env)
    if "mcp" in group[0].package and any(each.name == f"{group[0].package}.__main__" for each in known):
        yield _server(["python", "-m", group[0].package], group[0].command_env)


def _in_node_packages(project: Project) -> Iterator[Candidate]:
    for path in project.packages("package.json"):
        package = project.mapping(path)
        if not any(map(_NODE_SDK.fullmatch, members(package.get("dependencies")))):
            continue
        entry = package.get("bin") or package.get("main")
        files = [each for each in members(entry).values() or [entry] if isinstance(each, str)]
        ways = [_server(["node", str(path.parent / each)], {}) for each in files]
        built = [way for way in ways if (project.root / way.command[1]).exists()]
        if ways:
            yield Candidate(
                f"The MCP server of {path}",
                built or ways,
                "" if built else "it is not built yet. Build it, as with `npm run build`",
            )


def _configured(project: Project, known: list[Module], declared: list[Script]) -> Iterator[Candidate]:
    """A client's list also names other people's servers, which are suggested and never started."""
    own = {module.name for module in known} | {script.name for script in declared}
    for file in _CLIENT_FILES:
        settings = project.mapping(PurePosixPath(file))
        for name, server in members(settings.get("mcpServers") or settings.get("servers")).items():
            match server:
                case {"command": str(program)} if isinstance(server.get("args", []), list):
                    words = [_portable(str(word), project) for word in [program, *server.get("args", [])]]
                case _:
                    continue
            is_own = any(word in own or _is_own_file(word, project) for word in words)
            # Its `env` is not copied, since that is where people keep their tokens.
            spec = _server(words if is_own else words[:1], {})._replace(name=source_name(name))
            obstacle = "" if is_own else "it seems to be another project's server, so it was not started"
            yield Candidate(f"The MCP server {name} of {file}", [spec], obstacle)


def _portable(word: str, project: Project) -> str:
    word = _PLACEHOLDER.sub(lambda match: "." if match[1] is None else match[1], word)
    return "python" if word == str(interpreter(project.subject)) else word.replace(str(project.root), ".")


def _is_own_file(word: str, project: Project) -> bool:
    path = PurePosixPath(word)
    is_inside = not path.is_absolute() and {"..", "node_modules", ".venv"}.isdisjoint(path.parts)
    return is_inside and len(word) < 256 and (project.root / path).is_file()
