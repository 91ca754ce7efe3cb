"""Each recipe of the confined-use page, loaded as the user's config."""

import json
import shutil
import sys

import pytest

from workfence.behaviours import BEHAVIOURS
from workfence.engine import start_engine
from workfence.harnesses import AgentTask


def test_every_recipe_has_a_test(recipes):
    assert set(recipes) == {"dedicated-machine", "container", "strict-bubblewrap"}


def test_the_dedicated_machine_never_runs_unwrapped(project, use):
    use("dedicated-machine")
    project.hide_bubblewrap()
    assert not start_engine().wrapper.go


@pytest.mark.parametrize(("then", "outcome"), [("", "exited"), ("time.sleep(60)", "timed_out")])
def test_the_container_argv_and_lifecycle(project, use, then, outcome):
    use("container")
    calls = project.root / "calls"
    record = f"print(json.dumps(sys.argv[1:]), file=open({str(calls)!r}, 'a'), flush=True)"
    project.program(
        "podman",
        f"#!{sys.executable} -S\nimport json, sys, time\n{record}\nif 'run' in sys.argv: {then or 'pass'}",
    )

    result, _ = project.launch(["make", "a b"], timeout=1 if then else 30)

    run, remove = map(json.loads, calls.read_text().splitlines())
    assert result.ending.outcome == outcome
    assert {"--rm", "--init", "--read-only", "--network=none", "--cap-drop=all"} <= set(run)
    assert run[-3:] == ["localhost/agent:latest", "make", "a b"]
    mounts = [run[index + 1] for index, item in enumerate(run) if item == "--volume"]
    writable = [mount.split(":")[0] for mount in mounts if not mount.endswith(":ro")]
    assert writable == [str(project.worktree), str(project.checkout / ".git")]
    assert remove[:2] == ["rm", "--force"]
    assert remove[-1] == run[run.index("--name") + 1] == f"workfence-{result.run_id}"


@pytest.mark.needs("bash", "setsid", "flock")
@pytest.mark.parametrize("row", BEHAVIOURS, ids=lambda row: row.name)
def test_documented_behaviour(project, confined, perform, row):
    perform(row, row.confined)
    assert project.events()[-1].state == "custom_wrapper"


@pytest.mark.parametrize("has_hooks", [True, False])
def test_what_a_command_can_reach(project, confined, has_hooks):
    if not has_hooks:
        shutil.rmtree(project.checkout / ".git/hooks")
    project.init(project.root / "handbook")
    (project.checkout / "workfence.toml").write_text('references.repos.handbook = "../handbook"')
    (project.home / "secret").touch()
    project.git("worktree", "add", "-q", "--detach", project.root / "sibling")
    project.patch.setenv("TOKEN", "secret")
    attempts = {
        "commit": "echo x >> file && git commit -qam confined",
        "own-home": "touch ~/scratch",
        "refs": "git tag moved",
        "read-reference": "cd $WORKFENCE_REFERENCES_DIR/handbook && grep first file && git log",
        "write-reference": "touch $WORKFENCE_REFERENCES_DIR/handbook/file",
        "hooks": "mkdir -p ../checkout/.git/hooks && touch ../checkout/.git/hooks/pre-push",
        "config": "git config core.editor ed",
        "system": "test -w /usr",
        "home": f"test -e {project.home}/secret",
        "sibling": "test -e ../sibling",
        "token": "printenv TOKEN",
    }
    tries = [f"({command}) &> /dev/null && echo {name} >> worked" for name, command in attempts.items()]

    project.launch("\n".join(tries))

    assert (project.worktree / "worked").read_text().split() == [
        "commit",
        "own-home",
        "refs",
        "read-reference",
    ]
    assert project.git("log", "-1", "--format=%s", "work") == "confined"
    assert not (project.home / "scratch").exists()


def test_an_agent_inside_strict_bubblewrap(project, use, bubblewrap, loopback_port, repo_root):
    more = (repo_root / "docs/agents/agent-in-bubblewrap.txt").read_text()
    more = more.replace('"--ro-bind", "/opt/agent"', f'"--ro-bind", "{project.root}/agent"')
    use("strict-bubblewrap", '  "--remount-ro"', more.replace("/srv", str(project.root)) + '"--remount-ro"')
    project.program("codex", f"#!/bin/bash\ncat ~/.codex/auth.json - < /dev/tcp/127.0.0.1/{loopback_port}")
    shutil.copytree(project.bin, project.root / "agent/bin")
    (project.root / "agent-login").mkdir()
    (project.root / "agent-login/auth.json").write_text("logged in\n")
    assert project.launch(AgentTask("codex", "Fix it"))[1] == "logged in\nhello\n"
