import pytest

from refsync.errors import RefsyncError
from refsync.readers.probe.help_text import as_markdown, without_rich_tags

CLICK = '''
    import datetime, enum, os, socket
    import click

    class Shade(enum.Enum):
        DARK = 1

    @click.group(context_settings={"help_option_names": ["-h", "--help"], "auto_envvar_prefix": "PAINT"})
    def cli():
        """Paint things."""

    @cli.command(context_settings={"ignore_unknown_options": True})
    @click.argument("walls", nargs=-1, required=True)
    @click.option("--dry/--wet", default=False, help="How.")
    @click.option("-c", "--coats", type=click.IntRange(1, 3), default=2, envvar="COATS")
    @click.option("--shade", type=click.Choice(Shade, case_sensitive=False), default=Shade.DARK)
    @click.option("--debug", is_flag=True, hidden=True)
    @click.option("--jobs", default=os.cpu_count() + 1)
    @click.option("--host", default=socket.gethostname())
    @click.option("--day", default=str(datetime.date.today()))
    @click.option("--brush", default=object(), type=click.UNPROCESSED)
    @click.option("--api-key", default="hunter2")
    @click.option("--into", default=os.getcwd())
    def apply(**_):
        """Apply paint.

        \\b
        paint apply north
          --dry
        \\f
        :param walls: not for users
        """
        open("ran", "w")

    cli.add_command(apply, "a")
    cli.add_command(click.Command("secret", hidden=True))
    cli.add_command(click.Group("tins", [click.Command("list", deprecated=True)]))
'''

ARGPARSE = """
    import argparse, sys

    def main(argv):
        early = argparse.ArgumentParser(add_help=False)
        early.add_argument("--config", default="a.ini", help="Read %(default)s, 100%% of it.")
        early.parse_known_args(argv)
        parser = argparse.ArgumentParser(prog="tool", parents=[early], description="Run %(prog)s.")
        commands = parser.add_subparsers(metavar="COMMAND")
        run = commands.add_parser("run", aliases=["r"], help="Run it.")
        run.add_argument("files", nargs="*", help="What.")
        run.add_argument("--mode", choices={"b", "a"}, required=True)
        run.add_argument("--size", type=int, nargs=2, metavar=("W", "H"))
        run.add_argument("--color", action=argparse.BooleanOptionalAction, default=True, help="Tint.")
        run.add_argument("--no-cache", action="store_false")
        run.add_argument("-v", action="count", default=0)
        run.add_argument("--out", type=argparse.FileType("w"), default=sys.stdout)
        run.add_argument("--trace", help=argparse.SUPPRESS)
        commands.add_parser("hidden", help=argparse.SUPPRESS)
        commands.add_parser("unlisted")
        try:
            parser.parse_args(argv)
        except Exception:
            pass
        open("ran", "w")

    if __name__ == "__main__":
        main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def paint(module_project):
    files = {
        "pyproject.toml": '[project.scripts]\npaint = "painter.launch:main"',
        "painter/commands.py": CLICK,
        "painter/launch.py": "def main():\n    from painter.commands import cli\n    cli()",
    }
    return module_project.write(files).entries("cli", python="painter.launch:main")


def test_click_commands_are_named_after_the_script(paint, module_project):
    assert list(paint) == ["paint", "paint apply", "paint tins", "paint tins list"]
    assert module_project.entries("cli", python="painter.commands:cli") == paint
    assert all(entry["options"][-1]["flags"] == ["-h", "--help"] for entry in paint.values())
    assert paint["paint tins list"]["deprecated"] is True
    assert not (module_project.root / "ran").exists()


def test_a_click_command(paint):
    command = paint["paint apply"]
    assert command["description"] == "Apply paint.\n\n```text\npaint apply north\n  --dry\n```"
    assert (command["aliases"], command["passthrough"]) == (["a"], True)
    assert command["arguments"] == [{"name": "WALLS", "type": "string", "required": True, "multiple": True}]
    dry, coats, shade, *ambient, into, _ = command["options"]
    assert dry == {
        "flags": ["--dry", "--wet"],
        "opposites": ["--wet"],
        "description": "How.",
        "default": False,
        "env": ["PAINT_APPLY_DRY"],
    }
    assert (coats["type"], coats["default"]) == ("integer >= 1, <= 3", 2)
    assert coats["env"] == ["COATS", "PAINT_APPLY_COATS"]
    assert (command["hidden"], paint["paint"]["hidden"]) == (["--debug"], ["secret"])
    assert paint["paint"]["complete"] and "lenient" not in command
    assert (shade["choices"], shade["default"], into["default"]) == (["dark"], "dark", ".")
    assert [each["flags"][0] for each in ambient if "default" not in each] == [
        *("--jobs", "--host", "--day", "--brush", "--api-key")
    ]


@pytest.mark.parametrize("target", ["my_script:main", "my_script.py:main", "my_script.py"])
def test_an_argparse_parser_is_caught_inside_main(project, target):
    entries = project.write({"my_script.py": ARGPARSE}).entries("cli", python=target)
    assert list(entries) == ["tool", "tool run"]
    assert entries["tool"]["description"] == "Run tool."
    assert entries["tool"]["options"][1]["description"] == "Read a.ini, 100% of it."
    run = entries["tool run"]
    assert (run["description"], run["aliases"]) == ("Run it.", ["r"])
    assert (run["hidden"], entries["tool"]["hidden"]) == (["--trace"], ["hidden", "unlisted"])
    assert run["arguments"] == [{"name": "files", "description": "What.", "multiple": True}]
    assert run["options"][1:] == [
        {"flags": ["--mode"], "value": "MODE", "choices": ["a", "b"], "required": True},
        {"flags": ["--size"], "value": "W H", "type": "integer"},
        {
            "flags": ["--color", "--no-color"],
            "opposites": ["--no-color"],
            "description": "Tint.",
            "default": True,
        },
        {"flags": ["--no-cache"]},
        {"flags": ["-v"], "multiple": True},
        {"flags": ["--out"], "value": "OUT", "type": "file"},
    ]
    assert not (project.root / "ran").exists()


def test_a_script_that_parses_as_it_is_imported(project):
    code = "import argparse\nparser = argparse.ArgumentParser()\nparser.parse_args()\nopen('ran', 'w')"
    assert list(project.write({"tidy.py": code}).entries("cli", python="tidy:parser")) == ["tidy"]
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize(
    ("files", "keys", "name"),
    [
        ({}, {}, "my-app"),
        ({}, {"program": "go"}, "go"),
        ({"pyproject.toml": '[tool.poetry.scripts]\npo = "my_app:main"'}, {}, "po"),
        ({"setup.cfg": "[options.entry_points]\nconsole_scripts =\n    cfg = my_app:main\n[x]"}, {}, "cfg"),
        ({"setup.py": "setup(entry_points={'console_scripts': ['py=my_app:main']})"}, {}, "py"),
    ],
)
def test_the_name_of_a_parser_that_a_function_returns(project, files, keys, name):
    project.write(
        files | {"my_app.py": "import argparse\ndef build():\n    return argparse.ArgumentParser()"}
    )
    assert list(project.entries("cli", python="my_app:build", **keys)) == [name]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("main = 3", "not a command, a parser or a function"),
        ("def main(): pass", "returned without using click, Typer or argparse"),
        (
            "def main(): raise OSError('no disk')",
            r"failed before it parsed its arguments: OSError: no disk \(app.py:1",
        ),
    ],
)
def test_what_is_no_command_line_is_an_error(project, code, message):
    with pytest.raises(RefsyncError, match=message):
        project.write({"app.py": code}).read("cli", python="app:main")


def test_a_lazy_group_is_read_as_it_would_run(refsync, write):
    code = """
import click

class Lazy(click.Group):
    def resolve_command(self, context, words):
        return words[0], click.Command(words[0], params=[click.Option(["--deep"])]), words[1:]

cli = Lazy("dig", commands=[click.Command("hole")])
"""
    write({"dig.py": code})
    assert "--deep" in refsync("render", "cli", "dig:cli").stdout


def test_what_is_passed_where_click_is_called(project):
    code = """
        import click

        @click.group()
        def cli(): pass

        @cli.command(epilog="Try:\\n  brew steep -t")
        @click.option("--heat", default=80)
        @click.option("--milk", is_flag=False, flag_value="cow")
        def steep(): pass

        @cli.command()
        def boil(): pass

        def main(argv=None):
            settings = {"auto_envvar_prefix": "TEA", "default_map": {"steep": {"heat": 95}}}
            return cli.main(argv, "brew", standalone_mode=False, help_option_names=["-h"], **settings)
    """
    source = project.write({"app.py": code}).read("cli", python="app:main").source
    assert (source["order"], source["prefixes"]) == (["brew", "brew steep", "brew boil"], ["TEA_"])
    steep = source["entries"][-1]
    heat, milk, helping = steep["options"]
    assert (heat["default"], heat["env"], helping["flags"]) == (95, ["TEA_STEEP_HEAT"], ["-h"])
    assert (milk["value"], milk["value_optional"]) == ("[TEXT]", True)
    assert steep["epilog"] == "Try:\n\n```text\nbrew steep -t\n```"
    assert steep["description"] == steep["epilog"]  # where released templates look for it


def test_the_structure_of_an_argparse_parser(project):
    code = """
        import argparse, enum

        Pace = enum.Enum("Pace", {"SLOW": 1, "FAST": 2})
        Weave = enum.Enum("Weave", {"PLAIN": "plain"})

        def main():
            parser = argparse.ArgumentParser(prog="loom", usage="%(prog)s [options] JOB")
            dyes = parser.add_argument_group("Colour work:", "These need a bath.")
            either = dyes.add_mutually_exclusive_group(required=True)
            either.add_argument("-r", "--red", nargs="?")
            either.add_argument("--blue", action="store_true")
            parser.add_argument_group("Empty")
            parser.add_argument("--pace", type=Pace.__getitem__, choices=Pace, default=Pace.FAST)
            parser.add_argument("--weave", type=Weave, choices=Weave)
            jobs = parser.add_subparsers(title="Jobs", dest="job")
            jobs.add_parser("warp")
            jobs.add_parser("exec").add_argument("rest", nargs=argparse.REMAINDER)
            parser.set_defaults(job="warp")
            parser.parse_known_args()
    """
    entries = project.write({"app.py": code}).entries("cli", python="app:main")
    loom = entries["loom"]
    _, red, blue, pace, weave = loom["options"]
    assert loom["groups"] == [{"name": "Colour work", "description": "These need a bath."}, {"name": "Jobs"}]
    assert (red["group"], blue["group"], entries["loom warp"]["group"]) == ("Colour work",) * 2 + ("Jobs",)
    assert loom["exclusive"] == [{"names": ["--red", "--blue"], "required": True}]
    assert (red["value"], red["value_optional"]) == ("[RED]", True)
    assert (pace["choices"], pace["default"], weave["choices"]) == (["SLOW", "FAST"], "FAST", ["plain"])
    assert (loom["usage"], loom["default_command"], loom["complete"]) == ("loom [options] JOB", "warp", True)
    assert entries["loom warp"]["lenient"] and "lenient" not in entries["loom exec"]


@pytest.mark.parametrize(
    "code",
    [
        "class Lazy(click.Group):\n  def get_command(self, *_): pass\ncli = Lazy()",
        "from importlib.metadata import entry_points\ncli = click.Group()",
    ],
)
def test_a_group_that_can_grow_is_not_complete(project, code):
    entries = project.write({"app.py": f"import click\n{code}"}).entries("cli", python="app:cli")
    assert "complete" not in entries["app"]


def test_typer_panels_and_rich_tags(project):
    pytest.importorskip("typer")
    code = """
        import typer
        app = typer.Typer(rich_markup_mode="rich", add_completion=False)

        @app.command(rich_help_panel="Daily")
        def feed(fish: list[str], food=typer.Option("", help="[green]Pellets[/]", rich_help_panel="Diet")):
            "Feed the [italic]hungry[/italic] fish."

        @app.command()
        def clean(): pass
    """
    entries = project.write({"pond.py": code}).entries("cli", python="pond:app")
    feed = entries["pond feed"]
    assert (feed["description"], feed["group"]) == ("Feed the hungry fish.", "Daily")
    assert (feed["options"][0]["description"], feed["options"][0]["group"]) == ("Pellets", "Diet")
    assert feed["arguments"][0]["multiple"] and entries["pond"]["complete"]
    assert "group" not in entries["pond clean"]


def test_only_styles_are_rich_tags():
    text = r"[bold red]A[/] list[str] [note]b[/note] \[bold] host[/path] [] [link=https://a.example]c[/link]"
    assert without_rich_tags(text) == "A list[str] b [bold] host[/path] [] c"


FULL = "A line that is long enough to have been wrapped by its author"


@pytest.mark.parametrize(
    ("text", "keeps_lines", "markdown"),
    [
        ("\x1b[1mBold\x1b[0m move", False, "Bold move"),
        ("One\n    two.\n    ", False, "One\ntwo."),
        ("Do:\r\n  a 1\r\n\r\n  a 2\r\nEnd", False, "Do:\n\n```text\n  a 1\n\n  a 2\nEnd\n```"),
        ("Pick:\n  - a\n  - b", False, "Pick:\n\n- a\n- b"),
        ("Use:\n```sh\n  a\n```", True, "Use:\n```sh\n  a\n```"),
        ("one of:\na - x\nb - y", True, "one of:\n\n```text\na - x\nb - y\n```"),
        ("one of:\na - x\nb - y", False, "one of:\na - x\nb - y"),
        (f"{FULL}\nand ends.", True, f"{FULL}\nand ends."),
        (f"{FULL}\n{FULL}", True, f"```text\n{FULL}\n{FULL}\n```"),
        ("\n    One of:\n\n      a\n  b", True, "One of:\n\n```text\n    a\nb\n```"),
        ("STATUS\n======\nIt is 0.", True, "**STATUS**\n\nIt is 0."),
        ("It runs.\nIt stops.", True, "It runs.\n\nIt stops."),
        ("# all\n\n$ a --all", True, "```text\n# all\n\n$ a --all\n```"),
    ],
)
def test_help_text_as_markdown(text, keeps_lines, markdown):
    assert as_markdown(text, keeps_lines) == markdown
