"""The `refsync` command: the only code that prints or exits."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TextIO

import click

from refsync import __version__, api
from refsync.errors import RefsyncError
from refsync.kinds import KINDS
from refsync.render.options import CHOICES
from refsync.reports import FORMATS, as_json, count

_SCHEMAS = Path(__file__).with_name("formats")


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status. `--help`, `--version` and a wrong command line raise SystemExit instead."""
    statuses: list[int] = []
    try:
        refsync.main(argv, "refsync", obj=statuses)
    except SystemExit:
        if not statuses:
            raise
    return statuses[0]


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keeps the words after `--` apart for `render`, and takes the start of a long flag for the flag."""
        split = args.index("--") if "--" in args else len(args)
        flags = [flag for each in self.get_params(ctx) for flag in each.opts]
        words = []
        for word in args[:split]:
            start, equals, value = word.partition("=")
            meant = [flag for flag in flags if start.startswith("--") and flag.startswith(start)]
            words.append(meant[0] + equals + value if len(meant) == 1 else word)
        ctx.meta["program"] = args[split + 1 :]
        return super().parse_args(ctx, words if self.name == "render" else words + args[split:])

    def invoke(self, ctx: click.Context) -> None:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        for name in {"SIGTERM", "SIGHUP"} & vars(signal).keys():  # so that sources' programs stop too
            if signal.getsignal(number := getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
        gc.set_threshold(200_000)  # a run builds many objects and frees few
        try:
            status = super().invoke(ctx) or 0
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = 128 + signal.SIGPIPE
        except (RefsyncError, OSError) as error:
            _show_progress(())
            print(f"refsync: error: {error}", file=sys.stderr)
            status = 2
        except KeyboardInterrupt:
            _show_progress(())
            status = 128 + signal.SIGINT
        gc.freeze()  # spares the exit a last collection
        ctx.obj.append(status)


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 clean; 1 drift, findings or a breaking change; 2 could not run.",
)
@click.version_option(__version__, message="%(prog)s %(version)s", help="Print the version.")
def refsync() -> None:
    """Generate reference docs from a program, and fail when any page disagrees with the code."""


refsync.command_class = _Command


def _choice(flag: str, choices: Sequence[str], about: str) -> Callable[[Any], Any]:
    return click.option(flag, type=click.Choice(choices), default=choices[0], show_default=True, help=about)


_manifest = click.option(
    "--manifest", metavar="FILE", help="The manifest. By default, reference.yaml here or in a folder above."
)


@refsync.command()
@_choice("--format", list(FORMATS), "How to report.")
def audit(format: str) -> int:
    """Find what is stale in this project's docs. Needs no manifest, and writes nothing.

    It looks for sources and docs as `init` does, so it imports the project's Python code and runs its built
    programs with `--help`. If there is a manifest, it uses that, and also lists what the baseline holds.
    """
    print("refsync: this runs the project's code, as its tests would. Nothing is written.", file=sys.stderr)
    root, findings, warnings, sources, pages = api.audit()
    _warn(warnings)
    if not pages and not findings:
        raise RefsyncError("no page was checked: there are no docs here that refsync can read")
    if format == "json":
        sys.stdout.write(as_json(findings, root, sources=sources, pages=pages, not_read=warnings))
    else:
        sys.stdout.write(FORMATS[format](findings, root))
        print("".join(f"Read {source}.\n" for source in sources), end="")
        found = f"{count(len(findings), 'finding')} in {count(len(pages), 'page')}"
        print(f"{found}." if sources else f"No source was read, so only paths were checked: {found}.")
    return int(bool(findings))


@refsync.command()
@click.option("--checks-only", is_flag=True, help="Check the hand-written docs, and generate no page.")
def init(checks_only: bool) -> None:
    """Look at the project and write a working reference.yaml.

    Today's findings go into a baseline, so that the check passes now and fails on any new one.
    """

    def done(report: api.Report) -> None:
        _warn(report.warnings)
        _list_written(report, "wrote")
        if report.findings:
            print(f"The baseline holds {count(len(report.findings), 'finding')}. `refsync audit` lists them.")
        print(f"Read reference.yaml, then run `refsync {'check' if checks_only else 'build'}`.")

    api.init(checks_only=checks_only, done=done)


@refsync.command()
@_manifest
def build(manifest: str | None) -> int:
    """Write every output of the manifest, then report prose findings."""
    report = api.build(manifest or ".", progress=_show_progress)
    _list_written(report, "wrote")
    return _report(
        report, "text", f"{len(report.written)} of {count(len(report.outputs), 'output')} changed; "
    )


@refsync.command()
@_manifest
@_choice("--format", list(FORMATS), "How to report.")
@click.option("--prose-only", is_flag=True, help="Use the committed dataset; start no program.")
@click.option("--since", metavar="REF", help="Also flag names that the dataset has lost since this git ref.")
@click.option("--fix", is_flag=True, help="First apply the fixes that are certain.")
def check(manifest: str | None, format: str, **options: Any) -> int:
    """Report drift and prose findings. Writes nothing, unless it is to fix."""
    report = api.check(manifest or ".", progress=_show_progress, **options)
    _list_written(report, "fixed", sys.stderr if format == "json" else sys.stdout)
    in_sync = report.outputs and not report.findings
    return _report(report, format, f"{count(len(report.outputs), 'output')} in sync; " if in_sync else "")


@refsync.command()
@click.argument("kind", type=click.Choice(list(KINDS)), metavar="KIND")
@click.argument("target", required=False)
@click.option("--python", metavar="PATH", help="The subject's interpreter.")
@_choice("--format", ["markdown", "json"], "Whether to print the page or the dataset.")
@click.option("--syntax", type=click.Choice(["toml", "yaml", "json"]), help="The syntax of config examples.")
@click.option("--only", multiple=True, metavar="NAME", help="Show this name and what is below it.")
@click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this name and what is below it.")
@_choice("--dialect", CHOICES["dialect"], "The site builder to write for.")
@_choice("--layout", CHOICES["layout"], "A heading for each entry, or a compact table.")
@_choice("--order", CHOICES["order"], "The author's order, or the alphabet's.")
@_choice("--anchors", CHOICES["anchors"], "With `plain`, also give anchors such as `#port`.")
@click.option("--templates", metavar="DIR", help="Templates that override the built-in layout.")
@click.pass_context
def render(ctx: click.Context, /, **options: Any) -> None:
    """Print one source's page or dataset, without a manifest.

    TARGET is a file, a folder to scan, `module:attribute` or a URL. To read a program, give its command
    after `--` instead.
    """
    rendered = api.render(command=ctx.meta["program"], **options)
    _warn(rendered.warnings)
    sys.stdout.write(rendered.text)


@refsync.command()
@click.argument("base", required=False)
@_manifest
@_choice("--format", ["text", "markdown", "json"], "How to report.")
def diff(base: str | None, manifest: str | None, format: str) -> int:
    """List what changed since a commit, and what of that breaks users.

    BASE is a git ref. By default it is the latest tag, else HEAD.
    """
    from refsync.diff import entries_to_accept, report

    changes = api.diff(base, manifest or ".", progress=_show_progress)
    print(report(changes, format).rstrip("\n"))
    if advice := entries_to_accept(changes):
        print("\n" + advice, end="", file=sys.stderr)
    return int(any(change.breaking for change in changes))


@refsync.command()
@_manifest
@click.option("--prune", is_flag=True, help="Only drop the findings that are mended, and add none.")
def baseline(manifest: str | None, prune: bool) -> None:
    """Record today's findings, so that only new ones fail the check."""
    report = api.baseline(manifest or ".", prune=prune, progress=_show_progress)
    _warn(report.warnings)
    print(
        f"{os.path.relpath(report.root / report.outputs[0])} holds {count(len(report.findings), 'finding')}."
    )


@refsync.command()
@click.argument(
    "format",
    type=click.Choice(sorted(path.name.split(".")[0] for path in _SCHEMAS.iterdir())),
    metavar="FORMAT",
)
def schema(format: str) -> None:
    """Print the JSON Schema of one of refsync's formats."""
    sys.stdout.write((_SCHEMAS / f"{format}.schema.json").read_text("utf-8"))


@refsync.command()
def layout() -> None:
    """Print the built-in layout, to save as `macros.md.j2` in your templates folder and edit."""
    from refsync.render.templates import LAYOUTS

    sys.stdout.write((LAYOUTS / "macros.md.j2").read_text("utf-8"))


def _report(report: api.Report, format: str, lead: str) -> int:
    _warn(report.warnings)
    sys.stdout.write(FORMATS[format](report.findings, report.root))
    if format != "json":
        print(f"{lead}{count(len(report.findings), 'finding')}.")
    return int(bool(report.findings))


def _list_written(report: api.Report, verb: str, stream: TextIO | None = None) -> None:
    for path in report.written:
        print(f"{verb} {os.path.relpath(report.root / path)}", file=stream)


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        print(f"refsync: warning: {warning}", file=sys.stderr)


def _show_progress(waiting: Sequence[str]) -> None:
    if sys.stderr.isatty():
        line = f"reading {', '.join(waiting)}"[:78] if waiting else ""
        print("\r\x1b[K" + line, end="", file=sys.stderr, flush=True)
