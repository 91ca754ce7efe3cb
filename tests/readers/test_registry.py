import pytest

from refsync.errors import RefsyncError
from refsync.readers import read_sources
from refsync.readers.spec import SourceSpec, Subject

CODE = '''
    import collections, dataclasses, os

    Setting = collections.namedtuple("Setting", "name default help")
    TUPLES = (Setting("size", 100, "Rows."), Setting("owner", os.getuid(), "Who."))
    DICTS = [
        {"name": "size", "default": 100, "help": "Rows."},
        {"name": "owner", "default": os.getuid(), "help": "Who."},
    ]

    @dataclasses.dataclass
    class Item:
        description: str
        default: object = object()
        env_var: str = ""

    MAPPING = {"size": Item("Rows.", 100), "owner": Item("Who.", os.getuid())}

    class Base:
        type = None

    class Size(Base):
        name, default = "size", 100
        desc = """\\
            Rows.
            """

    class Owner(Base):
        """Who."""
        name = "owner"
        default = os.getegid()

    CLASSES = [Size, Owner]
    DOTTED = {
        "pypi.url": Item("Where.", "x://me:hunter2@host", "APP_URL"),
        "pypi.password": Item("Secret.", "hunter2"),
        "log": Item("Whether.", True),
        "log.level": {"default": "low", "choices": ("low", "high"), "section": "Logs", "cli": ["-l"]},
    }
    SCHEMA = {"properties": {"default": {"type": "string"}, "description": {"type": "string"}}}
    NAMELESS = [Setting("size", 1, ""), Item("Who.")]
'''
FORMS = ["TUPLES", "DICTS", "MAPPING", "CLASSES"]


@pytest.fixture(scope="module")
def keys(module_project):
    specs = [SourceSpec(name, "config", python=f"app:{name}") for name in [*FORMS, "DOTTED", "SCHEMA"]]
    readings = read_sources(specs, Subject(module_project.write({"app.py": CODE}).root))
    return {
        name: module_project.valid(each.source)["schema"]["properties"] for name, each in readings.items()
    }


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_settings_and_no_fact_about_the_host(keys, form):
    assert list(keys[form].items()) == [
        ("size", {"type": "integer", "default": 100, "description": "Rows."}),
        ("owner", {"description": "Who."}),
    ]


def test_dotted_names_groups_and_secrets(keys):
    pypi = keys["DOTTED"]["pypi"]["properties"]
    assert pypi["url"]["default"] == "x://me:***@host" and "default" not in pypi["password"]
    assert pypi["url"]["description"] == "Where.\n\nEnvironment variable: `APP_URL`"
    assert keys["DOTTED"]["log.level"] == {
        "type": "string",
        "default": "low",
        "enum": ["low", "high"],
        "description": "Command line: `-l`",
        "x-group": "Logs",
    }


def test_a_schema_is_not_taken_for_a_registry(keys):
    assert list(keys["SCHEMA"]) == ["default", "description"]


def test_a_record_without_a_name_is_an_error(keys, module_project):
    with pytest.raises(RefsyncError, match="item 2 of `app:NAMELESS` is a `Item` that has no `name`"):
        module_project.read("config", python="app:NAMELESS")


def test_sections_bare_records_and_labelled_choices(project):
    project.write(
        {
            "barn.py": """
                SETTINGS = {
                    "door": {"width": {"default": 2}},
                    "name": {"type": str},
                    "feed": {"default": "hay", "choices": [("hay", "Dried grass"), ("oats", "Grain")]},
                    "size": {"default": (1, 2), "choices": [(1, 2), (3, 4)]},
                }
            """
        }
    )
    keys = project.read("config", python="barn:SETTINGS").source["schema"]["properties"]
    assert (keys["door"]["properties"]["width"]["default"], keys["name"]) == (2, {"type": "string"})
    assert (keys["feed"]["enum"], keys["feed"]["enumDescriptions"]) == (
        ["hay", "oats"],
        ["Dried grass", "Grain"],
    )
    assert keys["size"]["enum"] == [[1, 2], [3, 4]]
