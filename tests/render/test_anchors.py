"""The anchors that release 0.1 gave to random schemas with shared shapes and names that differ in case."""

import json
import re
from pathlib import Path

import pytest

from refsync import api

CASES = json.loads(Path(__file__).with_name("released_anchors.json").read_text())


@pytest.mark.parametrize("order", ["source", "name"])
@pytest.mark.parametrize("case", CASES)
def test_each_name_keeps_its_anchor(case, order, write):
    path = write({"in.json": json.dumps(case["input"])}) / "in.json"
    text = api.render(case["kind"], str(path), order=order).text
    found = {anchor: name for name, anchor in re.findall(r'`([^`]*)`<a id="(.*?)"', text)}
    found |= dict(re.findall(r'<a id="([^"]*)"></a>\*\*`([^`]*)`', text))
    assert case["anchors"].items() <= found.items()
