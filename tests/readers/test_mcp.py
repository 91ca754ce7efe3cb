import contextlib
import json
import random
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refsync.errors import RefsyncError
from refsync.readers.mcp.descriptors import describe

SDK_SERVER = '''
    import os, sys
    from pydantic import BaseModel
    from mcp.server.mcpserver import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("notes", instructions=f"Keep notes in {os.getcwd()}/notes.")

    class Note(BaseModel):
        title: str
        replies: list["Note"] = []

    class Saved(BaseModel):
        size: int

    @server.tool(title="Save", annotations=ToolAnnotations(read_only_hint=False))
    def save(note: Note, title: str = "") -> Saved:
        """Save a note.

        It is kept:
            for good.
        """
        open("called", "w")

    @server.prompt()
    def review(text: str, tone: str = "kind") -> str:
        """Review a text."""

    @server.resource("notes://all", mime_type="text/plain")
    def everything() -> str: ...

    @server.resource("notes://by/{author}")
    def by_author(author: str) -> str: ...

    if sys.argv[1:]:
        import socket, uvicorn
        listener = socket.socket(fileno=int(sys.argv[1]))
        uvicorn.Server(uvicorn.Config(server.streamable_http_app())).run([listener])
    else:
        server.run()
'''


@pytest.fixture(scope="module")
def over_stdio(module_project):
    return module_project.write({"server.py": SDK_SERVER}).read("mcp", command=["python", "server.py"]).source


def test_an_sdk_server_is_listed_whole_and_no_tool_is_called(over_stdio, module_project):
    (tool,) = over_stdio["entries"]
    assert tool["description"] == "Save a note.\n\nIt is kept:\n    for good."
    assert (tool["title"], tool["annotations"]) == ("Save", {"readOnlyHint": False})
    assert tool["input"]["properties"] == {
        "note": {"$ref": "#/shapes/Note"},
        "title": {"default": "", "type": "string"},
    }
    assert tool["output"]["properties"] == {"size": {"type": "integer"}}
    assert over_stdio["instructions"] == "Keep notes in ./notes."
    assert over_stdio["prompts"][0]["input"]["required"] == ["text"]
    assert over_stdio["resources"] == [
        {"name": "everything", "uri": "notes://all", "mime_type": "text/plain"}
    ]
    assert over_stdio["templates"][0]["uri"] == "notes://by/{author}"
    assert not (module_project.root / "called").exists()


def test_http_gives_what_stdio_gives(over_stdio, module_project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        server = subprocess.Popen(
            [sys.executable, "server.py", str(fd)], cwd=module_project.root, pass_fds=[fd]
        )
        try:
            assert module_project.read("mcp", url=url + "/mcp").source == over_stdio
            assert module_project.read("mcp", url=url + "/mcp/").source == over_stdio  # by a redirect
            with pytest.raises(RefsyncError, match=r"HTTP 404.*usually ends in `/mcp`"):
                module_project.read("mcp", url=url)
        finally:
            server.kill()
            server.wait()


@pytest.mark.parametrize(
    ("quirks", "names"),
    [
        ("paged", "a b c"),
        ("ends-with-empty-cursor", "a b c"),
        ("strictly-old", "a b c"),
        ("chatty", "a b c"),
        ("late", "a b c late"),
        ("picky", "a ask b c"),
        ("modern picky", "a ask b c"),
        ("modern paged", "a b c"),
        ("apps", "a app b c"),
        ("modern apps", "a app b c"),
        ("offers-nothing", "a b c"),
        ("no-id:notifications/initialized", "a b c"),
        ("no-id:notifications/initialized paged", "a b c"),
        ("ends-with-empty-cursor refuses-cursor", "a b c"),
    ],
)
def test_quirks_of_the_protocol(project, raw_server, quirks, names):
    assert list(project.entries("mcp", command=raw_server(*quirks.split()))) == names.split()
    assert "tools/call" not in (project.root / "asked").read_text()


def test_noise_beside_good_answers_is_a_warning(project, raw_server):
    reading = project.read("mcp", command=raw_server("noisy"))
    assert len(reading.source["entries"]) == 3
    assert "not MCP on stdout" in reading.warnings[0] and "Welcome!" in reading.warnings[0]


@pytest.mark.parametrize(
    ("quirk", "message"),
    [
        ("dies", r"(?s)exited with status 3 before it answered `initialize`.*the last words$"),
        ("hangs", r"(?s)timed out after 2 s.*the last words$"),
        ("babbles", "keeps printing text that is not MCP on stdout: 'blah'"),
        ("circular", "repeats a page of `tools/list`"),
        ("broken", "refused `tools/list`: the database is down"),
        ("no-id:initialize", "refused `initialize`: not understood"),
        ("no-id:resources/list", "refused `resources/list`: not understood"),
        ("no-id:tools/list", "refused `tools/list`: not understood"),
    ],
)
def test_a_bad_server_gives_a_short_error_and_is_gone(
    project, raw_server, eventually, is_gone, quirk, message
):
    quirks = [quirk] if quirk == "dies" else [quirk, "stubborn"]
    with pytest.raises(RefsyncError, match=message) as error:
        project.read("mcp", command=raw_server(*quirks), timeout=2 if quirk == "hangs" else 30)
    assert str(error.value).startswith("source `it`: ") and len(str(error.value).splitlines()) <= 10
    if "stubborn" in quirks:
        assert eventually(lambda: all(map(is_gone, json.loads((project.root / "pids").read_text()))))


@pytest.mark.parametrize("quirks", ["paged fails-later", "offers-nothing broken"])
def test_an_error_within_a_list_is_an_error_and_the_server_still_cleans_up(project, raw_server, quirks):
    with pytest.raises(RefsyncError, match="refused `tools/list`"):
        project.read("mcp", command=raw_server("tidy", *quirks.split()))
    assert (project.root / "cleaned-up").exists()


def test_a_server_may_exit_by_itself(project, raw_server):
    project.read("mcp", command=raw_server("tidy"))
    assert (project.root / "cleaned-up").exists()


@pytest.mark.parametrize(
    "stderr",
    [
        "Error: no token\n" + "    at load (node:internal:1:1)\n" * 20 + "Node.js v20",
        "panic: no token\n\ngoroutine 1 [running]:\n" + "main.load(0x1)\n\t/src/main.go:1 +0x1\n" * 20,
        "thread 'main' panicked at main.rs:1:1:\nno token\n" + "   1: app::load\n" * 20,
        "Traceback:\n" + '  File "a.py", line 1\n    load()\n' * 20 + "KeyError: no token",
    ],
    ids=["node", "go", "rust", "python"],
)
def test_the_cause_of_a_crash_is_shown(project, stderr):
    project.write({"log": "starting\n" + stderr})
    with pytest.raises(RefsyncError, match="no token"):
        project.read("mcp", command=["sh", "-c", "cat log >&2; exit 1"])


def test_a_server_that_outlives_its_input_is_ended(project, raw_server, eventually, is_gone):
    project.read("mcp", command=raw_server("stubborn"))
    assert eventually(lambda: all(map(is_gone, json.loads((project.root / "pids").read_text()))))


class Stateless(BaseHTTPRequestHandler):
    """Only revision 2026-07-28, behind a token."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = self.headers["MCP-Protocol-Version"], self.headers["Mcp-Method"]
        status, reply = 200, {"result": {"capabilities": {"tools": {}}, "tools": [{"name": "größe"}]}}
        if self.path == "/moved":
            status = 307
        elif self.headers["Authorization"] != "Bearer open-sesame":
            status = 401
        elif headers != ("2026-07-28", request["method"]):
            status, reply = 400, {"id": None, "error": {"code": -32022, "message": "Unsupported"}}
        body = json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}, indent=1, ensure_ascii=False)
        if status == 200:
            body = ": comment\r\n\r\n" + "".join(f"data: {line}\r\n" for line in body.splitlines()) + "\r\n"
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if status == 200 else "application/json")
        self.send_header("Location", f"http://localhost:{self.server.server_port}/mcp")
        self.end_headers()
        self.wfile.write(body.encode())


@contextlib.contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        server.sessions = 0
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def stateless():
    with serving(Stateless) as url:
        yield url


def test_a_stateless_server_behind_a_token(project, stateless, monkeypatch):
    keys = {"url": stateless + "/mcp?key=hush", "headers": {"Authorization": "Bearer ${NOTES_TOKEN}"}}
    with pytest.raises(RefsyncError, match="needs the variable NOTES_TOKEN"):
        project.read("mcp", **keys)
    monkeypatch.setenv("NOTES_TOKEN", "wrong")
    with pytest.raises(RefsyncError, match=r"/mcp answered `initialize` with HTTP 401.*`headers`"):
        project.read("mcp", **keys)
    monkeypatch.setenv("NOTES_TOKEN", "open-sesame")
    assert list(project.entries("mcp", **keys)) == ["größe"]
    with pytest.raises(RefsyncError, match="redirects to http://localhost"):
        project.read("mcp", **keys | {"url": stateless + "/moved"})


class Unsteady(BaseHTTPRequestHandler):
    """Forgets its first session, and cuts each list's stream short."""

    def reply(self, status, body="", kind="text/event-stream"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Mcp-Session-Id", str(self.server.sessions))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        result = {"protocolVersion": "2024-10-07", "capabilities": {"tools": {}}, "tools": [{"name": "a"}]}
        self.server.held = json.dumps({"jsonrpc": "2.0", "id": request.get("id"), "result": result})
        if request["method"] == "initialize" and "Mcp-Session-Id" not in self.headers:
            self.server.sessions += 1
            self.reply(200, f"\ufeffdata: {self.server.held}\r\r")
        elif self.path == "/forgetful" or self.headers["Mcp-Session-Id"] == "1":
            self.reply(404, kind="text/plain")
        elif self.headers["MCP-Protocol-Version"] == "2024-10-07":
            self.reply(200, f"id: first\nretry: 10\ndata:\n\nid: cut\ndata: {self.server.held[:20]}")

    def do_GET(self):
        if self.headers["Last-Event-ID"] == "first":
            self.reply(200, f"id: cut\ndata: {self.server.held}\n\n")


def test_a_session_is_started_again_and_a_stream_resumed(project):
    with serving(Unsteady) as url:
        assert list(project.entries("mcp", url=url + "/mcp")) == ["a"]
        with pytest.raises(RefsyncError, match="keeps ending its session"):
            project.read("mcp", url=url + "/forgetful")


def test_an_http_server_that_is_silent_or_absent(project):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{own.getsockname()[1]}/mcp"
        with pytest.raises(RefsyncError, match="did not answer `initialize`: Connection refused"):
            project.read("mcp", url=url)
        own.listen()
        with pytest.raises(RefsyncError, match=r"timed out after 0\.2 s"):
            project.read("mcp", url=url, timeout=0.2)


TOOL = {"name": "find", "inputSchema": {"type": "object", "properties": {"title": {"type": "string"}}}}
DUMPED = {"name": "find", "title": None, "input_schema": TOOL["inputSchema"], "output_schema": None}


@pytest.mark.parametrize(
    "saved",
    [
        {"tools": [TOOL]},
        [TOOL],
        TOOL,
        {"tools": [DUMPED], "next_cursor": None},
        {"jsonrpc": "2.0", "id": 2, "result": {"tools": [TOOL]}},
        [{"result": {"tools": []}}, {"result": {"tools": [TOOL]}}],
    ],
)
def test_a_saved_listing_in_any_wrapping(project, saved):
    source = project.write({"tools.json": json.dumps(saved)}).read("mcp", file="tools.json").source
    assert source == {"kind": "mcp", "entries": [{"name": "find", "input": TOOL["inputSchema"]}]}


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"type": "object"}, "this is no MCP listing"),
        ({"name": "my-package", "version": "1.0.0"}, "this is no MCP listing"),
        ({"tools": {"find": {}}}, "`tools` must be a list"),
        ({"tools": [TOOL, {"description": "?"}]}, "item 2 of `tools` has no `name`"),
    ],
)
def test_a_file_that_is_no_listing(project, saved, message):
    with pytest.raises(RefsyncError, match=f"tools.json: {message}"):
        project.write({"tools.json": json.dumps(saved)}).read("mcp", file="tools.json")


def test_a_dangling_reference_costs_only_itself():
    schema = {"properties": {"a": {"$ref": "#/$defs/Gone", "description": "A."}, "b": {"type": "integer"}}}
    reading = describe({"tools": [{"name": "t", "inputSchema": schema}]}, "the server")
    assert reading.source["entries"][0]["input"]["properties"] == {
        "a": {"description": "A."},
        "b": {"type": "integer"},
    }
    assert "Gone" in reading.warnings[0]


@settings(max_examples=30)
@given(st.integers(), st.booleans())
def test_order_changes_only_the_order_and_automatic_titles_nothing(seed, titled):
    def tool(name, kind, titled):
        def title(text):
            return {"title": text} if titled else {}

        options = {"type": "object", "properties": {"max_count": {"type": kind, **title("Max Count")}}}
        properties = {"options": {"$ref": "#/$defs/Options"}, "title": {"type": "string", **title("Title")}}
        schema = {"properties": properties, "required": ["options", "title"], **title(f"{name}Arguments")}
        return {"name": name, "inputSchema": schema | {"$defs": {"Options": options | title("Options")}}}

    def shuffled(value):
        if isinstance(value, dict):
            return {key: shuffled(value[key]) for key in order.sample(list(value), len(value))}
        return [*map(shuffled, order.sample(value, len(value)))] if isinstance(value, list) else value

    def stored(titled, arrange):
        listing = {"tools": [tool("a", "integer", titled), tool("b", "string", titled)]}
        source = describe(arrange(listing), "the server").source
        return {key: value for key, value in source.items() if key != "order"}

    order = random.Random(seed)
    assert stored(titled, shuffled) == stored(False, dict)


def test_a_secret_default_of_a_tool_is_left_out():
    login = {"properties": {"password": {"default": "hunter2"}, "url": {"default": "x://me:hunter2@db"}}}
    fields = {"api_key": {"default": "hunter2"}, "token": {"enum": ["word"], "default": "word"}}
    schema = {"properties": fields | {"login": {"$ref": "#/$defs/Login"}}, "$defs": {"Login": login}}
    source = describe({"tools": [{"name": "t", "inputSchema": schema}]}, "the server").source
    assert "hunter2" not in json.dumps(source)
    assert source["entries"][0]["input"]["properties"]["token"]["default"] == "word"


def test_no_tools_is_a_warning():
    assert describe({"tools": []}, "the server").warnings == ["the server lists no tools"]


@pytest.mark.parametrize(
    ("tags", "groups"),
    [
        ([["toolset:issues", "read", "jira"], ["toolset:pages", "wiki"], []], ["issues", "pages", None]),
        ([["app", "files", "read"], ["app", "mail", "write"]], ["files", "mail"]),
        ([["files", "slow"], ["mail"]], [None, None]),
    ],
)
def test_tags_give_groups_where_that_is_evident(project, tags, groups):
    tools = [
        {"name": name, "_meta": {"fastmcp": {"tags": own}}} for name, own in zip("cba", tags, strict=False)
    ]
    source = project.valid(describe({"tools": tools}, "the server").source)
    entries = source["entries"][::-1]
    assert source["order"] == [tool["name"] for tool in tools]
    assert [entry.get("group") for entry in entries] == groups
    assert entries[0]["tags"] == entries[0]["meta"]["fastmcp"]["tags"] == sorted(tags[0])


def test_an_args_entry_describes_a_parameter_that_has_no_text():
    schema = {"properties": {"b": {"type": "string"}, "a": {"description": "Its own."}}}
    tool = {"name": "t", "description": "Finds.\n\nArgs:\n    b: What.\n    a: More.", "inputSchema": schema}
    (entry,) = describe({"tools": [tool]}, "the server").source["entries"]
    assert entry["description"] == "Finds.\n\nArgs:\n    a: More."
    assert [node["description"] for node in entry["input"]["properties"].values()] == ["What.", "Its own."]


def test_a_folder_with_a_bad_file_or_none(project):
    with pytest.raises(RefsyncError, match="snaps: this folder holds no saved tools"):
        project.write({"snaps/README.md": ""}).read("mcp", file="snaps")
    with pytest.raises(RefsyncError, match=r"snaps/b\.snap:1:1: not valid JSON"):
        project.write({"snaps/a.json": json.dumps(TOOL), "snaps/b.snap": "?"}).read("mcp", file="snaps")


def test_a_refused_page_is_an_error_even_if_its_cursor_is_zero(project):
    server = """
        import json, sys
        for request in map(json.loads, sys.stdin):
            answer = {"result": {"capabilities": {"tools": {}}, "tools": [{"name": "a"}], "nextCursor": 0}}
            if "cursor" in request.get("params", {}):
                answer = {"error": {"code": -32602, "message": "Bad cursor"}}
            if "id" in request:
                print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
    """
    with pytest.raises(RefsyncError, match="refused `tools/list`: Bad cursor"):
        project.write({"server.py": server}).read("mcp", command=["python", "server.py"])
