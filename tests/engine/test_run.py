"""`workfence run`, with and without the fence."""

import os
import signal
import stat
import subprocess
import sys

import pytest

from workfence import process


def test_streams_arguments_and_exit_status_pass_through(project, state):
    script = 'cat; pwd; printf "[%s]" "$@"; echo oops >&2; exit 7'
    arguments = ["a b", "--", "--timeout", "", "$(id)"]
    result = project.cli(
        "run", "--worktree", "../worktree", "--", "sh", "-c", script, "sh", *arguments, input="piped\n"
    )
    assert result.returncode == 7
    assert result.stdout == f"piped\n{project.worktree}\n[a b][--][--timeout][][$(id)]"
    assert result.stderr.startswith("oops\n")
    assert f"wrapper state: {state}" in result.stderr
    events = project.events()
    assert [event.type for event in events] == ["state_resolved", "launched", "finished"]
    assert len({event.run_id for event in events}) == 1
    assert (events[-1].outcome, events[-1].exit_status) == ("exited", 7)


@pytest.mark.parametrize(
    ("argv", "outcome", "exit_status"),
    [
        (["false"], "exited", 1),
        (["sh", "-c", "exit 127"], "exited", 127),
        (["sh", "-c", "kill -9 $$"], "exited", 137),
        (["no-such-program"], "not_found", 127),
        ([""], "not_found", 127),
        (["./file"], "not_executable", 126),
        (["bad-interpreter"], "not_executable", 126),
    ],
)
def test_a_command_that_cannot_start_is_told_from_one_that_failed(project, state, argv, outcome, exit_status):
    project.program("bad-interpreter", "#!/no/such/shell\n")
    ending = project.launch(argv)[0].ending
    assert (ending.outcome, ending.exit_status) == (outcome, exit_status)


@pytest.mark.parametrize("signum", [signal.SIGINT, signal.SIGTERM], ids=lambda signum: signum.name)
def test_a_signal_lets_the_command_clean_up_then_ends_its_children(project, state, signum):
    script = "trap 'touch cleaned; exit' INT TERM; flock lock sleep 60 & wait"
    argv = [project.script, "run", "--worktree", project.worktree, "--", "sh", "-c", script]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True) as workfence:
        project.wait_until(project.lock_is_held)
        workfence.send_signal(signum)
        assert signum.name in workfence.communicate(timeout=30)[1]
    assert workfence.returncode == 128 + signum
    assert (project.worktree / "cleaned").exists()
    assert project.events()[-1].outcome == "interrupted"
    project.wait_until(lambda: not project.lock_is_held())


def test_a_time_out_kills_a_command_that_ignores_the_request(project, state, monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0.1)
    run, output = project.launch("trap '' TERM; echo started; flock lock sleep 600", timeout=0.5)
    assert (run.ending.outcome, run.ending.exit_status, output) == ("timed_out", 124, "started\n")
    project.wait_until(lambda: not project.lock_is_held())


def test_a_time_out_during_startup_leaves_nothing_running(project, state, monkeypatch):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0)
    monkeypatch.setattr(process, "_POLL_SECONDS", 0.001)
    for _ in range(5):
        assert (
            project.launch(["flock", "lock", "sleep", "600"], timeout=0.001)[0].ending.outcome == "timed_out"
        )
    project.wait_until(lambda: not project.lock_is_held())


def test_a_daemon_that_holds_the_output_does_not_hold_the_run(project, state):
    run, output = project.launch("setsid -f sleep 600; echo done")
    assert (run.ending.outcome, output) == ("exited", "done\n")


def test_a_script_that_kills_its_own_group_spares_workfence(project, state):
    assert project.launch("kill 0")[0].ending.exit_status == 128 + signal.SIGTERM


def test_git_variables_of_a_calling_hook_are_dropped(project, state):
    project.patch.setenv("GIT_DIR", str(project.checkout / ".git"))
    assert project.launch("git branch --show-current")[1] == "work\n"


@pytest.mark.parametrize("state", ["process_fence", "custom_wrapper", "disabled"], indirect=True)
def test_a_command_that_is_too_long_is_not_blamed_on_the_wrapper(project, state):
    ending = project.launch(["true", "x" * 3_000_000])[0].ending
    assert (ending.outcome, ending.exit_status) == ("not_executable", 126)
    assert "too long" in ending.detail


def test_an_ascii_locale_changes_nothing(project):
    (project.checkout / "workfence.toml").write_bytes('worktrees.dir = "../Zoë"'.encode())
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        project.patch.setenv(name, value)
    result = project.cli("run", "--", "sh", "-c", 'echo "$PWD é $PYTHONUTF8"')
    [worktree] = (project.root / "Zoë").iterdir()
    assert result.stdout == f"{worktree} é 0\n"


def test_settings_in_the_worktree_are_not_read(project):
    project.configure(command=["env", "FROM=checkout"])
    (project.worktree / "workfence.toml").write_text('sandbox.mode = "off"')
    assert project.cli("run", "--worktree", project.worktree, "printenv", "FROM").stdout == "checkout\n"


def test_the_event_log_is_private_and_can_be_moved(project):
    project.patch.setenv("WORKFENCE_EVENTS_FILE", "logs/events.jsonl")
    run, _ = project.launch("true")
    assert run.escaped_writes == []
    assert stat.S_IMODE((project.checkout / "logs/events.jsonl").stat().st_mode) == 0o600


def test_an_event_log_that_cannot_be_written_warns_once(project, caplog):
    project.patch.setenv("WORKFENCE_EVENTS_FILE", "file/events.jsonl")
    assert project.launch("exit 3")[0].ending.exit_status == 3
    assert caplog.text.count("events are not recorded") == 1


def test_run_does_not_load_the_mcp_sdk(project):
    argv = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "workfence",
        "run",
        "--worktree",
        project.worktree,
        "true",
    ]
    result = subprocess.run(argv, capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "workfence.launch" in modules
    assert "mcp" not in modules


def test_the_doc_tables_load_nothing_heavy():
    code = "import sys, workfence.manual, workfence.cli; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["run"], "COMMAND"),
        (["run", "--timeout", "nan", "true"], "number of seconds"),
        (["run", "--harness", "codex", "two", "words"], "quotes"),
        (["run", "--harness", "other", "x"], "gemini"),
        (["run", "--harness-arg=-v", "true"], "needs --harness"),
        (["run", "pytest", "--timeout", "5"], "then --, then the command"),
        (["run", "git", "log", "--", "file"], "then --, then the command"),
        (["worktree", "remove"], "--all"),
    ],
)
def test_usage_errors(project, args, words):
    result = project.cli(*args)
    assert result.returncode == 2
    assert words in result.stderr
    assert os.listdir(project.home) == []
