"""The plan against the disk: what differs, and writing it."""

import difflib
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from refsync.errors import RefsyncError
from refsync.findings import Finding
from refsync.manifest import Manifest
from refsync.plan.notices import normalised
from refsync.plan.outputs import Output
from refsync.plan.targets import is_generated, targets

_DIFF_LINES = 40
_DIFF_WINDOW = 1000
_TEMPORARY = re.compile(r"\.(.+)\.\d+\.tmp")


def drift(manifest: Manifest, outputs: Sequence[Output]) -> Iterator[Finding]:
    repair = f"Run `{manifest.repair}` and commit the result."
    for target, output in targets(manifest, outputs).items():
        found = _on_disk(target, output)
        if found is None:
            yield Finding("drift", output.path, 1, "This output is missing.", repair)
        elif normalised(found) != normalised(output.text):
            line, diff = _difference(normalised(found), normalised(output.text))
            what = "A region is" if output.kind == "regions" else "This file is"
            remedy = repair if _may_replace(output, found) else _refusal_to_overwrite(manifest)
            yield Finding("drift", output.path, line, f"{what} not what refsync would write.\n{diff}", remedy)


def write(manifest: Manifest, outputs: Sequence[Output]) -> list[str]:
    """Write what differs, and return the paths. No file changes unless all of them can be written."""
    planned = targets(manifest, outputs)
    with _locked(manifest.root):
        changed: dict[Path, str | None] = {}
        for target, output in planned.items():
            found = _on_disk(target, output)
            if output.text == output.was or (
                found is not None and normalised(found) == normalised(output.text)
            ):
                continue
            if found is not None and not _may_replace(output, found):
                raise RefsyncError(f"{output.path}: {_refusal_to_overwrite(manifest)}")
            changed[target] = output.was if output.is_hand_written else found
        _replace(planned, changed)
    return [planned[target].path for target in changed]


def _replace(planned: Mapping[Path, Output], changed: Mapping[Path, str | None]) -> None:
    """`changed` has what each file must still hold."""
    staged = {target: target.with_name(f".{target.name}.{os.getpid()}.tmp") for target in changed}

    def compare(target: Path) -> None:
        if _on_disk(target, planned[target]) != changed[target]:
            message = "this file changed while refsync ran, and is left as it is. Run the command again."
            raise RefsyncError(f"{planned[target].path}: {message}")

    for folder in {target.parent for target in planned}:
        with suppress(OSError):  # clear what a killed build left
            for name in os.listdir(folder):
                if (match := _TEMPORARY.fullmatch(name)) and folder / match[1] in planned:
                    (folder / name).unlink()
    try:
        for target, temporary in staged.items():
            compare(target)
            _stage(temporary, target, planned[target])
        for target, temporary in staged.items():
            compare(target)
            temporary.replace(target)  # at once, so that a killed build leaves each file whole
    except OSError as error:
        raise RefsyncError(f"{planned[target].path}: cannot be written: {error.strerror}") from None
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def _stage(temporary: Path, target: Path, output: Output) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("xb") as file:
        if target.exists():
            old = target.stat()
            # Only root may give a file away, but others may still keep its group.
            for owner in ((-1, old.st_gid), (old.st_uid, -1)) if sys.platform != "win32" else ():
                with suppress(OSError):
                    os.chown(temporary, *owner)
            shutil.copymode(target, temporary)
        file.write(output.text.encode())
        if output.is_hand_written:  # a power cut must not leave it empty
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    """So that one build does not take the temporary files of another for leftovers."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    folder = os.open(root, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def _on_disk(target: Path, output: Output) -> str | None:
    try:
        return target.read_bytes().decode(errors="replace")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise RefsyncError(f"{output.path}: {error.strerror}") from None


def _may_replace(output: Output, found: str) -> bool:
    return output.is_hand_written or not found.strip() or is_generated(normalised(found))


def _refusal_to_overwrite(manifest: Manifest) -> str:
    return (
        "refsync did not write this file and will not overwrite it. "
        f"Move or delete it, or change the output, then run `{manifest.repair}`."
    )


def _difference(found: str, planned: str) -> tuple[int, str]:
    """The first line that differs, and the start of a diff."""
    old, new = found.split("\n"), planned.split("\n")
    first = next((i for i, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    first = min(len(old), len(new)) - 1 if first is None else first
    window = slice(max(first - 1, 0), first + _DIFF_WINDOW)  # a whole diff takes quadratic time
    lines = list(difflib.unified_diff(old[window], new[window], n=1, lineterm=""))[3:]
    shown = ["…" if line.startswith("@@") else line[:400].rstrip() for line in lines[:_DIFF_LINES]]
    return first + 1, "\n".join(shown + (["…"] if len(lines) > _DIFF_LINES else []))
