"""The engine's tables, gathered for the pages that print them. Imports nothing heavy."""

from dataclasses import dataclass, fields

from workfence import locations
from workfence.behaviours import BEHAVIOURS
from workfence.outcomes import EXIT_STATUSES, FAILED, GRACE_SECONDS, OUTCOME_MEANINGS
from workfence.placeholders import PLACEHOLDERS
from workfence.preamble import PREAMBLE, REFERENCES_PREAMBLE
from workfence.retired import RETIRED_SETTINGS
from workfence.states import CAUSES, STATE_MEANINGS
from workfence.status import Status


@dataclass(frozen=True)
class System:
    name: str
    process_fence: str
    other_features: str
    """Custom wrappers, worktrees, time-outs and the escaped-write check."""
    evidence: str


SYSTEMS = (
    System(
        "Linux", "Yes, with bubblewrap and user namespaces", "Yes", "The test suite, as root and as a user"
    ),
    System("Windows, inside WSL 2", "As on Linux", "As on Linux", "Not tested"),
    System("macOS", "No: the state is `unavailable`", "Expected to work", "The preflight only, simulated"),
    System("Windows, native", "No", "No: workfence refuses to start", "Not tested"),
)

TABLES = {
    "states": [{"name": state, "meaning": meaning} for state, meaning in STATE_MEANINGS.items()],
    "causes": CAUSES,
    "behaviours": BEHAVIOURS,
    "systems": SYSTEMS,
    "outcomes": [
        {"name": outcome, "exit_status": EXIT_STATUSES.get(outcome), "meaning": meaning}
        for outcome, meaning in OUTCOME_MEANINGS.items()
    ],
    "status_fields": [{"name": field.name, **field.metadata} for field in fields(Status)],
    "failed_status": FAILED,
    "grace_seconds": GRACE_SECONDS,
    "placeholders": [{"name": name, "meaning": meaning} for name, meaning in PLACEHOLDERS.items()],
    "retired_settings": [{"word": word, "why": why} for word, why in RETIRED_SETTINGS.items()],
    "preamble": PREAMBLE,
    "references_preamble": REFERENCES_PREAMBLE.strip(),
    "files": {
        "project": locations.PROJECT_FILE,
        "user": locations.USER_FILE,
        "config_home": locations.CONFIG_HOME,
        "state_home": locations.STATE_HOME,
    },
}
