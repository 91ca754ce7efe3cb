"""The container recipe on real Podman."""

import asyncio
import os
import signal
import subprocess

import mcp
import pytest

from workfence.harnesses import AgentTask

pytestmark = pytest.mark.integration

# Deaf to both signals, so that only the delete command can end it.
STUBBORN = "trap '' INT TERM; flock lock sleep 60"


def test_it_is_rootless_and_new_files_are_the_users(project, container):
    assert project.launch("touch new; echo $UID")[1].split()[-1] == str(container.uid) != "0"
    assert (project.worktree / "new").stat().st_uid == container.uid


def test_an_init_is_pid_1_and_reaps_orphans(project, container):
    script = """
        cat /proc/1/comm
        orphan=$(flock lock sh -c 'until test -e go; do sleep 0.05; done' >&2 & echo $!)
        grep PPid /proc/$orphan/status
        touch go
        while test -e /proc/$orphan; do sleep 0.05; done  # a zombie would stay listed
    """
    run, output = project.launch(script)
    assert run.ending.exit_status == 0
    assert output.split()[-3:] == ["podman-init", "PPid:", "1"]


def test_a_time_out_leaves_no_container(project, container):
    project.launch("true")  # the first start is slow
    assert project.launch(STUBBORN, timeout=5)[0].ending.outcome == "timed_out"
    assert (project.worktree / "lock").exists()
    assert not project.lock_is_held()
    assert container.containers() == []


def test_ctrl_c_leaves_no_container(project, container):
    argv = [project.script, "run", "--worktree", project.worktree, "--", "bash", "-c", STUBBORN]
    with subprocess.Popen(argv, stdin=subprocess.DEVNULL, start_new_session=True) as workfence:
        project.wait_until(lambda: (project.worktree / "lock").exists() and project.lock_is_held())
        assert len(container.containers()) == 1
        os.killpg(workfence.pid, signal.SIGINT)
        assert workfence.wait(60) == 130
    assert not project.lock_is_held()
    assert container.containers() == []


def test_run_bash_commits_from_inside(project, container):
    async def call(command):
        server = mcp.StdioServerParameters(command=str(project.script), args=["mcp"], env=dict(os.environ))
        async with asyncio.timeout(90), mcp.Client(server) as client:
            return (await client.call_tool("run_bash", {"command": command})).structured_content

    result = asyncio.run(call("cat /proc/1/comm > file && git commit -qam inside && echo done; exit 3"))

    assert (result["wrapper_state"], result["exit_status"]) == ("custom_wrapper", 3)
    assert result["output"].endswith("done\n")
    assert project.git("show", f"workfence/{result['run_id']}:file") == "podman-init"


def test_an_agent_inside_gets_its_key_by_name(project, container, use):
    passed = (
        '"--env", "CODEX_API_KEY", "--env", "PATH=/agent:/usr/bin", "--volume", "{checkout}/../agent:/agent"'
    )
    use("container", '"--init"', f'"--init", {passed}')
    (project.root / "agent").mkdir()
    project.program("codex", '#!/usr/bin/sh\necho "$CODEX_API_KEY"').rename(project.root / "agent/codex")
    project.patch.setenv("CODEX_API_KEY", "not-a-key")
    assert project.launch(AgentTask("codex", "Fix it"))[1].endswith("not-a-key\n")


def test_as_root_it_runs_without_keep_id(project, use, rootful):
    use("container", '"--userns=keep-id", ', "", podman=rootful)
    run, output = project.launch("echo x >> file && git commit -qam root && ! touch /usr/new")
    assert run.ending.exit_status == 0, output
    assert project.git("log", "-1", "--format=%s", "work") == "root"
    assert rootful.containers() == []
