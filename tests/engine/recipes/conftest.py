"""The recipes of the confined-use page, and a real Podman with its own settings, storage and image."""

import os
import pwd
import re
import shlex
import shutil
import signal
import subprocess
import tarfile
import tempfile
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

# Root runs rootless Podman as this user, whom .ci/run creates.
TEST_USER = "workfence-test"
IMAGE_PROGRAMS = "bash sh git cat cmp cp flock grep ls mkdir printenv rm setsid sleep touch"

# These need no systemd, no overlay mount and no high limits, so they work inside another sandbox too.
CONTAINERS_CONF = """
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
tmp_dir = "{home}/tmp"
[network]
network_config_dir = "{home}/networks"
"""
STORAGE_CONF = """
[storage]
driver = "vfs"
runroot = "{home}/run/storage"
graphroot = "{home}/storage"
rootless_storage_path = "{home}/storage"
"""
# What root's test made must belong to the user, as it would on that user's machine.
HAND_OVER = """
for word; do
  if test "$previous" = --volume; then chown -R {user.pw_uid}:{user.pw_gid} "${{word%%:*}}"; fi
  previous=$word
done
"""


@dataclass(frozen=True)
class Podman:
    script: Path
    uid: int

    def __call__(self, *args):
        return subprocess.check_output([self.script, *args], text=True, cwd="/", timeout=120)

    def containers(self):
        return self("ps", "--all", "--quiet").split()


@contextmanager
def open_folder():
    """Unlike pytest's, a temporary folder that another user can enter."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder).resolve()


def write_image(path):
    """A root file system of the host's own programs and their libraries."""
    programs = {f"/usr/bin/{name}": shutil.which(name, path=os.defpath) for name in IMAGE_PROGRAMS.split()}
    linked = subprocess.run(["ldd", *programs.values()], capture_output=True, text=True).stdout
    libraries = {library: library for library in re.findall(r"(/\S+) \(0x", linked)}
    with tarfile.open(path, "w", dereference=True) as image:
        for name, source in (programs | libraries).items():
            image.add(source, name)


@contextmanager
def podman_of(user, image):
    with open_folder() as home:
        (home / "run").mkdir(mode=0o700)
        (home / "containers.conf").write_text(CONTAINERS_CONF.format(home=home))
        (home / "storage.conf").write_text(STORAGE_CONF.format(home=home))
        write_image(home / "image.tar")
        argv = [
            *("env", f"HOME={home}", f"XDG_RUNTIME_DIR={home}/run", f"PATH={os.defpath}:/usr/sbin"),
            *(f"CONTAINERS_CONF={home}/containers.conf", f"CONTAINERS_STORAGE_CONF={home}/storage.conf"),
            shutil.which("podman"),
        ]
        first = ""
        if user.pw_uid != os.geteuid():
            subprocess.run(["chown", "-R", f"{user.pw_uid}:{user.pw_gid}", home], check=True)
            first = HAND_OVER.format(user=user)
            argv = ["setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups", *argv]
        podman = Podman(home / "podman", user.pw_uid)
        podman.script.write_text(f'#!/bin/sh\n{first}exec {shlex.join(argv)} "$@"\n')
        podman.script.chmod(0o755)
        try:
            podman("import", "--quiet", home / "image.tar", image)
            yield podman
            podman("rmi", "--all", "--force")
            if user.pw_uid:  # some of the storage belongs to the user's subordinate ids
                podman("unshare", "chown", "-R", "0:0", home / "storage")
        finally:
            for pause in home.rglob("pause.pid"):  # the process that holds Podman's user namespace
                os.kill(int(pause.read_text()), signal.SIGKILL)


@pytest.fixture(scope="session")
def recipes(repo_root):
    return {path.stem: path.read_text() for path in (repo_root / "docs/agents/recipes").iterdir()}


@pytest.fixture(scope="session")
def image(recipes, lacking):
    """The name that the recipe gives, once Podman is known to be installed."""
    for program in ("podman", "runc", "catatonit", "newuidmap"):
        if shutil.which(program, path=f"{os.defpath}:/usr/sbin") is None:
            lacking(f"{program} is not installed")
    return tomllib.loads(recipes["container"])["sandbox"]["image"]


@pytest.fixture(scope="session")
def rootless(image, lacking):
    name = pwd.getpwuid(os.geteuid()).pw_name if os.geteuid() else TEST_USER
    ranges = Path("/etc/subuid")
    if not ranges.exists() or f"\n{name}:" not in f"\n{ranges.read_text()}":
        lacking(f"rootless Podman needs the user {name}, with a range in /etc/subuid")
    with podman_of(pwd.getpwnam(name), image) as podman:
        yield podman


@pytest.fixture(scope="session")
def rootful(image):
    if os.geteuid():
        pytest.skip("only root can run Podman as root")
    with podman_of(pwd.getpwuid(0), image) as podman:
        yield podman


@pytest.fixture
def tmp_path():
    with open_folder() as folder:
        yield folder


@pytest.fixture
def use(project, recipes):
    """Save a recipe as the user's config, with one change if the page advises it."""

    def save(name, old="", new="", podman=None):
        assert old in recipes[name]
        (project.home / ".config/workfence").mkdir(parents=True, exist_ok=True)
        (project.home / ".config/workfence/config.toml").write_text(recipes[name].replace(old, new))
        if podman:
            project.program("podman", podman.script.read_text())
            project.git("config", "--global", "safe.directory", "*")  # see HAND_OVER

    return save


@pytest.fixture
def container(use, rootless):
    use("container", podman=rootless)
    yield rootless
    assert rootless.containers() == []


@pytest.fixture(params=["strict-bubblewrap", pytest.param("container", marks=pytest.mark.integration)])
def confined(request, use):
    """Each of the two recipes that wrap a command."""
    request.getfixturevalue("container" if request.param == "container" else "bubblewrap")
    use(request.param)
