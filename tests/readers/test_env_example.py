"""A `.env.example` with every line uncommented, as its real readers see it."""

import io
import json
import random
import re
import subprocess

import pytest
from dotenv import dotenv_values

from refsync.kinds.env import resolve
from refsync.render.dotenv import env_example

PIECES = [*"a é$\\{}[]'\"`#=:-~!*&;|<>()\n\r\t\x85\u2028", "${HOME}", "$(touch ran)", "`touch ran`", "$HOME"]


def example(defaults):
    entries = [
        {"name": name, "description": text, "schema": {"default": text}} for name, text in defaults.items()
    ]
    return env_example(resolve("it", {"kind": "env", "entries": entries}))


@pytest.fixture
def check(tmp_path):
    """Writes hard values to `.env`, and holds a reader to all that no comment says it cannot read."""
    chance = random.Random(1)
    defaults = {f"V{n}": "".join(chance.choices(PIECES, k=chance.randint(0, 6))) for n in range(1500)}
    text = re.sub("^# ", "", example(defaults), flags=re.MULTILINE)
    (tmp_path / ".env").write_bytes(text.encode())

    def holds(found, unless):
        lines = re.findall(r"^(## .*)\n(V\d+)=", text, re.MULTILINE)
        suited = [name for comment, name in lines if unless not in comment]
        assert len(suited) > 1000
        assert {name: found.get(name) for name in suited} == {name: defaults[name] for name in suited}

    return holds


@pytest.mark.parametrize("shell", ["sh", pytest.param("bash", marks=pytest.mark.needs("bash"))])
def test_a_shell_runs_nothing_and_reads_each_value(check, tmp_path, shell):
    run = subprocess.run([shell, "-eauc", ". ./.env; env -0"], cwd=tmp_path, capture_output=True, check=True)
    assert not run.stderr and [path.name for path in tmp_path.iterdir()] == [".env"]
    check(dict(pair.split("=", 1) for pair in run.stdout.decode().split("\0")[:-1]), "suits only Compose")


def test_python_dotenv_reads_each_value(check, tmp_path):
    check(dotenv_values(tmp_path / ".env"), "suits only a shell")


@pytest.mark.integration
@pytest.mark.needs("docker-compose")
def test_compose_reads_each_value(check, tmp_path):
    (tmp_path / "compose.yaml").write_text("{name: a, services: {a: {image: a, env_file: [.env]}}}")
    printed = subprocess.check_output(["docker-compose", "config", "--format", "json"], cwd=tmp_path)
    found = json.loads(printed)["services"]["a"]["environment"]
    check({name: value.replace("$$", "$") for name, value in found.items()}, "suits only a shell")


@pytest.mark.parametrize("text", ["a=b", "[1,2]", "*", "größe", "https://a/b?c=d#e", "{}", "a~b"])
def test_a_value_that_needs_no_quotes_has_none(text):
    assert example({"A": text}) == f"## {text}\n# A={text}\n"


@pytest.mark.parametrize("name", ["my-name", "db.host", "1A", "UID", "APP_*", "$(touch ran)"])
def test_a_name_that_a_shell_cannot_set_is_only_mentioned(name):
    text = example({name: "x"})
    assert name in text and all(line.startswith("##") for line in text.splitlines())


def test_nothing_optional_is_set():
    assert dotenv_values(stream=io.StringIO(example({"A": "a\nB=1\rC=2\u2028D=3"}))) == {}
