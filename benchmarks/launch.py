"""Time `workfence run --worktree DIR -- true` beside bare bubblewrap, on a generated repository.

The same run is timed again with a fresh copy of that repository as a reference.

Run it with the interpreter that has workfence installed: .venv/bin/python benchmarks/launch.py
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from workfence.config import References
from workfence.fence import fence_options
from workfence.git import find_checkout
from workfence.process import Stop
from workfence.references import held_references

FILES_PER_FOLDER = 100


def make_repository(checkout: Path, worktree: Path, files: int, env: dict[str, str]) -> None:
    for number in range(files):
        path = checkout / f"folder{number // FILES_PER_FOLDER}" / f"file{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{number}\n")
    # Git rereads every file that is as new as its index, which a working repository seldom has.
    time.sleep(1.1)
    git = [
        "git",
        "-c",
        "user.name=Benchmark",
        "-c",
        "user.email=benchmark@example.invalid",
        "-c",
        "gc.auto=0",
    ]
    for step in (["init"], ["add", "."], ["commit", "-m", "Add files"], ["worktree", "add", str(worktree)]):
        subprocess.run([*git, *step], cwd=checkout, env=env, check=True, capture_output=True)


def measure(
    commands: dict[str, list[str]], runs: int, cwd: Path, env: dict[str, str]
) -> dict[str, list[float]]:
    """Seconds per run, after one warm-up. The commands take turns, so that load falls on all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs + 1):
        for name, argv in commands.items():
            start = time.perf_counter()
            result = subprocess.run(argv, cwd=cwd, env=env, capture_output=True, text=True)
            seconds[name].append(time.perf_counter() - start)
            if result.returncode:
                sys.exit(f"{name} failed: {result.stderr}")
    return {name: samples[1:] for name, samples in seconds.items()}


def measure_lookup(checkout: Path, store: Path, runs: int) -> list[float]:
    """Seconds to find and lock a fresh copy, which is too little to show between whole processes."""
    settings = References(repos={"itself": "."})

    def look_up() -> None:
        with held_references(settings, store, checkout, Stop(), lambda _, why: sys.exit(why)):
            pass

    return timeit.repeat(look_up, number=1, repeat=runs + 1)[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20_000, help="tracked files (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=20, help="timed runs of each (default: %(default)s)")
    args = parser.parse_args()
    if min(args.files, args.runs) < 1:
        parser.error("--files and --runs must be at least 1")
    if shutil.which("bwrap") is None:
        sys.exit("bubblewrap (bwrap) is not on PATH")

    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        checkout, worktree = home / "checkout", home / "worktree"
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "WORKFENCE_SANDBOX_MODE": "require"}
        make_repository(checkout, worktree, args.files, env)
        workfence = str(Path(sys.executable).with_name("workfence"))
        run = [workfence, "run", "--worktree", str(worktree), "--", "true"]
        commands = {
            "bare bubblewrap, same mounts": [
                "bwrap",
                *fence_options(find_checkout(checkout), worktree),
                "true",
            ],
            "`workfence run`": ["env", *run],
            "with a fresh reference copy": ["env", 'WORKFENCE_REFERENCES_REPOS={"itself": "."}', *run],
        }
        seconds = measure(commands, args.runs, checkout, env)
        lookup = measure_lookup(checkout, home / "references", args.runs)

    bare, wrapped, with_reference = seconds.values()
    seconds["added by workfence"] = [whole - part for whole, part in zip(wrapped, bare, strict=True)]
    seconds["added by the reference copy"] = [
        whole - part for whole, part in zip(with_reference, wrapped, strict=True)
    ]
    seconds["finding the copy, timed in-process"] = lookup
    print(f"| Running `true`: {args.files:,} files, {args.runs} runs | Median | Fastest | Slowest |")
    print("|---|--:|--:|--:|")
    for name, samples in seconds.items():
        print(
            f"| {name} | {statistics.median(samples):.4f} s | {min(samples):.4f} s | {max(samples):.4f} s |"
        )


if __name__ == "__main__":
    main()
