"""Sources side by side."""

import queue
import threading
from collections.abc import Callable, Sequence

from refsync.errors import RefsyncError
from refsync.readers.programs import Programs
from refsync.readers.reading import read_with
from refsync.readers.spec import Reading, SourceSpec, Subject

# A source's time-out starts with its program, so waiting for a turn costs it nothing.
_MOST_AT_ONCE = 8


def read_all(
    specs: Sequence[SourceSpec], subject: Subject, progress: Callable[[str], None] | None
) -> dict[str, Reading]:
    outcomes = attempt_all(specs, subject, progress)
    if failures := [str(outcome) for outcome in outcomes.values() if isinstance(outcome, RefsyncError)]:
        raise RefsyncError("\n".join(failures))
    return {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Reading)}


def attempt_all(
    specs: Sequence[SourceSpec], subject: Subject, progress: Callable[[str], None] | None = None
) -> dict[str, Reading | RefsyncError]:
    """Each source's reading or failure, in the order given."""
    finished: queue.SimpleQueue[tuple[str, Reading | Exception]] = queue.SimpleQueue()
    turns = threading.Semaphore(_MOST_AT_ONCE)
    outcomes: dict[str, Reading | RefsyncError] = {}

    def attempt(spec: SourceSpec) -> None:
        with turns:
            try:
                finished.put((spec.name, read_with(spec, subject, programs)))
            except Exception as error:
                finished.put((spec.name, error))

    with Programs(subject, specs) as programs:
        for spec in specs:
            # Daemons, so that an interrupt does not wait for a server that is slow to answer.
            threading.Thread(target=attempt, args=[spec], daemon=True).start()
        for _ in specs:
            name, outcome = finished.get()
            if not isinstance(outcome, Reading | RefsyncError):
                raise outcome
            outcomes[name] = outcome
            if progress:
                progress(name)
    return {spec.name: outcomes[spec.name] for spec in specs}
