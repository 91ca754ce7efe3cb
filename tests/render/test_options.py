"""What a page shows, in what order, and over how many files."""

import json
import posixpath
import re
import tomllib

import pytest
from ruamel.yaml import YAML

from refsync import api
from refsync.kinds import KINDS, resolve
from refsync.kinds.facts import entry_facts, source_facts
from refsync.model.items import Item
from refsync.model.sources import Source
from refsync.render.options import Options
from refsync.render.renderer import Renderer
from refsync.render.templates import LAYOUTS

TEXT = {"type": "string"}
TLS = {"$ref": "#/$defs/Tls"}
SCHEMA = {
    "properties": {
        "old": {"deprecated": True},
        "port": {"type": "integer", "default": 80, "description": "Where | to listen.\n\n- one\n- two"},
        "server": {"properties": {"tls": TLS, "host": TEXT}},
        "client": {"properties": {"tls": TLS}},
        "debug_dump": {"type": "boolean"},
    },
    "$defs": {"Tls": {"properties": {"key": {"description": "The key."}, "cert": TEXT}}},
}


def option(*flags, **keys):
    return {"flags": list(flags), **keys}


HELP = option("-h", "--help", description="Show this.")
COMMANDS = {
    "kind": "cli",
    "order": ["farm", "farm plough", "farm barn", "farm barn sweep"],
    "entries": [
        {"name": "farm", "default_command": "plough", "options": [HELP], "epilog": "See the almanac."},
        {"name": "farm barn", "description": "Barn jobs."},
        {"name": "farm barn sweep", "description": "Sweep."},
        {
            "name": "farm plough",
            "arguments": [{"name": "FIELD", "required": True, "multiple": True}],
            "options": [
                option("--fast"),
                option("--slow"),
                option("--loud", "--quiet", opposites=["--quiet"]),
                option("--depth", value="INTEGER", type="integer", group="Blade"),
            ],
            "groups": [{"name": "Blade", "description": "Mind your fingers."}],
            "exclusive": [{"names": ["--fast", "--slow"], "required": True}],
        },
    ],
}


@pytest.fixture
def build(write):
    """The files that a manifest's pages make, from a schema and its notes."""

    def build_pages(*pages, notes="", schema=SCHEMA, files={}):  # noqa: B006
        source = {"kind": "config", "file": "s.json", "notes": "notes.yaml"}
        manifest = {
            "version": 1,
            "sources": {"config": source},
            "datasets": {"web": "web.json"},
            "pages": [
                page if page.keys() & {"template", "mirror"} else {"source": "config"} | page
                for page in pages
            ],
        }
        root = write(
            {"reference.yaml": json.dumps(manifest), "s.json": json.dumps(schema), "notes.yaml": notes}
            | files
        )
        return {path: (root / path).read_text() for path in api.build(root).outputs}

    return build_pages


def headings(text):
    return [re.sub(r"<a.*|`", "", line) for line in re.findall(r"(?m)^##+ (.*)", text)]


def anchors(text):
    return re.findall(r'<a id="(.*?)">', text)


def rows(files):
    return {row["name"]: row.get("link") for row in json.loads(files["web.json"])["rows"]}


def dead_links(files):
    found = [
        (posixpath.normpath(posixpath.join(posixpath.dirname(path), page)) if page else path, anchor)
        for path, text in files.items()
        for page, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text)
    ]
    found += [link.split("#") for link in rows(files).values()]
    return [(page, anchor) for page, anchor in found if anchor not in ["", *anchors(files[page])]]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("source", ["port", "server", "client", "debug_dump", "old"]),
        ("name", ["client", "debug_dump", "port", "server", "old"]),
    ],
)
def test_keys_are_in_order_with_deprecated_ones_last(order, expected, render):
    assert [name for name in headings(render(SCHEMA, order=order).text) if "." not in name] == expected


def test_no_order_moves_an_anchor(render):
    properties = SCHEMA["properties"] | {"Port": TEXT}
    forward, backward = (
        set(re.findall(r"(?m)^#+ (.*)", render(SCHEMA | {"properties": dict(each)}).text))
        for each in (properties.items(), reversed(properties.items()))
    )
    assert forward == backward
    assert {'`Port`<a id="config.Port"></a>', '`client.tls.key`<a id="config.client.tls.key"></a>'} < forward


def test_groups_have_headings_and_text(build):
    notes = "port: {group: {name: Network, description: How to reach it.}}\n'debug_*': {group: Debugging}"
    page = build({"output": "a.md", "exclude": ["server", "client"]}, notes=notes)["a.md"]
    assert headings(page) == ["old", "Network", "port", "Debugging", "debug_dump"]
    assert "## Network\n\nHow to reach it.\n\n### `port`" in page


def test_a_shape_moves_when_its_key_is_left_out(render, show_on_github):
    page = show_on_github(render(SCHEMA, exclude=["client"]).text)
    assert page.under("server.tls.key").startswith("The key.")
    page.check_links()


def test_a_key_of_a_shared_shape_can_be_left_out_under_one_name(render):
    found = headings(render(SCHEMA, exclude=["server.tls.key"]).text)
    assert [name for name in found if ".tls." in name] == [
        "server.tls.cert",
        "client.tls.key",
        "client.tls.cert",
    ]


def test_an_internal_name_is_only_for_templates_that_ask(build):
    template = "{{ item('config', 'debug_dump').type }} {{ link('config', 'debug_dump') }}"
    template += " {{ link('config', 'port') }}"
    files = build(
        {"output": "a.md", "exclude": ["port"]},
        {"output": "b.md", "template": "b.j2"},
        notes="debug_dump: {status: internal}",
        files={"b.j2": template},
    )
    assert "debug_dump" not in files["a.md"]
    assert files["b.md"].endswith("boolean `debug_dump` `port`\n")
    assert rows(files).keys().isdisjoint({"debug_dump", "port"})


def test_an_internal_name_is_shown_where_it_is_named_in_full(build):
    pages = {"output": "a.md", "only": ["debug_dump"]}, {"output": "b.md", "only": ["*"]}
    files = build(*pages, notes="debug_dump: {status: internal}")
    assert ("debug_dump" in files["a.md"], "debug_dump" in files["b.md"]) == (True, False)


def test_notes_give_facts_and_keep_old_anchors(build, show_on_github):
    notes = "server: {formerly: daemon}\nserver.host: {type: hostname, default: here, since: '1.10'}"
    page = build({"output": "a.md"}, notes=notes)["a.md"]
    assert 'Type: hostname · Default: "here" Since: 1.10' in show_on_github(page).under("server.host")
    assert '"host": "here"' in page
    assert {"config.daemon", "config.daemon.host"} < set(anchors(page))


def test_plain_anchors_are_added(render):
    found = anchors(render(SCHEMA, anchors="plain").text)
    assert {"config.port", "port", "server.host", "serverhost", "host"} < set(found)
    assert len(found) == len(set(found))


def test_a_table_loses_no_fact(render, show):
    text = render(SCHEMA, layout="table").text
    page = show(text)
    page.check_links()
    assert anchors(text) == anchors(render(SCHEMA).text)
    cells = [cell.get_text(" ").split() for cell in page.soup.select("tbody tr")[0].select("td")]
    assert [" ".join(cell) for cell in cells] == ["port", "integer", "80", "Where | to listen. • one • two"]


@pytest.mark.parametrize("layout", ["sections", "table"])
@pytest.mark.parametrize(("output", "folder"), [("docs/a.md", "docs/a"), ("docs/index.md", "docs")])
def test_a_split_source_has_an_index_and_working_links(output, folder, layout, build):
    files = build(
        {"output": output, "split": True, "layout": layout},
        {"output": "b.md", "template": "b.j2"},
        notes="port: {group: Index}",
        files={"b.j2": "{{ link('config', 'server.host') }}"},
    )
    assert f"({folder}/server.md#config.server.host)" in files["b.md"]
    assert "(client.md#config.client.tls)" in files[f"{folder}/server.md"]
    assert rows(files)["debug_dump"] == f"{output}#config.debug_dump"
    assert rows(files)["port"].startswith(f"{folder}/index-")
    assert dead_links(files) == []


def test_a_split_page_does_not_replace_another(build):
    with pytest.raises(api.RefsyncError, match=r"a/server\.md"):
        build({"output": "a.md", "split": True}, {"output": "a/server.md"})


def test_front_matter_goes_on_pages_and_mirrors(build):
    files = build(
        {
            "output": "a.md",
            "split": True,
            "front_matter": {"title": "All: of it", "slug": "/all", "draft": False},
        },
        {"output": "b.md", "mirror": "c.md", "front_matter": {"weight": 2}},
        files={"c.md": "---\ntitle: C\nweight: 1\n---\n# C\n"},
    )
    assert files["a.md"].startswith("---\ntitle: 'All: of it'\nslug: /all\ndraft: false\n---\n\n# ")
    assert files["a/server.md"].startswith("---\ntitle: server\ndraft: false\n---\n")
    assert files["b.md"].startswith("---\ntitle: C\nweight: 2\n---\n\n# C\n")


def test_a_built_in_page_to_rst_is_refused_with_the_way_round(build):
    with pytest.raises(api.RefsyncError, match="dialect: myst"):
        build({"output": "docs/env.rst"})


def test_noise_is_left_out(render):
    key = {"type": ["array", "null"], "items": {"type": ["string", "null"]}, "default": None, "x-vendor": 1}
    schema = {"properties": {"a": key, "b": True, "c": {"enum": [1, None]}}, "additionalProperties": False}
    text = render(schema, syntax="toml").text
    assert "`list of string`" in text
    assert re.findall("null|x-vendor|any|Other keys", text) == []


@pytest.mark.parametrize(
    ("syntax", "parse", "expected"),
    [
        ("toml", tomllib.loads, {"jobs": [{}]}),
        ("yaml", YAML(typ="safe").load, {"jobs": [{"run": "<string>"}]}),
        ("json", json.loads, {"jobs": [{"run": "<string>"}]}),
    ],
)
def test_a_key_without_a_default_is_shown_in_its_place(syntax, parse, expected, render):
    schema = {"properties": {"jobs": {"items": {"properties": {"run": TEXT}}}}}
    [block] = re.findall(rf"(?s)```{syntax}\n(.*?)```", render(schema, syntax=syntax).text)
    assert re.search(r"run.*<string>", block)
    assert parse(block) == expected


@pytest.mark.parametrize("layout", ["sections", "table"])
def test_long_lists_are_folded_and_whole(layout, render, show):
    values = [f"*v|{n}*" for n in range(1000)]
    schema = {"properties": {"a": {"items": {"enum": values}}, "b": {"default": values}}}
    folded = show(render(schema, layout=layout).text).soup.select("details")
    assert [each.summary.get_text() for each in folded] == ["1,000 values", "1,000 items"]
    assert all('"*v|999*"' in each.get_text() for each in folded)


@pytest.fixture
def page_of(tmp_path):
    """The page of a source as the dataset stores it."""

    def page(stored, **options):
        return Renderer(resolve({"sources": {"it": stored}}), tmp_path).page("it", "", Options(**options))

    return page


@pytest.mark.parametrize("layout", ["sections", "table"])
def test_a_command_is_shown_as_it_is_typed(layout, page_of):
    page = page_of(COMMANDS, layout=layout)
    assert headings(page) == ["farm", "farm plough", "Blade", "farm barn", "farm barn sweep"]
    said = ["farm [COMMAND]", "farm plough [OPTIONS] (--fast | --slow) FIELD...", "`--loud / --quiet`"]
    assert [
        text for text in [*said, "(default)", "Mind your fingers.", "See the almanac."] if text not in page
    ] == []
    assert re.findall(r"Show this|`integer`", page) == []
    assert "it.farm.--help" in anchors(page)


@pytest.mark.parametrize(
    ("only", "expected"),
    [("farm barn", ["farm barn", "farm barn sweep"]), ("farm plough --depth", ["farm plough", "Blade"])],
)
def test_a_command_or_an_option_can_be_selected(only, expected, page_of, show_on_github):
    page = page_of(COMMANDS, only=[only])
    assert headings(page) == expected
    show_on_github(page).check_links()


def test_the_systems_variables_are_left_out_unless_described(page_of):
    entries = [{"name": "APP_PORT"}, {"name": "EDITOR", "description": "Opens notes."}, {"name": "PATH"}]
    assert headings(page_of({"kind": "env", "entries": entries})) == ["APP_PORT", "EDITOR"]


def test_a_new_kind_gets_a_page(page_of, monkeypatch, show_on_github):
    def metrics(name, stored):
        items = [Item(**entry_facts(e, stored, e["schema"]), role="entry") for e in stored["entries"]]
        return Source(**source_facts(name, stored, items))

    monkeypatch.setitem(KINDS, "metrics", KINDS["data"]._replace(title="Metrics", resolve=metrics))
    entries = [{"name": "heat", "description": "Degrees.", "schema": {"type": "number", "minimum": 0}}]
    page = show_on_github(page_of({"kind": "metrics", "entries": entries}))
    assert page.under("heat") == "Degrees. Type: number Limits: at least 0"


def test_a_copy_of_the_layouts_gives_the_same_pages(render):
    for layout in ("sections", "table"):
        assert (
            render(SCHEMA, layout=layout, templates=str(LAYOUTS)).text == render(SCHEMA, layout=layout).text
        )
