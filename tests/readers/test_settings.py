import importlib.util
import json
import os
import re
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from refsync.errors import RefsyncError
from refsync.kinds.env import resolve
from refsync.render.dotenv import env_example
from refsync.render.samples import sample
from refsync.schema.shape import MISSING, Shape

SETTINGS = '''
    import dataclasses, datetime, enum, os
    from pathlib import Path
    from pydantic import AliasChoices, AliasPath, BaseModel, Field, HttpUrl, PostgresDsn, SecretStr
    from pydantic_settings import BaseSettings, SettingsConfigDict

    class Level(enum.Enum):
        LOW = "low"
        HIGH = "high"

    class Pool(BaseModel):
        size: int = Field(5, alias="max")

    class Database(BaseModel):
        host: str
        """Where it runs."""
        pool: Pool = Pool(max=9)

    @dataclasses.dataclass
    class Proxy:
        port: int = 3128

    class Mail(BaseSettings):
        model_config = SettingsConfigDict(env_prefix="MAIL_")
        port: int = 25

    class Settings(BaseSettings):
        model_config = SettingsConfigDict(env_prefix="app_", env_nested_delimiter="__")
        token: SecretStr
        level: Level = Field(Level.LOW, description="How much.\\nPORT=1 is no variable.")
        url: HttpUrl | None = Field(None, alias="service_url")
        dsn: PostgresDsn | None = None
        region: str = Field("eu", validation_alias=AliasChoices("region", "zone"))
        first: int = Field(0, validation_alias=AliasPath("numbers", 0))
        database: Database
        proxy: Proxy | None = None
        mail: Mail = Field(default_factory=Mail)
        workers: int | None = Field(None, ge=4)
        hosts: list[str] = ["a b", "it's"]
        labels: dict[str, int] = Field(default_factory=dict)
        banner: str = 'two\\nlines # "and" ${HOME} \\\\'
        wait: datetime.timedelta = datetime.timedelta(seconds=90)
        folder: Path = Path("/var/my data")
        code: str | None = Field(None, pattern="^[0-9]{4}$")
        api_key: str = "hunter2"

    def debugging():
        return os.getenv("APP_DEBUG") or os.getenv("PATH") or os.getenv("app_level")
'''


@pytest.fixture(scope="module")
def reading(module_project):
    return module_project.write({"app.py": SETTINGS}).read("env", python="app:Settings", scan=["app.py"])


@pytest.fixture(scope="module")
def entries(reading):
    return {entry["name"]: entry for entry in reading.source["entries"]}


@pytest.fixture(scope="module")
def load(reading, module_project):
    """The real class, given a `.env` file or variables, in an environment that holds nothing else."""
    spec = importlib.util.spec_from_file_location("app", module_project.root / "app.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def settings(dotenv="", **variables):
        (module_project.root / "example").write_text(dotenv)
        with mock.patch.dict(os.environ, variables, clear=True):
            return module.Settings(_env_file=module_project.root / "example")

    return settings


def test_every_name_has_an_entry(entries):
    assert {
        name: entry.get("setting") for name, entry in entries.items() if name[:4] != "APP_" or "__" in name
    } == {
        "APP_DATABASE__HOST": "database.host",
        "APP_DATABASE__POOL__MAX": "database.pool.max",
        "APP_PROXY__PORT": "proxy.port",
        "APP_MAIL__PORT": "mail.port",
        "MAIL_PORT": "mail.port",
        "SERVICE_URL": "service_url",
        "REGION": "region",
        "ZONE": "region",
        "NUMBERS": "numbers",
        "PATH": None,
    }
    assert (entries["REGION"]["aliases"], entries["ZONE"]["alias_of"]) == (["ZONE"], "REGION")
    assert [name for name, entry in entries.items() if "required" in entry] == [
        "APP_DATABASE__HOST",
        "APP_TOKEN",
    ]
    assert [name for name, entry in entries.items() if "secret" in entry] == ["APP_API_KEY", "APP_TOKEN"]
    assert entries["APP_DATABASE__HOST"]["description"] == "Where it runs."
    assert entries["APP_DATABASE__POOL__MAX"]["schema"]["default"] == 9
    assert entries["APP_LEVEL"]["schema"] == {"default": "low", "enum": ["low", "high"], "type": "string"}
    assert "hunter2" not in json.dumps(entries)


def test_the_class_itself_reads_every_name(entries, load):
    needed = {"APP_TOKEN": "t", "APP_DATABASE__HOST": "h"}
    values = {
        "APP_LEVEL": "high",
        "SERVICE_URL": "https://example.com",
        "APP_DSN": "postgres://localhost/x",
        "NUMBERS": "[7]",
        "APP_HOSTS": "[]",
        "APP_LABELS": '{"a": 1}',
        "APP_WAIT": "PT1S",
    }
    for name in (name for name, entry in entries.items() if "setting" in entry):
        assert load(**needed | {name: values.get(name, "7777")}) != load(**needed), name


def test_a_variable_that_only_the_scan_finds_is_a_finding(reading, entries):
    assert [(f.rule, f.path, f.line, f.message.split()[0]) for f in reading.findings] == [
        ("undescribed-variable", "app.py", 47, "`APP_DEBUG`")
    ]
    assert entries["APP_LEVEL"]["read_in"] == ["app.py"]
    assert reading.source["prefixes"] == ["APP_", "MAIL_"]


def test_each_line_of_the_example_loads_and_keeps_the_default(reading, entries, load):
    text = env_example(resolve("it", reading.source))
    plain = load(text)
    optional = re.findall(r"^# (\w+)=(.*)", text, re.MULTILINE)
    assert len(optional) == 15
    for name, value in optional:
        loaded = load(f"{text}{name}={value}\n")
        if entries[name]["schema"].get("default") is not None and "PROXY" not in name:
            assert loaded == plain, name
    assert load(re.sub("^# ?", "", text, flags=re.MULTILINE)).workers == 4
    assert all(name in text for name in entries)


BOUNDS = st.sampled_from(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"])


@given(st.sampled_from(["integer", "number"]), st.dictionaries(BOUNDS, st.integers(-9, 9)))
def test_a_number_is_made_up_whenever_one_fits(kind, bounds):
    validator = Draft202012Validator({"type": kind, **bounds})
    value = sample(Shape(validator.schema, {}), filled=True)
    exists = any(validator.is_valid(half / 2) for half in range(-22, 23))
    assert validator.is_valid(value) if exists else value is MISSING


def test_the_options_of_the_class(project):
    project.write(
        {
            "app.py": """
                from pydantic import BaseModel, Field
                from pydantic_settings import BaseSettings

                class Inner(BaseModel):
                    deep: int = 1

                class Section(BaseModel):
                    max_size: int = 1
                    inner: Inner = Inner()

                class Split(BaseSettings, env_nested_delimiter="_", env_nested_max_split=1):
                    section: Section = Section()

                class Mail(BaseSettings, env_prefix="MAIL_"):
                    port: int = 25

                class Outer(BaseSettings):
                    size: int = 1
                    mail: Mail = Mail()

                class Exact(BaseSettings, case_sensitive=True, env_prefix="x_", populate_by_name=True):
                    section: Section = Section()
                    size: int = Field(1, alias="Size")
            """
        }
    )
    assert list(project.entries("env", python="app:Split")) == ["SECTION_INNER", "SECTION_MAX_SIZE"]
    assert list(project.entries("env", python="app:Exact")) == ["Size", "x_section", "x_size"]
    example = env_example(resolve("it", project.read("env", python="app:Outer").source))
    assert re.findall(r"^# (.*)", example, re.MULTILINE) == ["SIZE=1"]
    assert "Set MAIL_PORT in the environment" in example
    with pytest.raises(RefsyncError, match="the class `Inner`, not a pydantic-settings class"):
        project.read("env", python="app:Inner")


def test_neither_the_shell_nor_a_dotenv_file_reaches_the_output(project, monkeypatch):
    monkeypatch.setenv("APP_PORT", "bad")
    monkeypatch.setenv("OWNER", "from-the-shell")
    project.write(
        {
            ".env": "APP_PORT=bad\nOWNER=from-the-file\n",
            "app/__init__.py": "from app.settings import Settings\nassert Settings().port",
            "app/settings.py": """
                import os, dotenv
                from pydantic_settings import BaseSettings
                os.environ.update(dotenv.dotenv_values(".env"))

                class Settings(BaseSettings, env_prefix="APP_", env_file=".env"):
                    name: str
                    port: int = 80
                    owner: str = os.getenv("OWNER", "nobody")
                    team: str = os.getenv("TEAM", "none")
            """,
        }
    )
    entries = project.entries("env", python="app.settings:Settings", env={"TEAM": "docs"})
    assert [entry["schema"].get("default") for entry in entries.values()] == [None, "nobody", 80, "docs"]


def test_a_pydantic_1_class(project):
    code = """
        from pydantic.v1 import BaseModel, BaseSettings, Field, SecretStr

        class Database(BaseModel):
            port: int = 5432

        class Settings(BaseSettings, env_prefix="OLD_", env_nested_delimiter="__"):
            key: SecretStr = Field("hunter2", env=["key", "legacy_key"])
            database: Database = Database()
    """
    entries = project.write({"app.py": code}).entries("env", python="app:Settings")
    assert list(entries) == ["KEY", "LEGACY_KEY", "OLD_DATABASE__PORT"]
    assert entries["OLD_DATABASE__PORT"]["schema"] == {"default": 5432, "type": "integer"}
    assert entries["KEY"]["secret"] and "hunter2" not in json.dumps(entries)


NESTED = """
    from typing import Annotated
    from pydantic import AliasPath, BaseModel, Field, field_validator
    from pydantic_settings import BaseSettings, NoDecode

    class Database(BaseModel):
        host: str
        user: str
        port: int = 5432

    class Replaced(BaseSettings, env_nested_delimiter="__"):
        db: Database = Database(host="localhost", user="app", port=1)

    class Merged(Replaced, nested_model_default_partial_update=True): ...

    class Mail(BaseSettings, env_prefix="MAIL_"):
        host: str = "localhost"
        port: int = 25

    class Fixed(BaseSettings):
        mail: Mail = Mail(port=587)

    class Parts(BaseSettings):
        low: int = Field(validation_alias=AliasPath("range", "low"))
        high: int = Field(validation_alias=AliasPath("range", "high"))

    class Lists(BaseSettings):
        hosts: Annotated[list[str], NoDecode] = ["a", "b"]
        ports: Annotated[list[int], NoDecode] = [80]
        pairs: Annotated[dict[str, str], NoDecode] = {"a": "b"}
        plain: list[int] = [1, 2]

        @field_validator("hosts", "ports", mode="before")
        @classmethod
        def split(cls, value, info):
            separator = "," if info.field_name == "hosts" else ";"
            return value.split(separator) if isinstance(value, str) else value
"""


def test_a_leaf_says_what_setting_it_alone_would_break(project):
    entries = project.write({"app.py": NESTED}).entries("env", python="app:Replaced")
    assert entries["DB__HOST"]["description"].splitlines()[::2] == [
        "It must be set together with `DB__USER`.",
        "Setting it resets `DB__PORT`: the default shown there no longer applies.",
    ]
    assert entries["DB__PORT"]["description"] == "It must be set together with `DB__HOST`, `DB__USER`."
    assert not any("description" in entry for entry in project.entries("env", python="app:Merged").values())


def test_a_variable_that_an_argument_outranks_is_not_listed(project):
    assert list(project.write({"app.py": NESTED}).entries("env", python="app:Fixed")) == ["MAIL", "MAIL_HOST"]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("Lists", ["# HOSTS=a,b", "# PORTS=80", "# PLAIN=[1,2]"]),
        ("Parts", ["""RANGE='{"high":1,"low":1}'"""]),
    ],
)
def test_a_value_is_written_as_the_class_parses_it(project, name, lines):
    source = project.write({"app.py": NESTED}).read("env", python=f"app:{name}").source
    assert re.findall(r"^(?!##).+", env_example(resolve("it", source)), re.MULTILINE) == lines
