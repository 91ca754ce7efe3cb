"""Published programs: what their `--help` gives, against their completions or their own command tree."""

import json
import re
import subprocess
import sys

import pytest

from refsync.readers import read_source
from refsync.readers.spec import SourceSpec, Subject

pytestmark = pytest.mark.integration

UV = "uv==0.12.5"
NODE_RELEASES = ("@nestjs/cli@12.0.15", "c8@12.0.0")
# Loaded before a program, it prints commander's tree in place of parsing.
COMMANDER_TREE = """
import { Command } from "commander";
const tree = (command, name) => [
  [name, command.createHelp().visibleOptions(command).flatMap((o) => [o.short, o.long]).filter(Boolean)],
  ...command.commands.flatMap((each) => tree(each, `${name} ${each.name()}`)),
];
Command.prototype.parse = Command.prototype.parseAsync = function () {
  console.log(JSON.stringify(Object.fromEntries(tree(this, "nest"))));
  process.exit();
};
"""
YARGS_TABLE = """
const { key, alias } = require("./node_modules/c8/lib/parse-args").buildYargs().getOptions();
JSON.stringify([...Object.keys(key), ...Object.values(alias).flat()])
"""


@pytest.fixture(scope="module")
def node_folder(installed):
    def install(folder):
        yield ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *NODE_RELEASES]

    return installed(NODE_RELEASES, install)


def output(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True, timeout=120).stdout


def flags_by_command(program, folder):
    """Each command's own flags, and those that it inherits."""
    spec = SourceSpec("cli", "cli", command=[str(program)], timeout=600)
    entries = read_source(spec, Subject(folder)).source["entries"]
    return {
        entry["name"]: {
            flag
            for above in entries
            for option in above.get("options", ())
            if above is entry or (option.get("inherited") and entry["name"].startswith(above["name"] + " "))
            for flag in option["flags"]
        }
        for entry in entries
    }


def assert_agree(found, real, program, at_least):
    """`real` may hold hidden flags, so only those count that stand first on a line of the help."""
    assert {name: invented for name in found if (invented := found[name] - real[name])} == {}
    shown = []
    for name in found:
        text = subprocess.run([program, *name.split()[1:], "--help"], capture_output=True, text=True).stdout
        heads = " ".join(re.findall(r"^ {2,6}(-.*?)(?:  |$)", text, re.M))
        shown += [flag in found[name] for flag in real[name] & set(re.findall(r"[\w-]+", heads))]
    assert len(shown) >= at_least and sum(shown) >= 0.99 * len(shown)


@pytest.mark.needs("gh")
def test_gh_against_its_completion(tmp_path, monkeypatch):
    monkeypatch.setenv("GH_CONFIG_DIR", str(tmp_path))
    found = flags_by_command("gh", tmp_path)
    real = {}
    for name in found:
        offered = output("gh", "__complete", *name.split()[1:], "-")
        real[name] = {"--help", *re.findall(r"^-[\w-]+", offered, re.M)}
        if any(other.startswith(name + " ") for other in found) and name != "gh":
            below = re.findall(r"^[\w-]+(?=\t)", output("gh", "__complete", *name.split()[1:], ""), re.M)
            assert {f"{name} {word}" for word in below} <= found.keys()
    assert len(found) >= 145
    assert_agree(found, real, "gh", at_least=1100)


def test_uv_against_its_completion(installed, tmp_path):
    def install(folder):
        yield [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, UV]

    uv = installed(UV, install) / "bin/uv"
    cases = dict(
        re.findall(r'^ +(uv\w*)\)\n +opts="(.*)"', output(uv, "generate-shell-completion", "bash"), re.M)
    )
    found = flags_by_command(uv, tmp_path)
    assert len(found) == 62
    assert_agree(
        found, {name: set(cases[re.sub("[ -]", "__", name)].split()) for name in found}, uv, at_least=2500
    )


@pytest.mark.needs("npm")
def test_a_commander_program_against_its_tree(node_folder, tmp_path):
    nest, hook = node_folder / "node_modules/.bin/nest", node_folder / "tree.mjs"
    hook.write_text(COMMANDER_TREE)
    tree = json.loads(output("node", "--import", hook, nest, "--help", cwd=tmp_path))
    found = flags_by_command(nest, tmp_path)
    assert found.keys() == tree.keys()
    assert_agree(found, {name: set(flags) for name, flags in tree.items()}, nest, at_least=120)


@pytest.mark.needs("npm")
def test_a_yargs_program_against_its_table_of_options(node_folder, tmp_path):
    c8 = node_folder / "node_modules/.bin/c8"
    found = flags_by_command(c8, tmp_path)
    assert list(found) == ["c8", "c8 check-coverage", "c8 report"]
    keys = json.loads(output("node", "-p", YARGS_TABLE, cwd=node_folder))
    real = {f"-{key}" if len(key) == 1 else f"--{key}" for key in keys}
    assert_agree(found, dict.fromkeys(found, real), c8, at_least=100)
