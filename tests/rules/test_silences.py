import pytest

TERM, UNUSED = "retired-term", "unused-silence"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A private home. <!-- refsync-ignore retired-term -->\nA private home.", [(TERM, 2)]),
        ("A private\nhome. <!-- refsync-ignore retired-term: the old name -->", []),
        ("<!-- refsync-ignore retired-term --> A private home.", []),
        ("<!-- refsync-ignore retired-term -->\nText\nprivate home\n\nprivate home", [(TERM, 5)]),
        ("<!-- refsync-ignore retired-term -->\n\n- a\n\n- private home\n\nprivate home", [(TERM, 7)]),
        ("- <!-- refsync-ignore retired-term -->\n  private home\n- private home", [(TERM, 3)]),
        ("| a |\n|-|\n| private home <!-- refsync-ignore retired-term --> |\n| private home |", [(TERM, 4)]),
        ("<div>\n<!-- refsync-ignore retired-term -->\nprivate home\n</div>", []),
        ("<!-- refsync-ignore retired-term -->\n:::note\n\nprivate home\n\n:::\n\nprivate home", [(TERM, 8)]),
        ("<!-- refsync-ignore retired-term -->\n<Note>\n\nprivate home\n\n</Note>", []),
        ("<!-- refsync-ignore retired-term, unknown-name -->\nprivate home `sandbox.moed`", []),
        (
            "<!-- refsync-ignore unknown-name -->\n<!-- Why. -->\n`ACME_X1`",
            [],
        ),
        ('<!-- refsync-ignore invalid-example -->\n```toml\n\nmax_jobs = "x"\n```', []),
        ("<!-- refsync-ignore unknown-name -->\nprivate home `sandbox.mode`", [(UNUSED, 1), (TERM, 2)]),
        ("<!-- refsync-ignore retired-term -->\n\nText.\n\nprivate home", [(UNUSED, 1), (TERM, 5)]),
        ("Text.\n\n<!-- refsync-ignore retired-term -->", [(UNUSED, 3)]),
        ("private home <!-- refsync-ignore -->", [(TERM, 1), (UNUSED, 1)]),
        ("<!-- refsync-ignore coverage name -->\nText.", [(UNUSED, 1)]),
        ("`<!-- refsync-ignore retired-term -->` private home", [(TERM, 1)]),
        ("```\n<!-- refsync-ignore retired-term -->\n```", []),
    ],
)
@pytest.mark.parametrize("suffix", ["md", "mdx"])
def test_silences(check, app, text, expected, suffix):
    if suffix == "mdx":
        text = text.replace("<!--", "{/*").replace("-->", "*/}")
    assert [(each.rule, each.line) for each in check({f"docs/a.{suffix}": text}, app)] == expected


def test_a_misspelt_rule_is_named(check):
    [finding] = check({"README.md": "Text. <!-- refsync-ignore retired-terms -->"})
    assert finding.remedy == "Did you mean `retired-term`?"


def test_a_silence_that_only_since_needs_passes_without_it(check, app):
    page = {"README.md": "`old_shell` is gone. <!-- refsync-ignore unknown-name -->"}
    before = app | {"old": {"kind": "mcp", "entries": [{"name": "old_shell"}]}}
    assert check(page, app, since=before) == check(page, app) == []
    assert len(check({"README.md": "`old_shell` is gone."}, app, since=before)) == 1


RULES = ["retired-term", "unknown-name", "unused-silence", "invalid-example", "coverage"]


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_can_be_turned_off(check, app, rule):
    text = 'private home `ACME_X1`\n\nx <!-- refsync-ignore -->\n```toml\nmax_jobs = "x"\n```'
    prose = {"disable": [rule], "coverage": [{"page": "README.md", "source": "tools"}]}
    assert {finding.rule for finding in check({"README.md": text}, app, prose=prose)} == set(RULES) - {rule}


@pytest.mark.parametrize(
    ("source", "text", "missing"),
    [
        ("tools", "### run_bash\n\n`get_user(id)`", []),
        ("tools", "`run_bash_script` <!-- get_user -->", ["get_user", "run_bash"]),
        ("tools", "run\\_bash <!-- refsync-ignore coverage get_user -->", []),
        ("cli", "`status`, `acme -c x run`, and exec", ["acme exec"]),
        ("env", "ACME_PORT ACME_LABELS\n```\nACME_SANDBOX_MODE=off\n```", []),
    ],
)
def test_coverage(check, app, source, text, missing):
    app["env"]["notes"] = {"ACME_SANDBOX_COMMAND": {"status": "internal"}}
    findings = check({"guide.md": text}, app, prose={"coverage": [{"page": "./guide.md", "source": source}]})
    assert [(each.rule, each.path, each.message.split("`")[1]) for each in findings] == [
        ("coverage", "guide.md", name) for name in missing
    ]
