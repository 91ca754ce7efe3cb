import json

import pytest

from refsync.diff import compare
from refsync.kinds import resolve
from refsync.model.dataset import assemble
from refsync.schema.bundle import Bundler


def _model(schema, kind):
    bundler = Bundler(generated=True)
    stored = bundler.add(json.loads(json.dumps(schema)), "schema.json")
    body = {"schema": stored} if kind == "config" else {"entries": [{"name": "e", "schema": stored}]}
    return resolve(assemble({"s": {"kind": kind, "shapes": bundler.shapes, "entries": [], **body}}))


@pytest.fixture(scope="session")
def changes():
    """The changes between two schemas of a config, or of the event `e`."""
    return lambda old, new, kind="config": compare(_model(old, kind), _model(new, kind))
