import json
import os
import sys
import textwrap
import time
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from refsync.model.dataset import assemble
from refsync.readers import read_source
from refsync.readers.spec import SourceSpec, Subject
from refsync.validation import FORMATS

DATASET = Draft202012Validator(json.loads((FORMATS / "dataset.schema.json").read_bytes()))


class Project:
    """A folder of files, from which sources are read and held to the dataset's schema."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return self

    def read(self, kind, **keys):
        reading = read_source(SourceSpec("it", kind, **keys), Subject(self.root))
        self.valid(reading.source)
        return reading

    def valid(self, source):
        DATASET.validate(assemble({"it": source}))
        return source

    def entries(self, kind, **keys):
        return {entry["name"]: entry for entry in self.read(kind, **keys).source["entries"]}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def module_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="session")
def raw_server():
    """The command of a JSON-RPC server with the given quirks."""
    return lambda *quirks: [sys.executable, str(Path(__file__).with_name("raw_server.py")), *quirks]


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 20
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.02)
        return condition()

    return wait


@pytest.fixture(scope="session")
def is_gone():
    def gone(pid):
        try:
            os.kill(pid, 0)
            stat = Path(f"/proc/{pid}/stat")
            # An orphan stays a zombie until the system's first process collects it.
            return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] == "Z"
        except (ProcessLookupError, FileNotFoundError):
            return True

    return gone
