"""What is settled once at startup: the checkout, the settings and the wrapper state."""

from dataclasses import dataclass
from pathlib import Path

from workfence.config import Config
from workfence.errors import WorkfenceError
from workfence.eventlog import EventLog
from workfence.git import Checkout
from workfence.layers import load_config
from workfence.locations import state_path
from workfence.preflight import Wrapper, resolve_wrapper
from workfence.worktrees import canonical_checkout


@dataclass(frozen=True)
class Engine:
    checkout: Checkout
    config: Config
    wrapper: Wrapper
    events: EventLog
    worktrees_dir: Path

    @property
    def references_dir(self) -> Path:
        return state_path(self.checkout.root, None, "references")


@dataclass(frozen=True)
class NoCheckout:
    """Outside a checkout nothing can run, but the wrapper state can still be told."""

    problem: str
    config: Config
    wrapper: Wrapper


def start_engine() -> Engine | NoCheckout:
    """Look at the current directory, the settings and the host. Writes nothing."""
    try:
        checkout = canonical_checkout()
    except WorkfenceError as error:
        config = load_config(None)
        return NoCheckout(str(error), config, resolve_wrapper(config.sandbox, None))
    config = load_config(checkout.root)
    return Engine(
        checkout,
        config,
        resolve_wrapper(config.sandbox, checkout),
        EventLog(state_path(checkout.root, config.events.file, "events.jsonl")),
        state_path(checkout.root, config.worktrees.dir, "worktrees"),
    )
