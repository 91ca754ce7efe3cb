"""The subject's programs during one run: started in the fixed environment, and all stopped at its end."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from refsync.documents import load, parse
from refsync.errors import RefsyncError
from refsync.readers.environment import fixed_environment, interpreter, path_rewriter
from refsync.readers.spec import SourceSpec, Subject
from refsync.readers.substitutions import map_strings

if TYPE_CHECKING:
    from refsync.readers.child import Child

_PROBE = Path(__file__).with_name("probe") / "__main__.py"


class Programs:
    """`specs` are all the sources of the run, so that those of one module can share its import."""

    def __init__(self, subject: Subject, specs: Sequence[SourceSpec]) -> None:
        self._subject, self._specs = subject, specs
        self._scratch = Path(tempfile.mkdtemp(prefix="refsync-")).resolve()
        self._children: list[Child] = []
        self._closed = False
        self._starting = threading.Lock()
        self._probing = {_group(spec): threading.Lock() for spec in specs}
        self._answers: dict[str, dict[str, Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._closed = True
        try:
            self._stop_all()
        except KeyboardInterrupt:  # an impatient second Ctrl-C
            self._stop_all()
            raise

    def _stop_all(self) -> None:
        for child in self._children:
            child.stop()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def start(self, spec: SourceSpec, *arguments: str) -> Child:
        """The source's `command`."""
        return self._start(spec, [*spec.command, *arguments], f"`{os.path.basename(spec.command[0])}`")

    def printed_json(self, spec: SourceSpec) -> Any:
        child = self.start(spec)
        child.close_input()
        printed, shown = b"\n".join(child.lines()), f"the output of {child.shown}"
        if not child.succeeded():
            raise child.failure()
        if not printed.strip():
            raise child.failure(problem="printed nothing; it should print JSON")
        try:
            return self.without_host(parse(printed.decode("utf-8-sig"), "json", shown))
        except UnicodeDecodeError:
            raise RefsyncError(f"{shown} is not UTF-8 text") from None

    def probe(self, spec: SourceSpec, **details: Any) -> dict[str, Any]:
        """What the probe finds for a source in the subject's interpreter."""
        with self._probing[_group(spec)]:
            if spec.name not in self._answers:
                group = [other for other in self._specs if _group(other) == _group(spec)]
                try:
                    self._answers |= self._run_probe(group, details)
                except RefsyncError as error:
                    self._answers |= {other.name: {"error": str(error)} for other in group}
        answer = self._answers[spec.name]
        if "error" in answer:
            raise RefsyncError(answer["error"])
        return dict(self.without_host(answer))

    def without_host(self, value: Any) -> Any:
        rewrite = path_rewriter(self._subject.root, interpreter(self._subject), self._scratch)
        return map_strings(value, rewrite)

    def _run_probe(self, group: list[SourceSpec], details: dict[str, Any]) -> dict[str, Any]:
        first = group[0]
        requests = {s.name: {"kind": s.kind, "target": s.python, **details} for s in group}
        # Answers come in a file, so that nothing the subject prints can be taken for one.
        answers = self._scratch / f"answers-{self._specs.index(first)}.json"
        argv = [str(interpreter(self._subject)), str(_PROBE), str(answers), json.dumps(requests)]
        child = self._start(first, argv, f"reading `{first.python}`")
        child.close_input()
        if not child.succeeded() or not answers.exists():
            raise child.failure()
        return dict(load(answers, f"the value of `{first.python}`"))

    def _start(self, spec: SourceSpec, argv: Sequence[str], shown: str) -> Child:
        from refsync.readers.child import Child  # a source in a file starts nothing

        root, is_command = self._subject.root, bool(spec.command)
        with self._starting:
            if self._closed:
                raise RefsyncError("interrupted")
            scratch = Path(tempfile.mkdtemp(dir=self._scratch))
            env = fixed_environment(interpreter(self._subject), scratch, launcher=is_command) | dict(spec.env)
            program = _find(argv[0], root, env["PATH"])
            child = Child([program, *argv[1:]], shown, root, env, spec.timeout, listen=is_command)
            self._children.append(child)
        return child


def _group(spec: SourceSpec) -> tuple[object, ...]:
    """Equal for sources that one probe can read. A command line is run, so it gets a process of its own."""
    if not spec.python or spec.kind == "cli":
        return (spec.name,)
    return spec.python.rpartition(":")[0], spec.timeout, *sorted(spec.env.items())


def _find(program: str, root: Path, path: str) -> str:
    if os.path.dirname(program):
        return str(root.absolute() / os.path.expanduser(program))
    if found := shutil.which(program, path=f"{path}{os.pathsep}{root / 'node_modules' / '.bin'}"):
        return os.path.abspath(found)
    hint = " Give each argument as an item of its own." if " " in program else ""
    raise RefsyncError(f"there is no program `{program}` beside the interpreter or on PATH.{hint}")
