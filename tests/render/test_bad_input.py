import json

import pytest

from refsync import yamltext
from refsync.errors import RefsyncError

SCHEMA = '{\n  "properties": {"a": {"description": "Déjà\\nvu", "default": "2020-01-02"}}\n}\n'
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)
MERGES = "a0: &a0 {k: 1}\n" + "".join(f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60))
REFUSED = {
    "broken": ("s.json", '{\n  "type": "object"\n?', "s.json:3:1: not valid JSON"),
    "a comment": ("s.json", "// note\n{}", "JSON has no comments"),
    "broken YAML": ("s.yaml", "type: object\nproperties: [a\n", "s.yaml:3:1: not valid YAML"),
    "repeated key": ("s.yaml", "type: object\ntype: array\n", "s.yaml:2:1: not valid YAML"),
    "empty": ("s.json", " \n", "s.json: the file is empty"),
    "only a comment": ("s.yaml", "# nothing\n", "s.yaml: the file is empty"),
    "a list": ("s.json", "[1]", "s.json: #: this is no JSON Schema"),
    "a config file": ("s.json", '{"name": "x", "description": "y"}', "this is no JSON Schema"),
    "a package file": (
        "s.json",
        '{"name": "x", "type": "module"}',
        's.json: #/type: `type` cannot be "module"',
    ),
    "a number for a schema": ("s.json", '{"properties": {"a": 5}}', "s.json: #/properties/a: a schema is"),
    "a list of properties": ("s.json", '{"properties": []}', "#/properties: `properties` must be an object"),
    "no target": (
        "s.json",
        '{"properties": {"a": {"$ref": "#/$defs/Nme"}}, "$defs": {"Name": {}}}',
        "#/properties/a: the reference `#/$defs/Nme` leads nowhere: there is no `Nme`. Did you mean `Name`?",
    ),
    "no anchor": ("s.json", '{"items": {"$ref": "#x"}}', "s.json: #/items: the reference `#x` leads nowhere"),
    "no file": ("s.json", '{"$ref": "gone.json"}', "`gone.json` leads nowhere: there is no such file"),
    "UTF-16": ("s.json", SCHEMA.encode("utf-16"), "s.json: the file is not UTF-8"),
    "half a character": ("s.json", '{"type": "string", "title": "\\ud800"}', "s.json: not valid JSON"),
    "deep": ("s.json", '{"items":' * 300 + "{}" + "}" * 300, "limit of 200 levels"),
    "very deep": ("s.json", "[" * 100_000, "limit of 200 levels"),
    "large": ("s.json", " " * 20_000_001, "limit of 20 MB"),
    "many values": ("s.yaml", "enum:\n" + "- 1\n" * 1_000_100, "limit of 1,000,000 values"),
    "very deep YAML": ("s.yaml", "[" * 1_000_000, "limit of 200 levels"),
    "aliases": ("s.yaml", BOMB, "limit of 1,000,000 values"),
    "merge keys": ("s.yaml", MERGES, "limit of 1,000,000 values"),
    "an alias to itself": ("s.yaml", "items: &a {items: *a}", "limit of 200 levels"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_bad_input_is_refused_with_its_place(case, write, refsync):
    name, content, message = REFUSED[case]
    write({name: content})
    result = refsync("render", "config", name)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("keyword", ["items", "not", "then", "additionalProperties"])
def test_nesting_up_to_the_limit_is_rendered(keyword, write, refsync):
    schema = {"description": "The end.", "type": "string"}
    for _ in range(195):
        schema = {keyword: schema, "if": True}
    write({"s.json": json.dumps({"properties": {"a": schema}})})
    result = refsync("render", "config", "s.json")
    assert (result.returncode, result.stderr) == (0, "")


def test_a_byte_order_mark_line_ends_and_yaml_change_nothing(write, refsync):
    as_yaml = (
        "properties:\r\n  a:\r\n    default: 2020-01-02\r\n    description: |-\r\n      Déjà\r\n      vu\r\n"
    )
    write({"a.json": SCHEMA, "b.json": "\ufeff" + SCHEMA.replace("\n", "\r\n"), "c.YML": "\ufeff" + as_yaml})
    pages = {
        refsync("render", "config", name, "--syntax", "json").stdout for name in ("a.json", "b.json", "c.YML")
    }
    assert len(pages) == 1
    assert "Déjà vu" in pages.pop()


@pytest.mark.parametrize(
    "text", ["- 1\n" * 60_000, "- &a\n" + "  - 1\n" * 30_000 + "- *a\n"], ids=["plain", "alias"]
)
def test_long_yaml_is_refused_before_it_is_parsed(text, monkeypatch):
    monkeypatch.setattr(yamltext, "MAX_VALUES", 50_000)
    monkeypatch.setattr(yamltext, "_reader", lambda: pytest.fail("the slow parser was started"))
    with pytest.raises(RefsyncError, match="over the limit"):
        yamltext.parse_yaml(text, "s.yaml")
