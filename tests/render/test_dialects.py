"""What each dialect writes. tests/integration/test_builders.py gives the same to the real builders."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refsync import api
from refsync.errors import RefsyncError
from refsync.plan.notices import has_notice, with_notice
from refsync.render.dialects import DIALECTS, dialect_for

MANIFEST = "version: 1\nsources: {config: {kind: config, file: schema.json}}\n"
SCHEMA = '{"title": "Kiln", "properties": {"peak": {"description": "{x}", "properties": {"top": {}}}}}'


@pytest.fixture
def build(write):
    def built(manifest, **files):
        root = write({"reference.yaml": MANIFEST + manifest, "schema.json": SCHEMA, **files})
        api.build(root)
        return lambda path: (root / path).read_text()

    return built


@pytest.mark.parametrize(
    ("dialect", "original", "expected"),
    [
        ("mdx", "a {b} <https://e.test><br>", r"a \{b\} [https://e.test](https://e.test)<br />"),
        ("mdx", "<!-- a\n\nb -->\n\nimport c", "{/* a b */}\n\n&#105;mport c"),
        ("mdx", "a:b :tada:", "a\\:b \\:<wbr />tada:"),
        ("mdx", "Give <T> or <b>this</b></i>", "Give &#60;T&#62; or <b>this</b>"),
        ("mdx", "<ul>\n<li>a\n<li>b\n</ul>", "<ul> <li>a </li><li>b </li></ul>"),
        ("mdx", "> [!TIP]\n> é {a}\n>\n>     b", "> **Tip:**\n> é \\{a\\}\n>\n> ```\n> b\n> ```"),
        ("mdx", "---\ntitle: é {a}\n---\n`{b}` {c}", "---\ntitle: é {a}\n---\n`{b}` \\{c\\}"),
        ("vitepress", r"`{{a}}` \{b}", "<code>&#123;&#123;a&#125;&#125;</code> &#123;b&#125;"),
        ("vitepress", "> [!TIP]\n> a", "> [!TIP]\n> a"),
        ("vitepress", '<p><img src="a.png"></p>', '<p><img src="./a.png" /></p>'),
        ("myst", "% a\n(b)=\n{c}`d` 5%<br>", "\\% a\n\\(b)=\n\\{c}`d` 5%<br>"),
        ("myst", "Use --force -- or not", "Use `--force` -- or not"),
        ("markdown", "{a} <br> $b$", "{a} <br> $b$"),
    ],
)
def test_markdown_is_respelt(dialect, original, expected):
    assert dialect_for("", dialect).translated(original) == expected


PIECES = [*"{}<>$:\\`*é\n ", "\n\n", "\n    ", "\n- ", "\n> ", "<p>", "</p>", "<b>", "<!--", "-->", "[a](#b)"]


@settings(max_examples=150)
@given(
    st.sampled_from([dialect_for("", name) for name in DIALECTS]),
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
)
def test_any_text_is_taken_and_what_follows_it_survives(dialect, text):
    for trusted in (False, True):
        assert dialect.finish(dialect.prose(text, trusted) + "\n\nEnd").endswith("End")
    assert dialect.finish(dialect.translated("Start\n\n" + text)).startswith("Start")


@pytest.mark.parametrize(
    ("dialect", "description", "expected"),
    [
        ("markdown", ".. note:: Hot\n   inside.\n\nAfter.", "!!! note\n    Hot inside.\n\nAfter."),
        ("markdown", ".. versionchanged:: 2\n   Is ``a``.", '!!! info "Changed in 2"\n    Is `a`.'),
        ("markdown", '??? bug "A"\n\n    ```\n    b\n    ```', '??? bug "A"\n    ```\n    b\n    ```'),
        ("markdown", "> [!NOTE]\n> Hot.", "> [!NOTE]\n> Hot."),
        ("markdown", "```\n!!! note\n```", "```\n!!! note\n```"),
        ("markdown", "[a](../b.md) ![c](d.png) <kbd>e</kbd> [f][g]", None),
        ("mdx", "!!! hint\n    !!! note\n        a", "::::tip[Hint]\n\n:::note\n\na\n\n:::\n\n::::"),
        ("mdx", "<details>\n\nA\n\n</details>", None),
        ("vitepress", ":::note[A]\nb\n:::", "::: info A\n\nb\n\n:::"),
        ("myst", "!!! warning\n    See {ref}`a`.", "```{warning}\n\nSee {ref}`a`.\n\n```"),
    ],
)
def test_a_trusted_description_keeps_its_markup(dialect, description, expected):
    assert dialect_for("", dialect).prose(description, trusted=True) == (expected or description)


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("\x1b[1;31mHot\x1b[0m \x1b]8;;https://e.test\x1b\\here\x1b]8;;\x1b\\", "Hot here"),
        ("Run:\n  # first\n  a <b>\n    c\nDone.", "Run:\n\n```\n# first\na <b>\n  c\n```\n\nDone."),
        ("Run:\r\n\r\n  a\r\n  b", "Run:\n\n```\na\nb\n```"),
        ("So::\n\n    - a: 1\n      b: 2", "So:\n\n```\n- a: 1\n  b: 2\n```"),
        (".. code-block:: sh\n\n    a\n    b", "```sh\na\nb\n```"),
        ("Try\n$ ls\na", "Try\n\n```\n$ ls\na\n```"),
        (
            "Modes\nplain   over one\ntwill   over two",
            "Modes\n\n```\nplain   over one\ntwill   over two\n```",
        ),
        ("== ==\na  b\n== ==", "```\n== ==\na  b\n== ==\n```"),
        ("A\n\n+---+\n| a |\n+---+", "A\n\n```\n+---+\n| a |\n+---+\n```"),
        ("A\n```\n```", "A"),
        ("One.  Two\nthree.  Four", "One. Two three. Four"),
        ("One of:\n  - a\n  - b", "One of:\n\n- a\n- b"),
        ("Returns:\n    The heat\n    at the top.", "Returns: The heat at the top."),
        ("See :ref:`a`, :doc:`b <c>`, `d <https://e.test>`_.", "See `a`, b, [d](https://e.test)."),
        ("A\n\n.. warning::\n   <b>Hot</b>", "A\n\n> **Warning**\n>\n> &lt;b>Hot&lt;/b>"),
    ],
)
def test_any_description_keeps_its_examples(description, expected):
    assert dialect_for("", "markdown").prose(description) == expected


def test_a_title_in_front_matter_is_not_repeated_in_mdx(build):
    read = build(
        "pages: [{output: a.mdx, source: config, front_matter: {title: Heat}},"
        " {output: b.mdx, mirror: README.md, front_matter: {title: Kiln}}]",
        **{"README.md": "# Kiln\n\nHot.\n"},
    )
    assert read("a.mdx").startswith("---\ntitle: Heat\n---\n\n{/* Generated by")
    assert "\n# " not in read("a.mdx") + read("b.mdx")


def test_a_template_keeps_its_own_components(build):
    own = "import A from './a'\n\n<A b={1}>{2}</A>\n\n"
    read = build("pages: [{output: a.md, template: t, dialect: mdx}]", t=own + "{{ '{3}' | text }}")
    assert read("a.md").endswith(f"*/}}\n\n{own}\\{{3\\}}\n")


def test_starlight_gets_addresses_and_docusaurus_heading_ids(build):
    pages = "[{output: HOME/Heat.mdx, source: config}, {output: HOME/a/index.mdx, template: t}]"
    for home, address in [("docs", "../Heat.mdx"), ("src/content/docs", "../heat/")]:
        read = build("pages: " + pages.replace("HOME", home), t="{{ link('config', 'peak') }}")
        assert f"[`peak`]({address}#config.peak)" in read(f"{home}/a/index.mdx")
        assert ("{/* #config.peak */}" in read(f"{home}/Heat.mdx")) == (home == "docs")


def test_docusaurus_gets_no_link_to_an_anchor_that_it_cannot_see(build):
    pages = "[{output: a.mdx, source: config, layout: table}, {output: b.mdx, template: t}]"
    read = build(f"pages: {pages}", t="{{ link('config', 'peak') }}")
    assert read("b.mdx").endswith("[`peak`](a.mdx)\n")


@pytest.mark.parametrize("dialect", ["mdx", "vitepress"])
def test_the_explorer_is_refused_where_its_script_cannot_run(build, dialect):
    with pytest.raises(RefsyncError, match=r"reference\.yaml:5.*explorer is a script"):
        build(f"dialect: {dialect}\ndatasets: {{web: a.json}}\npages: [{{output: a.md, explorer: a.json}}]")


def test_the_summary_of_llms_txt_follows_its_heading():
    top = "# Kiln\n\n" + "> Fires clay.\n" * 12
    text = with_notice(top + "\n## Docs\n", "site/llms.txt", "a", "b")
    assert text.startswith(top + "\n<!-- Generated by")
    assert has_notice(text)


@pytest.mark.parametrize(
    ("text", "is_ours"),
    [
        ("# Kiln\n\n<!-- NOTICE -->\n\n> As release 0.1 wrote llms.txt\n", True),
        ("\ufeff---\r\na: b\r\n---\r\n\r\n# Kiln\r\n\r\n{/* NOTICE */}\r\n", True),
        ("#!/bin/sh\n\n# NOTICE\n", True),
        ("# NOTICE\n\nA=1\n", True),
        ("# Kiln\n\n```\n<!-- NOTICE -->\n```\n", False),
        ("---\na: b\n---\nMine.\n\n---\n<!-- NOTICE -->\n", False),
    ],
)
def test_a_notice_counts_only_where_refsync_puts_it(text, is_ours):
    assert has_notice(text.replace("NOTICE", "Generated by refsync from a.")) == is_ours
