import pytest

from refsync.errors import RefsyncError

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
        "description": "How.",
        "default": False,
        "env": ["PAINT_APPLY_DRY"],
    }
    assert (coats["type"], coats["default"], coats["env"]) == ("integer >= 1, <= 3", 2, ["COATS"])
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
    assert run["arguments"] == [{"name": "files", "description": "What.", "multiple": True}]
    assert run["options"][1:] == [
        {"flags": ["--mode"], "value": "MODE", "choices": ["a", "b"], "required": True},
        {"flags": ["--size"], "value": "W H", "type": "integer"},
        {"flags": ["--color", "--no-color"], "description": "Tint.", "default": True},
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
