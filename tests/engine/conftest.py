import fcntl
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from workfence.engine import start_engine
from workfence.events import Event
from workfence.launch import launch
from workfence.output import CappedOutput
from workfence.process import Stop

EVENT = TypeAdapter(Event)


@dataclass
class Project:
    """A throwaway repository with two commits, an untracked draft and a sibling worktree."""

    root: Path
    patch: pytest.MonkeyPatch
    script = Path(sys.executable).with_name("workfence")

    def __post_init__(self):
        self.checkout, self.worktree = self.root / "checkout", self.root / "worktree"
        self.home, self.bin = self.root / "home", self.root / "bin"

    def git(self, *args, cwd=None):
        return subprocess.check_output(["git", *args], cwd=cwd or self.checkout, text=True).strip()

    def init(self, folder, *options):
        folder.mkdir(parents=True)
        self.git("init", "-q", "-b", "main", *options, cwd=folder)
        self.git("config", "user.name", "Test", cwd=folder)
        self.git("config", "user.email", "test@example.invalid", cwd=folder)
        (folder / "file").write_text("first\n")
        self.git("add", "file", cwd=folder)
        self.git("commit", "-qm", "first", cwd=folder)
        return folder

    def configure(self, **sandbox):
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in sandbox.items())
        (self.checkout / "workfence.toml").write_text("[sandbox]\n" + "".join(lines))

    def program(self, name, script):
        """Put a stand-in executable first on PATH."""
        path = self.bin / name
        path.write_text(script if script.startswith("#!") else f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def hide_bubblewrap(self):
        for name in ("git", "sh", "bash", "touch"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.patch.setenv("PATH", str(self.bin))

    def cli(self, *args, **options):
        """Run the installed script. No run may end in a traceback."""
        options.setdefault("input", "")
        result = subprocess.run(
            [self.script, *args], capture_output=True, text=True, errors="replace", timeout=60, **options
        )
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def launch(self, job, *, worktree=None, timeout=30, stop=None):
        """Take the real launch path without starting Python again. A string is a bash command."""
        output = CappedOutput(1 << 20)
        job = ["bash", "-c", job] if isinstance(job, str) else job
        folder = worktree or self.worktree
        run = launch(
            start_engine(), job, lambda _: folder, stop=stop or Stop(), timeout=timeout, output=output
        )
        return run, output.text()

    def events(self):
        [log] = self.home.glob(".local/state/workfence/*/events.jsonl")
        return [EVENT.validate_json(line) for line in log.read_bytes().splitlines()]

    def lock_is_held(self):
        """`flock lock sleep 60` holds this for as long as it lives, in any PID namespace."""
        with (self.worktree / "lock").open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def wait_until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, "the condition never came true"
            time.sleep(0.01)


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path.resolve(), monkeypatch)
    for name in list(os.environ):
        if name.startswith(("WORKFENCE_", "GIT_", "XDG_", "GEMINI_")):
            monkeypatch.delenv(name)
    project.home.mkdir()
    project.bin.mkdir()
    monkeypatch.setenv("HOME", str(project.home))
    monkeypatch.setenv("PATH", f"{project.bin}:{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(project.root))
    project.init(project.checkout)
    (project.checkout / "file").write_text("second\n")
    project.git("commit", "-qam", "second")
    project.git("worktree", "add", "-q", "-b", "work", project.worktree)
    (project.checkout / "draft").write_text("draft\n")
    monkeypatch.chdir(project.checkout)
    yield project
    # Daemons that an unwrapped command left in this test's own folder.
    for cwd in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if cwd.readlink() == project.worktree and int(cwd.parent.name) != os.getpid():
                os.kill(int(cwd.parent.name), signal.SIGKILL)


@pytest.fixture(scope="session")
def bubblewrap(lacking):
    # Not workfence's own probe: a broken fence must fail the tests, not skip them.
    argv = ["bwrap", "--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "true"]
    if shutil.which("bwrap") is None:
        lacking("bwrap is not on PATH")
    result = subprocess.run(argv, capture_output=True, text=True)
    if result.returncode:
        lacking(f"bwrap cannot make namespaces here: {result.stderr.strip()}")


@pytest.fixture(params=[pytest.param("process_fence", marks=pytest.mark.needs("bwrap")), "disabled"])
def state(request, project):
    """Bring about a wrapper state."""
    if request.param == "process_fence":
        request.getfixturevalue("bubblewrap")
    elif request.param == "disabled":
        project.patch.setenv("WORKFENCE_SANDBOX_MODE", "off")
    elif request.param == "custom_wrapper":
        project.patch.setenv("WORKFENCE_SANDBOX_COMMAND", '["env", "WRAPPED=yes"]')
    else:
        project.program("bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    return request.param


@pytest.fixture
def loopback_port():
    """A server that greets its first caller."""
    with socket.create_server(("127.0.0.1", 0)) as server:

        def greet():
            with suppress(OSError), server.accept()[0] as connection:
                connection.sendall(b"hello\n")

        threading.Thread(target=greet, daemon=True).start()
        yield server.getsockname()[1]
        with suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def perform(project, loopback_port):
    """Perform a row of the table of behaviours, on files, a process and a server of the test's own."""
    (project.home / ".ssh").mkdir()
    (project.home / ".ssh/id_ed25519").write_text("not a real key\n")
    (project.checkout / "link").symlink_to(project.root / "elsewhere")
    project.git("worktree", "add", "-q", "--detach", project.root / "sibling")

    def perform_row(row, expected):
        # Set in the script, because the recipes pass no variable on and give the command another home.
        names = f"CHECKOUT=../checkout SIBLING=../sibling PORT={loopback_port} OTHER_PID={other.pid}"
        names += f" HOME={shlex.quote(str(project.home))}; "

        def took_effect():
            argv = ["bash", "-c", names + row.proof]
            return subprocess.run(argv, cwd=project.worktree, capture_output=True).returncode == 0

        assert not took_effect(), "the proof must be false before the action"
        run, output = project.launch(f"{names}echo begun; {row.command}")

        assert run.ending.outcome == "exited"
        assert "begun" in output
        assert "command not found" not in output
        if expected.happens:
            project.wait_until(took_effect)
        else:
            time.sleep(0.05)  # a stray signal or daemon would show by now
            assert not took_effect(), output
        assert bool(run.escaped_writes) == expected.reported, run.escaped_writes

    with subprocess.Popen(["sleep", "60"]) as other:
        yield perform_row
        other.kill()
