"""Times all the prose rules on a large manual, beside Vale with one rule, whole process.

Usage: python benchmarks/rules.py [WORKLOADS]
"""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from timing import REFSYNC, SHARED, run
from vocabulary import PHRASES, RUNS, measure, prepare, refsync_places, vale_places

PAGES = 320
PAGE_BYTES = 4400
SECTIONS = 60
KEYS = ("retry_limit", "cache_size", "poll_seconds", "queue_depth", "batch_rows", "idle_minutes", "max_hops")
PROGRAM = """\
import argparse, os

def main():
    os.environ.get("ACME_CACHE_DIR", "cache")
    parser = argparse.ArgumentParser(prog="acme")
    commands = parser.add_subparsers()
    for number in range(60):
        command = commands.add_parser(f"part{number}")
        command.add_argument("--pace", choices=["slow", "fast"], default="slow")
        command.add_argument("--dry-run", action="store_true")
    parser.parse_args()
"""


def write_subject(folder: Path) -> None:
    keys = {key: {"type": "integer", "default": number} for number, key in enumerate(KEYS)}
    section = {"type": "object", "additionalProperties": False, "properties": keys}
    schema = {"properties": {f"part{number}": section for number in range(SECTIONS)}}
    (folder / "schema.json").write_text(json.dumps(schema))
    (folder / "acme.py").write_text(PROGRAM)
    sources = {
        "config": {"kind": "config", "file": "schema.json", "syntax": "toml"},
        "cli": {"kind": "cli", "python": "acme.py:main"},
        "env": {"kind": "env", "scan": ["acme.py"], "prefix": "ACME_"},
    }
    manifest = {
        "version": 1,
        "sources": sources,
        "prose": {"retired": PHRASES, "disable": ["undescribed-variable"]},
    }
    (folder / "reference.yaml").write_text(json.dumps(manifest))


def reference(part: str, *, is_stale: bool) -> str:
    """A table, examples and commands, as a manual has them. A stale one has one wrong default."""
    rows = [
        f"| `{key}` | `{n + (is_stale and not n)}` | What `{part}.{key}` does. |"
        for n, key in enumerate(KEYS)
    ]
    examples = [f"Set `{key}` in `acme.toml`:\n\n```toml\n[{part}]\n{key} = 5\n```" for key in KEYS[:3]]
    command = f"```sh\nACME_CACHE_DIR=x acme {part} --pace fast --dry-run\n```"
    table = "\n".join(["| Key | Default | Meaning |", "| --- | --- | --- |", *rows])
    return "\n\n".join(
        [f"## `[{part}]`", table, *examples, command, command, "`--pace` defaults to `slow`.\n"]
    )


def write_manual(folder: Path) -> int:
    """Cuts each page to make room for its reference. Returns how many findings there are to be."""
    chance, stale = random.Random(1), 0
    for page in sorted((folder / "docs").rglob("*.md")):
        stale += (is_stale := chance.random() < 0.05)
        added, paragraphs = reference(f"part{chance.randrange(SECTIONS)}", is_stale=is_stale), []
        for paragraph in page.read_text().split("\n\n"):
            if len("".join(paragraphs)) + len(added) < PAGE_BYTES - 100 or any(
                p in paragraph for p in PHRASES
            ):
                paragraphs.append(paragraph)
        page.write_text("\n\n".join([*paragraphs, added]))
    return stale


def main() -> None:
    workloads = Path(sys.argv[1]) if sys.argv[1:] else SHARED / "workloads"
    if not (workloads / "pages.py").is_file():
        sys.exit(f"{workloads} has no pages.py. Give the folder of workloads as the argument.")
    tools = {"refsync": ([str(REFSYNC), "check", "--prose-only", "--format", "json"], refsync_places)}
    if vale := shutil.which("vale"):
        tools["Vale"] = ([vale, "--no-global", "--output=JSON", "docs"], vale_places)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        phrases = prepare(folder, workloads, PAGES)
        planted = {"Vale": phrases, "refsync": phrases + write_manual(folder)}
        write_subject(folder)
        run([REFSYNC, "build"], cwd=folder)
        size = sum(page.stat().st_size for page in (folder / "docs").rglob("*.md"))
        # The tools take turns, so that load falls on both alike.
        rounds = [{t: measure(argv, folder, read) for t, (argv, read) in tools.items()} for _ in range(RUNS)]
    results = {tool: sorted(each[tool] for each in rounds)[RUNS // 2] for tool in tools}
    print(f"{PAGES} pages, {size / 1e6:.1f} MB.\n")
    print("| Tool | Rules | Findings | Time | Peak memory |\n| --- | --- | --- | --- | --- |")
    for tool, result in results.items():
        if len(result.places) != planted[tool]:
            sys.exit(f"{tool} does not find the {planted[tool]} planted faults: {result.places}")
        rules = "all" if tool == "refsync" else "one"
        print(f"| {tool} | {rules} | {planted[tool]} | {result.seconds:.2f} s | {result.megabytes:.0f} MB |")
    if vale:
        ratio = results["refsync"].seconds / results["Vale"].seconds
        print(f"\nrefsync takes {ratio:.1f} times Vale's time (median of {RUNS} runs). The target is 2.")
    else:
        print("\nVale is not on PATH, so there is no comparison.")


if __name__ == "__main__":
    main()
