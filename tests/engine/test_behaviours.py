"""Perform every row of the table on the sandbox page."""

import pytest

from workfence.behaviours import BEHAVIOURS


@pytest.mark.needs("bash", "setsid", "flock")
@pytest.mark.parametrize("state", ["process_fence", "disabled", "unavailable"], indirect=True)
@pytest.mark.parametrize("row", BEHAVIOURS, ids=lambda row: row.name)
def test_documented_behaviour(project, state, perform, row):
    perform(row, row.fenced if state == "process_fence" else row.unwrapped)
    assert project.events()[-1].state == state
