import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workfence.config import Config, Sandbox
from workfence.errors import WorkfenceError
from workfence.layers import SECTIONS, load_config

MODE = Config.model_json_schema()["$defs"]["Sandbox"]["properties"]["mode"]
SPELLINGS = [(mode, word) for mode in MODE["enum"] for word in (mode, *MODE["x-spellings"].get(mode, ()))]


@pytest.fixture
def load(tmp_path, monkeypatch, write):
    for name in [name for name in os.environ if name.startswith("WORKFENCE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user"))

    def load_from(project="", user="", **variables):
        write({"workfence.toml": project, "user/workfence/config.toml": user})
        for name, value in variables.items():
            monkeypatch.setenv(f"WORKFENCE_{name}", value)
        return load_config(tmp_path)

    return load_from


def test_defaults(load):
    sandbox = load().sandbox
    assert (sandbox.mode, sandbox.command, sandbox.lifecycle_timeout) == ("auto", [], 30)


def test_layers_merge_key_by_key_and_the_later_one_wins(load):
    sandbox = load(
        user='[sandbox]\nmode = "off"\nimage = "user"\nlifecycle_timeout = 1',
        project='[sandbox]\nmode = "auto"\nlifecycle_timeout = 2',
        SANDBOX_MODE="require",
        SANDBOX_COMMAND='["run", "{image}"]',
    ).sandbox
    assert (sandbox.mode, sandbox.lifecycle_timeout, sandbox.image) == ("require", 2, "user")
    assert sandbox.command == ["run", "{image}"]


def test_variables_reach_keys_with_underscores(load):
    config = load(MCP_MAX_OUTPUT_BYTES="10", SANDBOX_LIFECYCLE_TIMEOUT="0.5", SANDBOX_IMAGE="123")
    assert config.mcp.max_output_bytes == 10
    assert (config.sandbox.lifecycle_timeout, config.sandbox.image) == (0.5, "123")


@given(st.sampled_from(SPELLINGS), st.sampled_from([str.lower, str.upper, str.title, " {} ".format]))
def test_every_documented_spelling_is_accepted_in_any_case(spelling, respell):
    mode, word = spelling
    assert Sandbox(mode=respell(word)).mode == mode


@pytest.mark.parametrize(
    ("content", "mode"),
    [
        (b"[sandbox]\nmode = true", "require"),
        (b"[sandbox]\nmode = false", "off"),
        (b'\xef\xbb\xbf[sandbox]\r\nmode = "Required"\r\n', "require"),
        (b'sandbox.mode = "none"', "off"),
        (b"[sandbox]", "auto"),
    ],
)
def test_files_as_people_save_them(load, content, mode):
    assert load(content).sandbox.mode == mode


def test_the_later_table_of_references_replaces_the_earlier(load):
    config = load('references.repos.a = "../a"', REFERENCES_REPOS='{"b": "../b"}', REFERENCES_DIR="/outer")
    assert config.references.repos == {"b": "../b"}


def test_an_empty_variable_is_unset(load):
    assert load('sandbox.mode = "require"', SANDBOX_MODE="", SANDBOX_COMMAND="").sandbox.mode == "require"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('sandbox.mode = "strict"', ["workfence.toml: sandbox.mode", "'strict'", "auto", "require", "off"]),
        ('sandbox.mdoe = "off"', ["sandbox.mdoe", "did you mean sandbox.mode?"]),
        ('mode = "off"', ["did you mean sandbox.mode?"]),
        ('"sandbox.mode" = "off"', ["workfence.toml", "quotes"]),
        ("[sandbx]", ["unknown setting sandbx"]),
        ("sandbox = false", ["must be a table"]),
        ("[sandbox]\nmode = off", ["not valid TOML", "line 2"]),
        ("[sandbox]".encode("utf-16"), ["workfence.toml", "UTF-8"]),
        ('sandbox.command = "docker run"', ["sandbox.command", "array of strings"]),
        ('sandbox.command = ["sleep", 1]', ["array of strings"]),
        ('sandbox.command = [""]', ["must name a program"]),
        ('sandbox.command = ["a\\u0000"]', ["NUL"]),
        (
            'sandbox.command = ["x", "{repo}"]',
            ["{repo}", "{worktree}, {checkout}, {git_dir}, {run_id}, {image}"],
        ),
        ('sandbox.command = ["sh", "-c", "exec {command}"]', ["whole item"]),
        ('sandbox.command = ["x", "{image}"]', ["sandbox.image is not set"]),
        ('sandbox.create_command = ["x", "{command}"]', ["unknown placeholder {command}"]),
        ('sandbox.delete_command = ["x"]', ["sandbox.command is not set"]),
        ("sandbox.lifecycle_timeout = 0", ["sandbox.lifecycle_timeout", "greater than 0"]),
        ("sandbox.lifecycle_timeout = nan", ["sandbox.lifecycle_timeout"]),
        ('references.repos = ["../a"]', ["references.repos", "table of names and addresses"]),
        ('references.repos."../a" = "b"', ["references.repos", "no slash"]),
        ('references.repos.a.js = "b"', ["a must be an address", "quotes"]),
        ('references.dir = "a"', ["unknown setting references.dir"]),
        ("references.ttl = -1", ["references.ttl", "0"]),
        ("mcp.timeout = true", ["must be a number"]),
        ("sandbox.private_home = true", ["retired", "confined-use.md"]),
        ("sandbox.credential_exemptions = []", ["retired", "confined-use.md"]),
        ('[[sandbox.binds]]\nsource = "/opt"', ["retired", "confined-use.md"]),
    ],
)
def test_a_bad_file_is_explained(load, content, words):
    with pytest.raises(WorkfenceError) as error:
        load(content)
    assert [word for word in words if word not in str(error.value)] == [], error.value


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("SANDBOX_MODE", "maybe", "require"),
        ("SANDBOX_COMMAND", "docker run", "JSON"),
        ("SANDBOX_COMMAND", '{"a": 1}', "array of strings"),
        ("SANDBOX_MDOE", "require", "did you mean WORKFENCE_SANDBOX_MODE?"),
        ("SANDBOX", "off", "did you mean WORKFENCE_SANDBOX_MODE?"),
        ("SANDBOX_PRIVATE_HOME", "1", "confined-use.md"),
        ("REFERENCES_REPOS", "a=../a", "JSON"),
        ("MCP_TIMEOUT", "30s", "number"),
    ],
)
def test_a_bad_variable_is_named(load, name, value, words):
    with pytest.raises(WorkfenceError, match=f"WORKFENCE_{name}") as error:
        load(**{name: value})
    assert words in str(error.value)


def test_a_variable_outside_the_sections_only_warns(load, caplog):
    assert load(MODE="off").sandbox.mode == "auto"
    assert "WORKFENCE_MODE" in caplog.text


def test_an_overridden_bad_value_is_still_an_error(load):
    with pytest.raises(WorkfenceError, match=r"config\.toml: sandbox\.mode"):
        load(user='sandbox.mode = "x"', SANDBOX_MODE="off")


def test_every_setting_is_described():
    fields = [field for section in SECTIONS.values() for field in section.model_fields.values()]
    assert fields
    assert all(field.description for field in fields)
    assert len(MODE["enumDescriptions"]) == len(MODE["enum"])
