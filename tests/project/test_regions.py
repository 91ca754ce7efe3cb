import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refsync import api
from refsync.pages.refill import fill
from refsync.render.options import CHOICES

REGIONS = "regions: [README.md]\n"
VERSION = '<!-- refsync: value="sources.facts.value.version" -->'
END = "<!-- /refsync -->"


def filled(project, text, **files):
    project.set_up(REGIONS, README_md=text, **files).build()
    assert project.findings() == []
    return project.read("README.md")


@pytest.mark.parametrize(
    ("marker", "expected"),
    [
        ("config", "### `peak`"),
        ("config level=2", "\n## `peak`"),
        ('config only="vent.*, peak"', "\n### `vent.open`"),
        ("config\n  exclude=peak\n  order=name", "-->\n\n### `vent`"),
        ("template=a.j2", "-->\n\n2 items\n\n<!--"),
    ],
)
def test_a_region_is_filled_under_the_heading_above_it(marker, expected, project):
    template = "{{ sources.facts.value.items | length }} items\n"
    assert expected in filled(project, f"## Use\n\n<!-- refsync: {marker} -->\nold\n{END}\n", a_j2=template)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"Version {VERSION}0.9{END} is out.", f"Version {VERSION}1.2{END} is out."),
        (f"!!! note\n\n    Use {VERSION}{END}.\n", f"!!! note\n\n    Use {VERSION}1.2{END}.\n"),
        (f"- A\n\n  {VERSION}\n  {END}\n", f"- A\n\n  {VERSION}\n\n  1.2\n\n  {END}\n"),
        (f"\ufeff{VERSION}\r\n{END} \r\n", f"\ufeff{VERSION}\r\n\r\n1.2\r\n\r\n{END} \r\n"),
        (
            "Is {/* refsync: value=3*4 */}{/* /refsync */}.",
            "Is {/* refsync: value=3*4 */}12{/* /refsync */}.",
        ),
        (f"Is <!--refsync: value=“'*a*'”-->{END}", f"Is <!--refsync: value=“'*a*'”-->\\*a\\*{END}"),
    ],
)
def test_only_what_is_between_the_markers_changes(before, after, project):
    assert filled(project, before) == after


@pytest.mark.parametrize("path", ["a.md", "a.mdx"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_value_inside_an_indented_element_is_filled(path, gap):
    sentence = "Is {/* refsync: value=1 */}0{/* /refsync */}."
    text = f"<Tabs>\n  <TabItem>{gap}    {sentence}{gap}  </TabItem>\n</Tabs>\n"
    assert fill(text, path, lambda _: "1") == text.replace("}0{", "}1{")


@pytest.mark.parametrize("margin", ["", "> ", "  "])
@pytest.mark.parametrize("indent", ["    ", "\t\t"])
def test_a_region_indented_inside_html_is_shown_as_markdown(margin, indent):
    lines = ["<details>", f"{indent}<!-- refsync: a -->", indent + END, f"{indent}<p>Mine</p>", "</details>"]
    text = "- Item\n\n" + "".join(f"{margin}{line}\n" for line in lines)
    once = fill(text, "a.md", lambda _: "### Title\n\n- a")
    assert fill(once, "a.md", lambda _: "### Title\n\n- a") == once
    shown = cmarkgfm.markdown_to_html(once, options=cmarkgfm.Options.CMARK_OPT_UNSAFE)
    assert "<h3>Title</h3>" in shown
    assert "<p>Mine</p>" in shown


@pytest.mark.parametrize(
    ("path", "option", "is_mdx"),
    [
        ("a.md", "", True),
        ("a.md", "dialect=markdown", False),
        ("README.md", "", False),
        ("README.mdx", "", True),
    ],
)
def test_a_value_is_written_in_the_dialect_of_its_place(path, option, is_mdx, project):
    project.write({path: f"Is <!-- refsync: value=\"'https://a.test'\" {option} -->{END}"})
    api.build(project.set_up(f"dialect: mdx\nregions: [{path}]").root)
    assert ("<https://a.test>" not in project.read(path)) == is_mdx  # MDX has no such links


def test_headings_inside_a_region_do_not_move_the_next_one():
    text = f"# A\n<!-- refsync: a -->\n{END}\n<!-- refsync: a -->\n{END}\n"
    once = fill(text, "a.md", lambda region: "#" * region.level + " B")
    assert fill(once, "a.md", lambda region: "#" * region.level + " B") == once


@pytest.mark.parametrize(
    "code",
    [
        "é `<!-- refsync: x -->`",
        "```\n<!-- refsync: x -->\n```",
        f"    {END}",
        f"!!! note\n\n    ```\n    {END}\n    ```",
    ],
)
def test_markers_in_code_are_left_alone(code, project):
    assert filled(project, f"{code}\n\nIs {VERSION}{END}") == f"{code}\n\nIs {VERSION}1.2{END}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<!-- refsync: config -->\n", "is not closed"),
        (f"<!-- refsync: config -->\n<!-- refsync: facts -->\n{END}", "is not closed"),
        (END, "closes no region"),
        (f"<!-- refsync: confg -->\n{END}", "Did you mean `config`?"),
        (f"<!-- refsync: config onyl=a -->\n{END}", "Did you mean `only`?"),
        (f"<!-- refsync: config only=peek -->\n{END}", "Did you mean `peak`?"),
        (f"<!-- refsync: config layout=grid -->\n{END}", "one of sections, table"),
        (f"<!-- refsync: value=1 order=name -->\n{END}", "goes with a source"),
        (f"<!-- refsync: -->\n{END}", "names one source"),
        (f'<!-- refsync: value="a -->\n{END}', "quotation"),
        (f'<!-- refsync: value="sources.facts.value.v" -->\n{END}', "no attribute 'v'"),
        (f"See <!-- refsync: config -->{END}", "needs a line of its own"),
        (f"{VERSION}{END} is *out*.", "Put a word before it"),
    ],
)
def test_a_bad_marker_is_an_error_with_its_line(text, message, project):
    error = project.set_up(REGIONS, README_md=f"# A\n\n{text}").refused()
    assert "README.md:3: " in error
    assert message in error


def test_an_edit_is_drift_only_inside_a_region(project):
    filled(project, f"# A\n\nIs {VERSION}{END}\n")
    project.edit("README.md", "# A", "# B")
    assert project.findings() == []
    project.edit("README.md", "1.2", "1.3")
    assert [(finding["path"], finding["line"]) for finding in project.findings()] == [("README.md", 3)]


def test_a_filled_file_keeps_its_mode_and_its_link(project):
    project.set_up(REGIONS, real_md=f"Is {VERSION}{END}")
    (project.root / "real.md").chmod(0o640)
    (project.root / "README.md").symlink_to("real.md")
    project.build()
    assert "1.2" in project.read("real.md")
    assert (project.root / "README.md").stat().st_mode & 0o777 == 0o640


around = st.text("ab é\t\r\n#*->|\u2028\x0c", max_size=30)


@given(around, around, around)
def test_filling_keeps_every_other_character_and_settles(before, content, after):
    head, tail = f"{before}\n\nx\n\n<!-- refsync: a -->", f"{END}\n{after}"
    once = fill(f"{head}\nold\n{tail}", "a.md", lambda _: content.replace("\r", ""))
    assert once.startswith(head)
    assert once.endswith(tail)
    assert fill(once, "a.md", lambda _: content.replace("\r", "")) == once


def test_a_listed_file_without_a_region_is_a_warning(project):
    assert "README.md: there is no region" in project.set_up(REGIONS, README_md="# A\n").build().stderr


@pytest.mark.parametrize("dialect", CHOICES["dialect"])
@pytest.mark.parametrize("layout", CHOICES["layout"])
def test_one_build_settles_the_regions_in_every_dialect(dialect, layout, project):
    region = f"<!-- refsync: config dialect={dialect} layout={layout} -->\n{END}\n"
    api.build(project.set_up(REGIONS, README_md=f"# A\n\n{region}\n{region}").root)
    assert "1220" in project.read("README.md")
    assert api.check(project.root).findings == []
