import subprocess

import pytest

from workfence.escapes import escaped_writes, take_snapshot
from workfence.git import find_checkout

SAME_SIZE_AND_TIME = "cp -p draft ../was; echo DRAFT > draft; touch -r ../was draft"
NESTED = "git clone -q . lib; echo .env > lib/.git/info/exclude; touch lib/.env lib/new"
SUBMODULE = f"{NESTED}; rm lib/new; git add lib; git commit -qm lib"


@pytest.mark.parametrize(
    ("before", "during", "paths"),
    [
        ("", "git status; git log; cat file", []),
        ("", "echo x >> file", ["file"]),
        ("echo x >> file", "echo y >> file", ["file"]),
        ("echo x >> file", "git checkout -q file", ["file"]),
        ("", SAME_SIZE_AND_TIME, ["draft"]),
        ("mkdir d; touch d/old", "touch 'd/a b' 'd/c\nd'", ["d/a b", "d/c\nd"]),
        ("", "rm file draft", ["draft", "file"]),
        ("", "chmod +x file", ["file"]),
        ("echo .env > .gitignore; touch .env", "echo x >> .env", [".env"]),
        ("echo x >> file", "git add file", [".git/index", "file"]),
        ("", "echo x >> file; git commit -qam x", [".git/HEAD", "file"]),
        ("", "git checkout -qb other", [".git/HEAD"]),
        ("git checkout -q --orphan new", "git commit -qm x", [".git/HEAD", "file"]),
        (
            "git checkout -qb b main~; echo b > file; git commit -qam b; git merge main",
            "echo x > file",
            ["file"],
        ),
        ("git worktree add -q inner", "cd inner; touch new; git add new; git commit -qm x", []),
        ("git init -q ..", "rm -rf .git/*", [".git"]),
        (NESTED, "git -C lib status", []),
        (NESTED, "echo x | tee -a lib/file lib/new lib/.env", ["lib/.env", "lib/file", "lib/new"]),
        (NESTED, "git -C lib checkout -qb other", ["lib/.git/HEAD"]),
        (NESTED, "rm -rf lib", ["lib/", "lib/.git"]),
        (f"{NESTED}; echo lib > .gitignore", "echo x >> lib/file", ["lib/file"]),
        (f"{NESTED}; git init -q lib/deep", "touch lib/deep/a", ["lib/deep/a"]),
        (SUBMODULE, "echo x >> lib/.env", ["lib/.env"]),
        (f"{SUBMODULE}; echo x >> lib/file", "echo y >> lib/file", ["lib/file"]),
        (f"{SUBMODULE}; rm -rf lib; mkdir lib", "echo x >> file", ["file"]),
        # The limits that the sandbox page states.
        ("echo cache/ > .gitignore; mkdir cache; touch cache/a", "echo x > cache/a", []),
        ("git update-index --assume-unchanged file", "echo x >> file", []),
        ("", "touch new; rm new; mkdir empty; git tag t", []),
    ],
)
def test_what_the_check_sees(project, before, during, paths):
    subprocess.run(before, shell=True, capture_output=True)
    checkout = find_checkout(project.checkout)
    snapshot = take_snapshot(checkout)
    subprocess.run(during, shell=True, check=True, capture_output=True)
    assert escaped_writes(checkout, snapshot, own=[]) == paths


def test_a_nested_repository_that_cannot_be_read_is_named(project, caplog):
    (project.init(project.checkout / "lib") / ".git/index").write_text("damaged")
    assert take_snapshot(find_checkout(project.checkout)).nested == {}
    assert f"skips {project.checkout}/lib" in caplog.text


def test_the_check_leaves_the_index_alone_and_ignores_its_lock(project):
    index = project.checkout / ".git/index"
    (project.checkout / "file").touch()
    was = index.stat().st_mtime_ns
    take_snapshot(find_checkout(project.checkout))
    index.with_suffix(".lock").touch()
    assert list(take_snapshot(find_checkout(project.checkout)).files) == ["draft"]
    assert index.stat().st_mtime_ns == was


@pytest.mark.parametrize(
    "state", ["process_fence", "custom_wrapper", "disabled", "unavailable"], indirect=True
)
def test_escaped_writes_are_named_in_every_state(project, state):
    result = project.cli(
        "run", "--worktree", project.worktree, "--", "git", "-C", project.checkout, "add", "draft"
    )
    assert result.returncode == 0
    assert result.stderr.endswith("the canonical checkout changed during the run:\n  .git/index\n  draft\n")
    event = project.events()[-2]
    assert (event.type, event.state, event.paths) == ("escaped_write", state, [".git/index", "draft"])


def test_a_file_name_cannot_forge_a_line_or_break_the_log(project):
    project.configure(mode="off")
    script = r"""touch "$(printf '../checkout/a\nb\377')" """
    result = project.cli("run", "--worktree", project.worktree, "--", "sh", "-c", script)
    assert "\nb" not in result.stderr
    assert project.events()[-2].paths == ["a\nb\\xff"]
