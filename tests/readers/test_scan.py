import pytest

from refsync.errors import RefsyncError

# A file's name says what it tries; its value is the code, then the names that it reads.
CASES = {
    "forms": (
        "os.environ['A']; os.environ.get('B'); os.getenv(key='C')\n"
        "'D' in os.environ; x = os.environ.pop('E')",
        "A B C D E",
    ),
    "writes": ("os.environ['A'] = '1'; del os.environ['B']; os.environ.pop('C', None)", ""),
    "words": ("'''os.getenv(\"A\")'''  # os.environ['B']", ""),
    "wsgi": ("def app(environ):\n    return environ['PATH_INFO'], environ.get('QUERY_STRING')", ""),
    "renamed": (
        "import os as o\nfrom os import environ as e, getenv as g\no.getenv('A'); e['B']; g('C')",
        "A B C",
    ),
    "held": ("env = os.environ.copy(); get = os.environ.get\nenv.get('A'); get('B')", "A B"),
    "injected": ("def load(environ=os.environ):\n    return environ.get('A')", "A"),
    "constant": (
        "P = 'X_'\nK = P + 'A'\nos.getenv(K); os.getenv(f'{P}B'); os.getenv('%sC' % P)",
        "X_A X_B X_C",
    ),
    "imported": (
        "from .names import ONE as KEY\nfrom . import names\nimport app.names\n"
        "os.getenv(KEY); os.getenv(names.TWO); os.getenv(app.names.Keys.THREE.value)",
        "ONE THREE TWO",
    ),
    "loops": (
        "for name in ('A', 'B'):\n    os.getenv(name)\nfor name in ('unread',):\n    print(name)\n"
        "[os.getenv(f'X_{n.upper()}') for n in ['c']]",
        "A B X_C",
    ),
    "pairs": (
        "T = {'A': 1}\nfor k, v in T.items(): os.getenv(k)\nfor _, k in [(1, 'B')]: os.getenv(k)",
        "A B",
    ),
    "scopes": ("K = 'OUTER'\ndef f():\n    K = 'INNER'\n    return os.getenv(K)", "INNER"),
    "attribute": ("class C:\n    KEY = 'A'\n    def f(self):\n        return os.getenv(self.KEY)", "A"),
    "wrapped": ("from .names import flag as on\non('A'); on(name='B')", "APP_A APP_B"),
    "circular": ("A = B\nB = A\nos.getenv(A)\ndef f(n):\n    os.getenv(n)\n    f(n + 'x')", ""),
    "unknown": ("def f(user):\n    os.getenv(f'{user}_TOKEN')\nos.getenv(input() or 'A')", "A"),
    "mapped": (
        "N = {'A': 'unread'}\nmap(os.getenv, N); filter(os.environ.get, ['B']); map(os.getenv, f())",
        "A B",
    ),
    "expanded": ("os.path.expandvars('$A/${B}/c'); os.path.expandvars(input())", "A B"),
    "searched": (
        "P = 'X_'\n[v for k, v in os.environ.items() if k.startswith(P)]\n"
        "for k in sorted(os.environ):\n    if not k.upper().startswith('Y_'): continue\n"
        "{k: v for k, v in os.environ.items() if not k.startswith('GIT_')}",
        "",
    ),
    "hints": (
        "PORT = int(os.getenv('PORT', '80'))\n'''Where to listen.'''\n"
        "os.getenv('LOUD', 'no').lower() in ('1', 'yes')\nos.getenv('NEW') or os.getenv('OLD') or 'x'\n"
        "os.getenv('MY_TOKEN', 'hunter2')\nURL = os.environ['URL']\nif os.getenv('L') or os.getenv('R'): ...",
        "L LOUD MY_TOKEN NEW OLD PORT R URL",
    ),
}
NAMES = """
    import enum, os
    ONE, TWO = "ONE", "TWO"

    class Keys(enum.Enum):
        THREE = "THREE"

    def flag(name, default=False):
        return os.environ.get("APP_" + name, default)
"""


@pytest.fixture(scope="module")
def reading(module_project):
    files = {f"app/{name}.py": f"import os\n{code}" for name, (code, _) in CASES.items()}
    skipped = ("app/tests/a.py", "app/test_a.py", "app/env/a.py", "app/.tox/a.py")
    files |= dict.fromkeys(skipped, "import os; os.getenv('SKIPPED')")
    files |= {"app/__init__.py": "1 / 0", "app/names.py": NAMES, "app/env/pyvenv.cfg": ""}
    module_project.write(files | {"app/broken.py": "import os\nprint os.environ"})
    (module_project.root / "app/latin.py").write_bytes(
        b"# coding: latin-1\r\nimport os; os.getenv('L1') # \xe9"
    )
    return module_project.read("env", scan=["app"])


@pytest.mark.parametrize("case", CASES)
def test_the_names_that_a_file_reads(reading, case):
    found = [entry["name"] for entry in reading.source["entries"] if f"app/{case}.py" in entry["read_in"]]
    assert found == CASES[case][1].split()


def test_nothing_is_dropped_in_silence(reading):
    assert [(each["file"], each["key"]) for each in reading.source["dynamic"]] == [
        ("app/circular.py", "A"),
        ("app/circular.py", "n"),
        ("app/mapped.py", "map(os.getenv, f())"),
        ("app/searched.py", "X_*"),
        ("app/searched.py", "Y_*"),
        ("app/unknown.py", "f'{user}_TOKEN'"),
        ("app/unknown.py", "input() or 'A'"),
    ]
    (warning,) = reading.warnings
    assert warning.startswith("app/broken.py:2: the file is not scanned")


def test_what_the_code_around_a_read_says(reading):
    entries = {
        entry.pop("name"): entry for entry in map(dict, reading.source["entries"]) if entry.pop("read_in")
    }
    assert entries["PORT"] == {
        "description": "Where to listen.",
        "schema": {"type": "integer", "default": 80},
    }
    assert entries["LOUD"] == {"schema": {"type": "boolean", "default": False}}
    assert entries["APP_A"] == {"schema": {"default": False}}
    assert entries["NEW"] == {"schema": {"default": "x"}, "aliases": ["OLD"]}
    assert entries["OLD"]["alias_of"] == "NEW"
    assert entries["MY_TOKEN"] == {"secret": True}
    assert entries["URL"] == {"required": True}
    assert entries["R"] == entries["L1"] == {}
    assert "SKIPPED" not in entries and not reading.findings


def test_a_package_outside_the_project_is_named_from_its_top(reading, module_project, project):
    entries = project.entries("env", scan=[str(module_project.root / "app/forms.py")])
    assert entries["A"]["read_in"] == ["app/forms.py"]


def test_a_wrong_folder_is_an_error(project):
    project.write({"source/index.rb": "ENV['A']"})
    with pytest.raises(RefsyncError, match=r"sorce: there is no such file or folder\. Did you mean `source`"):
        project.read("env", scan=["sorce"])
    with pytest.raises(RefsyncError, match=r"source: there is no source file here .*: 1 \.rb"):
        project.read("env", scan=["source"])
