import json
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from workfence.errors import WorkfenceError
from workfence.removal import remove_worktree
from workfence.worktrees import canonical_checkout, create_worktree, given_worktree, list_worktrees

COMMIT = "echo x >> file && git commit -qam precious"


@pytest.fixture
def disposable(project):
    def create(script="true", name="one"):
        worktree = create_worktree(canonical_checkout(), project.root / "trees", name)
        subprocess.run(script, shell=True, check=True, cwd=worktree.tree.root, capture_output=True)
        return worktree

    return create


def remove(worktree, force=False):
    return remove_worktree(canonical_checkout(), worktree, force=force)


def test_the_life_of_a_disposable_worktree(project):
    path = Path(project.cli("run", "--", "sh", "-c", "pwd; touch new").stdout.strip())
    assert (path / "file").read_text() == "second\n"
    listed = json.loads(project.cli("worktree", "list", "--json").stdout)
    assert listed == [{"name": path.name, "status": "uncommitted", "path": str(path)}]

    kept = project.cli("worktree", "remove", path.name)
    assert kept.returncode == 125
    assert "--force" in kept.stderr
    assert (path / "new").exists()

    assert project.cli("worktree", "remove", "--force", ".", cwd=path).returncode == 0
    assert not path.exists()
    assert project.git("branch", "--list", "workfence/*") == ""


def test_remove_all_goes_on_past_a_kept_one_and_spares_the_users_own(project, disposable):
    disposable("touch new", name="a")
    disposable(name="b")
    result = project.cli("worktree", "remove", "--all")
    assert (result.returncode, result.stdout) == (125, "removed b\n")
    assert [each.name for each in list_worktrees(canonical_checkout())] == ["a"]
    assert "not a disposable worktree" in project.cli("worktree", "remove", project.worktree).stderr
    assert project.worktree.exists()


@pytest.mark.parametrize(
    "script",
    [
        "echo x >> file",
        "echo x >> file; git add file",
        "git config status.showUntrackedFiles no; touch new",
        "git update-index --assume-unchanged file; echo x >> file",
    ],
)
def test_uncommitted_work_is_kept(disposable, script):
    worktree = disposable(script)
    with pytest.raises(WorkfenceError, match="uncommitted"):
        remove(worktree)
    assert worktree.tree.root.exists()


@pytest.mark.parametrize("folder_is_gone", [False, True])
@pytest.mark.parametrize(
    "script",
    [
        COMMIT,
        f"git checkout --detach && {COMMIT}",
        f"git checkout --detach && {COMMIT} && git checkout workfence/one",
        f"git checkout --detach && {COMMIT} && git checkout --orphan unborn",
        f"git -c protocol.file.allow=always submodule add ~/../library && cd library && {COMMIT}",
    ],
    ids=["branch", "detached", "left-behind", "unborn", "submodule"],
)
def test_no_commit_is_lost(project, disposable, script, folder_is_gone):
    project.init(project.root / "library")
    (project.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    worktree = disposable(script)
    if folder_is_gone:
        shutil.rmtree(worktree.tree.root)

    [branch] = remove(worktree, force=True)

    assert project.git("log", "-1", "--format=%s", branch) == "precious"
    assert list_worktrees(canonical_checkout()) == []


@pytest.mark.parametrize(
    "script",
    [
        f"git init -q lib && (cd lib && touch file && git add file && {COMMIT}) && git add lib",
        f"git clone -q ~/../library a/b && (cd a/b && {COMMIT}) && echo a > .gitignore && git add .",
        f"git clone -q ~/../library lib && (cd lib && {COMMIT} && git reset --hard @~) && git add lib",
        "git clone -q ~/../library lib && (cd lib && echo x >> file && git stash -m precious) && git add lib",
        f"git clone -q ~/../library lib && (cd lib && {COMMIT}) && git clone --bare lib bare && rm -rf lib"
        " && echo bare > .gitignore && git add .",
    ],
    ids=["added", "ignored", "left-behind", "stashed", "bare"],
)
def test_the_commits_of_a_nested_repository_are_rescued(project, disposable, script):
    project.init(project.root / "library")
    (project.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    worktree = disposable(f"{script} && git commit -qm outer")

    _, rescued = remove(worktree)

    assert project.git("log", "-1", "--format=%s", rescued).endswith("precious")
    assert not worktree.tree.root.exists()


def test_commits_that_cannot_be_rescued_keep_the_worktree(project, disposable):
    identity = "-c user.name=Test -c user.email=test@example.invalid"
    worktree = disposable(
        f"git init --object-format=sha256 lib; git -C lib {identity} commit --allow-empty -m x"
    )
    with pytest.raises(WorkfenceError, match=r"kept one: the commits of .*lib"):
        remove(worktree, force=True)
    assert (worktree.tree.root / "lib/.git").exists()


def test_a_repository_that_is_committed_as_files_needs_no_rescue(project, disposable):
    library = project.init(project.root / "library")
    worktree = disposable(f"git clone --bare {library} fixture && git add . && git commit -m fixture")
    assert remove(worktree) == [worktree.branch]


@pytest.mark.parametrize("options", ["", "--depth 1"])
def test_an_untouched_submodule_neither_blocks_removal_nor_leaves_a_branch(project, disposable, options):
    library = project.init(project.root / "library")
    project.git("commit", "-q", "--allow-empty", "-m", "pinned", cwd=library)
    project.git("config", "--global", "protocol.file.allow", "always")
    project.git("submodule", "--quiet", "add", library.as_uri())
    project.git("commit", "-qm", "Add a library")
    project.git("commit", "-q", "--allow-empty", "-m", "newer", cwd=library)
    assert remove(disposable(f"git submodule update --init {options}")) == []


def test_a_merged_branch_goes_with_its_worktree(project, disposable):
    worktree = disposable(COMMIT)
    project.git("merge", "-q", worktree.branch)
    assert remove(worktree) == []
    assert project.git("branch", "--list", "workfence/*") == ""


def test_a_worktree_in_use_is_kept(project, disposable):
    worktree = disposable()
    project.configure(mode="off")
    _, output = project.launch(
        [str(project.script), "worktree", "remove", "--all"], worktree=worktree.tree.root
    )
    assert "a command is running in it" in output
    assert worktree.tree.root.exists()


def test_worktrees_can_be_created_side_by_side(project, disposable):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda name: disposable(name=name), "abcdef"))
    assert [each.name for each in list_worktrees(canonical_checkout())] == list("abcdef")


def assert_nothing_is_left(project):
    assert len(project.git("worktree", "list").splitlines()) == 2  # the checkout and its sibling
    assert project.git("branch", "--list", "workfence/*") == ""


def test_a_failing_hook_leaves_nothing(project):
    project.program("post-checkout", "echo no licence; exit 3")
    project.git("config", "core.hooksPath", project.bin)
    result = project.cli("run", "--", "true")
    assert result.returncode == 125
    assert "post-checkout hook failed: no licence" in result.stderr
    assert_nothing_is_left(project)


@pytest.mark.parametrize("setting", ["core.hooksPath", "filter.slow.smudge"])
def test_ctrl_c_during_creation_leaves_nothing(project, setting):
    slow = project.program("post-checkout", f"touch {project.root}/begun; exec sleep 60")
    project.git("config", setting, project.bin if setting == "core.hooksPath" else slow)
    (project.checkout / ".git/info/attributes").write_text("* filter=slow\n")
    with subprocess.Popen([project.script, "run", "--", "true"], start_new_session=True) as workfence:
        project.wait_until((project.root / "begun").exists)
        os.killpg(workfence.pid, signal.SIGINT)
        assert workfence.wait(20) == 130
    assert project.events()[-1].outcome == "interrupted"
    assert_nothing_is_left(project)


def test_a_name_that_is_taken_costs_its_owner_nothing(disposable):
    first = disposable("touch new")
    with pytest.raises(WorkfenceError, match="already exists"):
        disposable()
    assert (first.tree.root / "new").exists()


@pytest.mark.parametrize("parent", ["../trees", "trees"])
def test_worktrees_follow_a_moved_checkout(project, parent):
    for name in "ab":
        root = create_worktree(canonical_checkout(), project.checkout / parent, name).tree.root
        subprocess.run(f"{COMMIT} && touch new", shell=True, check=True, cwd=root)
    moved = project.checkout.rename(project.root / "moved")
    checkout = canonical_checkout()
    first, second = list_worktrees(checkout)

    with pytest.raises(WorkfenceError, match="holds uncommitted work"):
        remove(first)
    assert remove(first, force=True) == [first.branch]
    assert not (moved / parent / "a").exists()
    with pytest.raises(WorkfenceError, match="git worktree repair"):
        given_worktree(checkout, project.worktree)

    project.patch.chdir(second.tree.root)
    with pytest.raises(WorkfenceError, match="has moved"):
        canonical_checkout()
    given_worktree(checkout, second.tree.root)
    assert canonical_checkout().root == moved


def test_a_copied_checkout_spares_the_worktrees_of_the_original(project, disposable):
    root = disposable().tree.root
    project.patch.chdir(shutil.copytree(project.checkout, project.root / "copy"))
    with pytest.raises(WorkfenceError, match="another copy"):
        remove(*list_worktrees(canonical_checkout()), force=True)
    assert root.exists()


def test_inside_a_disposable_worktree_the_checkout_is_still_the_original(project, disposable):
    project.patch.chdir(disposable().tree.root)
    assert canonical_checkout().root == project.checkout


@pytest.mark.parametrize(
    ("folder", "words"),
    [
        (".", "is the canonical checkout"),
        ("..", "contains the canonical checkout"),
        ("nowhere", "not a folder"),
        ("src", "not a worktree"),
        ("../home", "not a worktree"),
        ("../other", "not a worktree"),
    ],
)
def test_a_folder_that_is_no_worktree_is_refused(project, folder, words):
    (project.checkout / "src").mkdir()
    project.init(project.root / "other")
    with pytest.raises(WorkfenceError, match=words):
        given_worktree(canonical_checkout(), Path(folder))
