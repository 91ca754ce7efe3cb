import json

import pytest

from refsync.errors import RefsyncError
from refsync.readers import read_sources
from refsync.readers.spec import SourceSpec, Subject

EVENTS = '''
    import enum
    from dataclasses import dataclass
    from typing import Annotated, Any, ClassVar, Literal, TypedDict, Union
    from pydantic import BaseModel, ConfigDict, Field, RootModel, computed_field, model_serializer
    from pydantic.alias_generators import to_camel

    class Kind(str, enum.Enum):
        STARTED = "run.started"
        """It began."""
        ENDED = "run.ended"

    class Base(BaseModel):
        model_config = ConfigDict(alias_generator=to_camel)
        run_id: str
        """The run."""

        @model_serializer(mode="wrap")
        def tidy(self, handler) -> dict[str, Any]: ...

    class Started(Base):
        """A run began."""
        event_kind: Literal[Kind.STARTED] = Kind.STARTED

    class Ended(Base):
        event_kind: Literal[Kind.ENDED]
        cause: Started | None = None

        @computed_field
        def was_quick(self) -> bool: ...

    Models = Annotated[Started | Ended, Field(discriminator="event_kind")]
    Rooted = RootModel[Models]

    @dataclass
    class Added:
        level: Literal["low", "high"]
        type: Literal["added", "copied"]

    @dataclass
    class Removed:
        type: ClassVar[str] = "removed"

    @dataclass
    class Moved:
        type: str = "moved"

    Dataclasses = Union[Added, Union[Removed, Moved], None]

    class Text(TypedDict):
        op: Literal["send"]
        text: str

    class Binary(TypedDict):
        op: Literal["send"]
        data: bytes

    class Close(TypedDict):
        op: Literal["close"]

    Dicts = Text | Binary | Close

    @dataclass
    class Tree:
        children: list["Tree"]

    Untagged = Tree | Close
    Listed = [Close, Text]
    Words = Literal["up", "down"]

    #: It was made.
    EVENT_MADE = "made"
    EVENT_GONE = "gone"

    class Names:
        OPEN = "open"
'''
NAMES = {
    "Models": ("eventKind", "run.ended run.started"),
    "Rooted": ("eventKind", "run.ended run.started"),
    "Base": ("eventKind", "run.ended run.started"),
    "Kind": (None, "run.ended run.started"),
    "Dataclasses": ("type", "added copied moved removed"),
    "Dicts": ("op", "close send"),
    "Listed": ("op", "close send"),
    "Untagged": (None, "Close Tree"),
    "Words": (None, "down up"),
    "EVENT_*": (None, "gone made"),
    "Names": (None, "open"),
}


@pytest.fixture(scope="module")
def sources(module_project):
    module_project.write({"events.py": EVENTS})
    specs = [SourceSpec(name, "events", python=f"events:{name}") for name in NAMES]
    return {name: each.source for name, each in read_sources(specs, Subject(module_project.root)).items()}


@pytest.mark.parametrize("target", NAMES)
def test_events_go_by_their_tag(sources, module_project, target):
    source = module_project.valid(sources[target])
    assert (source.get("tag"), " ".join(entry["name"] for entry in source["entries"])) == NAMES[target]


def test_fields_go_by_their_wire_names_with_their_docstrings(sources):
    ended, started = sources["Models"]["entries"]
    assert list(ended["schema"]["properties"]) == ["runId", "eventKind", "cause", "wasQuick"]
    assert started["description"] == "A run began."
    assert started["schema"]["properties"]["runId"] == {"description": "The run.", "type": "string"}
    assert list(sources["Models"]["shapes"]) == ["Started"]


def test_members_and_constants_are_described(sources):
    assert sources["Kind"]["entries"][1] == {"name": "run.started", "description": "It began."}
    assert sources["EVENT_*"]["entries"][1] == {"name": "made", "description": "It was made."}


def test_a_shared_tag_keeps_both_forms_and_recursion_keeps_its_reference(sources):
    forms = sources["Dicts"]["entries"][1]["schema"]["anyOf"]
    assert [list(form["properties"]) for form in forms] == [["op", "text"], ["op", "data"]]
    assert sources["Untagged"]["entries"][1] == {"name": "Tree", "schema": {"$ref": "#/shapes/Tree"}}


def test_a_union_in_a_schema_file(project):
    schema = {
        "properties": {"id": {"type": "string"}},
        "oneOf": [{"properties": {"type": {"const": name}}, "description": f"{name}!"} for name in "ba"],
    }
    entries = project.write({"s.json": json.dumps(schema)}).entries("events", file="s.json")
    assert [(name, entry["description"]) for name, entry in entries.items()] == [("a", "a!"), ("b", "b!")]
    assert '"id"' in json.dumps(entries["a"]["schema"])


def test_what_holds_no_events_is_an_error(project):
    with pytest.raises(RefsyncError, match="`app:Event` holds the class `int`"):
        project.write({"app.py": "Event = int | str"}).read("events", python="app:Event")


def test_a_numbered_event_keeps_its_members_name(project):
    project.write({"codes.py": "import enum\nclass Code(enum.IntEnum):\n    OPENED = 1\n    CLOSED = 2"})
    assert project.entries("events", python="codes:Code")["2"]["description"] == "`CLOSED`"
