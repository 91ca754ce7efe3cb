import json

import pytest

from refsync.readers.probe.docstrings import split_fields

FIELDS = {"a": "First.\nMore: yes.", "b": "Second."}


@pytest.mark.parametrize(
    ("entries", "left"),
    [
        (":ivar a: First.\n    More: yes.\n:vartype a: int\n:param dict[str, int] b: Second.", ""),
        (":param a:\n    First.\n    More: yes.\n:param c: Other.\n:var b: Second.", ":param c: Other.\n\n"),
        ("Args:\n    a: First.\n        More: yes.\n\n    b (tuple(int), optional): Second.", ""),
        (
            "Attributes:\n  a: First.\n    More: yes.\n  c: Other.\n  b: Second.",
            "Attributes:\n  c: Other.\n\n",
        ),
        ("Attributes\n----------\na : int\n    First.\n    More: yes.\nb\n    Second.", ""),
    ],
)
@pytest.mark.parametrize("after", ["Returns:\n    a: Not a field.", "Notes\n-----\na\n    Not a field."])
def test_entries_leave_the_docstring(entries, left, after):
    assert split_fields(f"Top.\n\n{entries}\n\n{after}", "ab") == (f"Top.\n\n{left}{after}", FIELDS)


@pytest.mark.parametrize(
    ("decorator", "base"), [("@dataclass", "object"), ("", "BaseModel"), ("", "TypedDict")], ids=str
)
def test_a_class_describes_its_fields_and_those_it_inherits(project, decorator, base):
    code = f'''
        from dataclasses import dataclass
        from typing import TypedDict
        from pydantic import BaseModel

        {decorator}
        class Base({base}):
            """:ivar zeta: Inherited."""
            zeta: int

        {decorator}
        class Config(Base):
            """Settings.

            Attributes:
                alpha: Listed.
                own: Listed too.
            """
            alpha: int
            own: int
            """Its own."""
    '''
    schema = project.write({"app.py": code}).read("config", python="app:Config").source["schema"]
    assert schema["description"] == "Settings."
    described = [(name, node["description"]) for name, node in schema["properties"].items()]
    assert described == [("zeta", "Inherited."), ("alpha", "Listed."), ("own", "Its own.")]


def test_a_printed_schema_may_hold_a_docstring_too(project):
    schema = {"description": "Settings.\n\n:ivar a: First.", "properties": {"a": {}}}
    source = project.write({"s.json": json.dumps(schema)}).read("config", command=["cat", "s.json"]).source
    assert source["schema"] == {"description": "Settings.", "properties": {"a": {"description": "First."}}}
