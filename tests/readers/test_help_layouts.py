"""Help texts in the layout of each library, read without running anything."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refsync.readers.entries import compact
from refsync.readers.help.entries import command_entry
from refsync.readers.help.text import read_help
from refsync.readers.help.usage import program_name

COBRA = """
    Fires clay. To be quick, pass these options:
      --made-up   is only prose

    Usage:
      kiln fire [flags] <shelf>
      kiln fire [command]

    Aliases:
      fire, burn

    Finishing:
      glaze       Add a glaze
      second-pass fire it again

    Flags:
      -c, --cones int                how far to go (default 6)
          --mark string[="dot"]      how to sign (default: the potter's own)
          --tag strings              labels (default [a,b])
      -v, --verbose count            say more

    Additional help topics:
      kiln fire safety   How not to get burnt

    Use "kiln fire [command] --help" for more information about a command.
"""
GH = """
    Fire clay.

    USAGE
      kiln fire [<shelf>] [flags]

    ALIASES
      kiln burn

    DAILY COMMANDS
      glaze:       Add a glaze
      second-pass: Fire it again

    FLAGS
      -p, --pace string   How fast: {slow|fast} (default "slow")

    EXAMPLES
      $ kiln fire \\
        --made-up  top
"""
URFAVE = """
    NAME:
       kiln fire - Fire clay

    USAGE:
       kiln fire [command options] [shelf...]

    COMMANDS:
       glaze, g  Add a glaze
       later:
         cool  Let it cool

    OPTIONS:
       --tag value, -t value [ --tag value, -t value ]  labels [$KILN_TAG, $TAG]

       Heat

       --[no-]fan  move the air (default: true)
"""
CLAP = """
    Fire clay

    Usage: kiln fire [OPTIONS] <SHELF>...

    Arguments:
      <SHELF>...
              Where it stands

    Options:
      -p, --pace <PACE>
              How fast

              --made-up is no flag, though it starts a line.

              Possible values:
              - slow: Overnight
              - fast: By lunch

              [env: KILN_PACE=fast]
              [default: slow]

          --color[=<WHEN>]
              Tint [possible values: always, never] [aliases: colour]

    Noise:
      -v, --verbose...  Say more
"""
COMMANDER = """
    Usage: kiln fire|burn [options] [command]

    Fire clay

    Options:
      -p, --pace <speed>  how fast, which is a matter of taste and is set by
                          --made-up (choices: "slow", "very fast", default: "slow",
                          env: KILN_PACE)
      --mark [text]       how to sign (default: cwd)

    Commands:
      glaze|g [options] <colour>  Add a glaze that is so thick that it wraps
                                  around
"""
YARGS = f"""
    kiln fire <shelf>

    Fire clay

    Commands:
      kiln fire glaze [colour]  Add a glaze                 [default] [aliases: g]

    Positionals:
      shelf  Where it stands                                   [string] [required]

    Heat & air
      -c, --cones  How far?[number] [choices: 4, 6] [default: 6]
          --fan    Move the air        [deprecated: use --vent] [boolean] [default:
                                                                          false]
          --skip   What to leave                                [array] [default:
      ["{"a" * 76}
                                                                         aa","b"]]
"""
OCLIF = """
    Fire clay

    USAGE
      $ kiln fire SHELF -p slow|fast
        [--tag <value>...]

    ARGUMENTS
      SHELF  [default: top] Where it stands

    FLAGS
      -p, --pace=<option>  (required) [default: slow, env: KILN_PACE] How fast
                           <options: slow|fast>

    DESCRIPTION
      Fire clay

      It takes a day.

    COMMANDS
      fire glaze  Add a glaze
      fire:cool   Let it cool
"""
ARGPARSE = """
    usage: kiln fire [-h] [--pace {slow,fast}]
                     [--fan | --no-fan] [shelf ...]
                     {glaze,g,cool} ...

    Fire clay.

    positional arguments:
      shelf                 where it stands
      {glaze,g,cool}
        glaze (g)           add a glaze

    options:
      --pace {slow,fast}, -p {slow,fast}
                            how fast (default: slow)

    air:
      These need a vent.

      --fan, --no-fan       move it (default: False)
      -v                    say more (default: 2)
"""
CLICK = """
    Usage: kiln fire [OPTIONS] SHELF

      Fire clay.

    Options:
      -l, --loud / -q, --quiet  Chatter.
      --pace [slow|fast]        How fast.  [env var: PACE; default: slow; required]
"""
GO_FLAG = """
    Usage of kiln:
      -cones int
        \thow far to go (default 6)
      -v\tsay more
"""
SLOW_OR_FAST = {"choices": ["slow", "fast"], "default": "slow"}


def option(flags, description, **facts):
    return {"flags": flags.split(), "description": description, **facts}


def read(text):
    said = read_help(text, ("fire",))
    entry = command_entry("kiln", {"words": ("fire",)}, said)
    for key in ("options", "arguments"):
        entry[key] = [compact(each) for each in entry[key]]
    commands = [[" ".join(each["words"]), *each["aliases"]] for each in said.commands]
    return entry | {"commands": commands, "unread": said.unread}


LAYOUTS = {
    COBRA: {
        "aliases": ["burn"],
        "usage": "kiln fire [flags] <shelf>\nkiln fire [command]",
        "commands": [["fire glaze"], ["fire second-pass"]],
        "arguments": [{"name": "shelf", "required": True}],
        "options": [
            option("-c --cones", "how far to go", value="int", type="integer", default=6),
            option(
                "--mark", "how to sign (default: the potter's own)", value="[=string]", value_optional=True
            ),
            option("--tag", "labels", value="strings", type="string", multiple=True, default=["a", "b"]),
            option("-v --verbose", "say more", multiple=True),
        ],
    },
    GH: {
        "description": "Fire clay.",
        "epilog": "Examples:\n\n```text\n$ kiln fire \\\n  --made-up  top\n```",
        "aliases": ["burn"],
        "commands": [["fire glaze"], ["fire second-pass"]],
        "options": [option("-p --pace", "How fast", value="string", type="string", **SLOW_OR_FAST)],
    },
    URFAVE: {
        "description": "Fire clay",
        "commands": [["fire glaze", "g"], ["fire cool"]],
        "options": [
            option("--tag -t", "labels", value="value", multiple=True, env=["KILN_TAG", "TAG"]),
            option("--fan --no-fan", "move the air", opposites=["--no-fan"], default=True, group="Heat"),
        ],
    },
    CLAP: {
        "arguments": [
            {"name": "SHELF", "description": "Where it stands", "required": True, "multiple": True}
        ],
        "options": [
            option(
                "-p --pace",
                "How fast\n\n--made-up is no flag, though it starts a line.\n\n"
                "Possible values:\n\n- slow: Overnight\n- fast: By lunch",
                value="PACE",
                env=["KILN_PACE"],
                **SLOW_OR_FAST,
            ),
            option(
                "--color --colour", "Tint", value="[=WHEN]", value_optional=True, choices=["always", "never"]
            ),
            option("-v --verbose", "Say more", multiple=True, group="Noise"),
        ],
    },
    COMMANDER: {
        "description": "Fire clay",
        "usage": "kiln fire [options] [command]",
        "commands": [["fire glaze", "g"]],
        "complete": True,
        "options": [
            option(
                "-p --pace",
                "how fast, which is a matter of taste and is set by --made-up",
                value="speed",
                choices=["slow", "very fast"],
                default="slow",
                env=["KILN_PACE"],
            ),
            option("--mark", "how to sign (default: cwd)", value="[text]", value_optional=True),
        ],
    },
    YARGS: {
        "description": "Fire clay",
        "commands": [["fire glaze", "g"]],
        "default_command": "glaze",
        "complete": False,
        "hidden": ["--no-fan"],
        "arguments": [
            {"name": "shelf", "description": "Where it stands", "type": "string", "required": True}
        ],
        "options": [
            each | {"group": "Heat & air"}
            for each in (
                option("-c --cones", "How far?", value="VALUE", type="number", choices=["4", "6"], default=6),
                option("--fan", "Move the air", deprecated="use --vent"),
                option("--skip", "What to leave", value="VALUE", multiple=True, default=["a" * 78, "b"]),
            )
        ],
    },
    OCLIF: {
        "description": "Fire clay\n\nIt takes a day.",
        "usage": "kiln fire SHELF -p slow|fast [--tag <value>...]",
        "commands": [["fire glaze"], ["fire:cool"]],
        "arguments": [
            {"name": "SHELF", "description": "Where it stands", "default": "top", "required": True}
        ],
        "options": [
            option("-p --pace", "How fast", value="option", required=True, env=["KILN_PACE"], **SLOW_OR_FAST)
        ],
    },
    ARGPARSE: {
        "commands": [["fire glaze", "g"], ["fire cool"]],
        "groups": [{"name": "air", "description": "These need a vent."}],
        "arguments": [{"name": "shelf", "description": "where it stands", "multiple": True}],
        "options": [
            option("--pace -p", "how fast", value="VALUE", **SLOW_OR_FAST),
            option("--fan --no-fan", "move it", opposites=["--no-fan"], default=False, group="air"),
            option("-v", "say more", group="air"),
        ],
    },
    CLICK: {
        "description": "Fire clay.",
        "options": [
            option("-l --loud -q --quiet", "Chatter.", opposites=["-q", "--quiet"]),
            option("--pace", "How fast.", value="VALUE", env=["PACE"], required=True, **SLOW_OR_FAST),
        ],
    },
    GO_FLAG: {
        "options": [
            option("-cones", "how far to go", value="int", type="integer", default=6),
            option("-v", "say more"),
        ]
    },
}
NAMES = ("cobra", "gh", "urfave", "clap", "commander", "yargs", "oclif", "argparse", "click", "flag")


@pytest.mark.parametrize(("text", "expected"), LAYOUTS.items(), ids=NAMES)
def test_a_layout(text, expected):
    entry = read(text)
    assert {key: entry[key] for key in expected} == expected
    assert not entry["unread"]
    dressed = textwrap.dedent(text).replace("--", "\x1b[1m--\x1b[0m").replace("\n", " \r\n")
    assert read(textwrap.dedent(text).replace("\n", "\r").replace(" ", "\xa0")) == entry
    assert read(dressed) == entry == read(textwrap.indent(text, " "))


@pytest.mark.parametrize(
    ("row", "facts"),
    [
        ("--vent on|off[=on]  T", {"value": "[=on|off]", "value_optional": True}),
        ('--tag value  T (default: "a", "b")', {"default": ["a", "b"], "description": "T"}),
        ("--tag N  T (default: ['a', 'b c'])", {"default": ["a", "b c"], "description": "T"}),
        (
            '--tip [n]  T (default: 1, preset: "2", env: TIP)',
            {"default": 1, "description": 'T (preset: "2")'},
        ),
    ],
)
def test_a_remark(row, facts):
    assert facts.items() <= read(f"Usage: kiln fire\n\nOptions:\n  {row}")["options"][0].items()


def test_yargs_gives_a_flag_without_a_type_the_next_word_and_takes_other_spellings():
    entry = read("kiln fire\n\nOptions:\n  --help  Show help  [boolean]\n  --top-shelf  Where\n")
    assert entry["options"][1] == option("--top-shelf", "Where", value="[VALUE]", value_optional=True)
    assert {"--topShelf", "--no-top-shelf"} <= set(entry["hidden"])


def test_a_flag_may_run_a_command():
    entry = read("Usage: kiln fire [COMMAND]\n\nCommands:\n  sync, -S, --sync  Catch up\n")
    assert (entry["commands"], entry["hidden"]) == ([["fire sync", "-S", "--sync"]], ["-S", "--sync"])


def test_oclif_lists_the_choices_of_an_argument_first():
    entry = read("USAGE\n  $ kiln fire PACE\n\nARGUMENTS\n  PACE  (slow|fast) [default: slow] How fast\n")
    assert entry["arguments"] == [
        {"name": "PACE", "required": True, "description": "How fast"} | SLOW_OR_FAST
    ]


def test_a_row_that_is_not_understood_is_no_flag_and_no_command():
    entry = read("""
        Usage: kiln fire [command]

        Options:
          --fan  Move the air
          --vent was taken out last year

        Commands:
          --all     Everything
          ../other  Elsewhere
          ...       See the manual
    """)
    assert ([each["flags"] for each in entry["options"]], entry["commands"]) == ([["--fan"]], [])
    assert entry["unread"] == ["--vent was taken out last year", "--all", "../other", "..."]


def test_a_layout_that_is_not_known_is_reported():
    entry = read("Usage: kiln fire\n\n╭─ Options ─╮\n│ --fan  Air │\n╰───────────╯\n")
    assert (entry["options"], entry["unread"]) == ([], ["--fan"])


LINES = sorted({line for text in LAYOUTS for line in textwrap.dedent(text).splitlines()})


@given(st.lists(st.sampled_from(LINES) | st.text(" -[]<>(){}|,:=.$a\t", max_size=20), max_size=30))
def test_any_text_is_read_and_gives_only_words_that_it_holds(lines):
    text = "\n".join(lines)
    entry = read(text)
    for each in entry["options"]:
        assert all(flag.lstrip("-").removeprefix("no-") in text for flag in each["flags"])
    assert all(word.split()[-1] in text and "-" not in word.split()[-1][0] for word, *_ in entry["commands"])


@pytest.mark.parametrize(
    ("usage", "command", "name"),
    [
        ("uh [options]", "node dist/cli.js", "uh"),
        ("/opt/bin/kiln [flags]", "./run", "kiln"),
        ("node kiln.js [options]", "node bin/kiln.js", "kiln"),
        ("cli.js [options]", "npx -y @clay/kiln@1.2", "kiln"),
        ("python -m kiln [-h]", "python -m kiln", "kiln"),
        ("__main__.py [-h]", "uv run kiln", "kiln"),
        ("gh pr <command>", "gh pr", "gh pr"),
        ("", "bin/kiln.exe --plain", "kiln"),
    ],
)
def test_the_name_of_a_program(usage, command, name):
    assert program_name([usage] if usage else [], command.split()) == name


def test_rows_may_repeat_words_that_are_part_of_the_source_s_command():
    said = read_help("USAGE\n  $ kiln fire COMMAND\n\nCOMMANDS\n  fire glaze  Add a glaze\n  a b  Not one\n")
    assert ([each["words"] for each in said.commands], said.unread) == ([("glaze",)], ["a b"])


def test_usage_and_commands_may_stand_at_the_margin():
    said = read_help(
        "Usage:\nkiln [command]\n\nAvailable Commands:\nfire        Fire clay\nsecond-pass Fire it again\n"
        "\nFlags:\n  -v, --verbose   say more\n"
    )
    assert said.usage == ["kiln [command]"]
    assert [each["words"] for each in said.commands] == [("fire",), ("second-pass",)]


def test_a_sentence_below_the_heading_of_the_commands_is_no_command():
    said = read_help("Usage: kiln COMMAND\n\nCommands:\nsee the manual for these\n")
    assert (said.commands, said.unread) == ([], ["see the manual for these"])
