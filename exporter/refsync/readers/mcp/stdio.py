"""MCP over a program's standard input and output."""

import json
from collections.abc import Iterator
from typing import Self

from refsync.errors import RefsyncError
from refsync.readers.child import Child
from refsync.readers.mcp.session import Message, messages_in

MAX_NOISE_LINES = 1000


class Stdio:
    def __init__(self, child: Child) -> None:
        self.revision: str | None = None
        self._child, self._lines = child, child.lines()
        self._noise: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.finish()

    @property
    def warnings(self) -> list[str]:
        said = f"{self._child.shown} printed text that is not MCP on stdout, which can break its clients"
        return [f"{said}: {first!r}" for first in self._noise[:1]]

    def send(self, message: Message) -> None:
        self._child.send(json.dumps(message).encode() + b"\n")

    def exchange(self, request: Message) -> Iterator[Message]:
        self.send(request)
        for line in self._lines:
            if messages := messages_in(line):
                yield from messages
            elif line.strip():
                self._noise.append(line[:120].decode(errors="replace").strip())
                if len(self._noise) > MAX_NOISE_LINES:
                    raise self.failure(f"keeps printing text that is not MCP on stdout: {self._noise[0]!r}")
                yield from messages_in(line[line.find(b"{") :])  # noise without a line end of its own
        noise = f". On stdout it printed text that is not MCP: {self._noise[-1]!r}" if self._noise else ""
        raise self._child.failure(f" before it answered `{request['method']}`{noise}")

    def failure(self, problem: str) -> RefsyncError:
        self._child.finish()
        return self._child.failure(problem=problem)
