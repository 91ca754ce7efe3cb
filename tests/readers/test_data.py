import pytest

from refsync.errors import RefsyncError

VALUE = {"zebra": {"legs": 4, "born": "2020-01-02"}, "ant": {"legs": 6, "born": "2021-03-04"}}
FILES = {
    "a.json": '{"zebra": {"legs": 4, "born": "2020-01-02"}, "ant": {"legs": 6, "born": "2021-03-04"}}',
    "a.yaml": "zebra: {legs: 4, born: 2020-01-02}\nant: {legs: 6, born: 2021-03-04}",
    "a.toml": "zebra = {legs = 4, born = 2020-01-02}\nant = {legs = 6, born = 2021-03-04}",
    "zoo.py": """
        import dataclasses, datetime, enum, pathlib, typing

        @dataclasses.dataclass
        class Zebra:
            legs: int
            born: datetime.date

        class Ant(typing.NamedTuple):
            legs: int
            born: str

        class Name(enum.Enum):
            ZEBRA = "zebra"

        ANIMALS = {Name.ZEBRA: Zebra(4, datetime.date(2020, 1, 2)), "ant": Ant(6, "2021-03-04")}
        ODD = [{10, 9}, pathlib.Path.home() / "x", float("inf"), {1: None}]
        ROWS = [{"name": "z"}, {"name": "a"}]
        BAD = {"rows": [1, print]}
        LOOP = []
        LOOP.append(LOOP)

        def animals():
            return ANIMALS
    """,
}


@pytest.mark.parametrize(
    "keys",
    [
        *({"file": name} for name in ("a.json", "a.yaml", "a.toml")),
        {"python": "zoo:ANIMALS"},
        {"python": "zoo:animals"},
        {"command": ["cat", "a.json"]},
    ],
)
def test_every_place_gives_the_same_value_in_its_own_order(project, keys):
    source = project.write(FILES).read("data", **keys).source
    assert (source["value"], list(source["value"])) == (VALUE, ["zebra", "ant"])
    assert source["entries"] == [{"name": "ant"}, {"name": "zebra"}]


def test_values_that_json_spells_differently(project):
    source = project.write(FILES).read("data", python="zoo:ODD").source
    assert source["value"] == [[9, 10], "~/x", "Infinity", {"1": None}]


def test_the_names_of_a_list_keep_its_order(project):
    assert list(project.write(FILES).entries("data", python="zoo:ROWS")) == ["z", "a"]


@pytest.mark.parametrize(
    ("target", "message"),
    [("BAD", r"`BAD.rows\[1\]` is a .* not a JSON-like value"), ("LOOP", "holds itself")],
)
def test_a_value_that_json_cannot_hold(project, target, message):
    with pytest.raises(RefsyncError, match=message):
        project.write(FILES).read("data", python=f"zoo:{target}")
