"""What `refsync render mcp` adds to a server's own start, listing and exit."""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import REFSYNC, run

ROUNDS = 15
LISTS = ("prompts/list", "resources/list", "resources/templates/list", "tools/list")

PLAIN_SERVER = """
import json, sys
fields = {f"field_{n}": {"type": "string", "description": "What it holds."} for n in range(5)}
schema = {"type": "object", "properties": fields}
tools = [{"name": f"tool_{n}", "description": "What it does.", "inputSchema": schema} for n in range(COUNT)]
result = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        listed = {"tools": tools} if request["method"] == "tools/list" else {}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result | listed}), flush=True)
"""
SERVERS = {
    "workfence (Python SDK)": [str(REFSYNC.with_name("workfence")), "mcp"],
    "plain JSON-RPC, 20 tools": [sys.executable, "-c", PLAIN_SERVER.replace("COUNT", "20")],
    "plain JSON-RPC, 200 tools": [sys.executable, "-c", PLAIN_SERVER.replace("COUNT", "200")],
}


def bare_listing(command: list[str], folder: Path) -> float:
    """Seconds from the server's start to its exit, with the least that a client can do."""
    start = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        client = {"name": "benchmark", "version": "1"}
        offer = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        messages: list[dict[str, object]] = [
            {"id": "start", "method": "initialize", "params": offer},
            {"method": "notifications/initialized"},
        ]
        messages += [{"id": method, "method": method} for method in LISTS]
        for message in messages:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            while "id" in message and json.loads(server.stdout.readline()).get("id") != message["id"]:
                pass
        server.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(2)
        seconds = time.perf_counter() - start
        server.kill()
    return seconds


def main() -> None:
    """A server's command as the arguments measures that server instead."""
    servers = {Path(sys.argv[1]).name: sys.argv[1:]} if sys.argv[1:] else SERVERS
    print(f"| Server | Alone | `render mcp` | Added (median of {ROUNDS} pairs) |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, command in servers.items():
            alone, whole = [], []
            for _ in range(ROUNDS):
                alone.append(bare_listing(command, Path(folder)))
                rendering = run([REFSYNC, "render", "mcp", "--", *command], cwd=Path(folder))
                if rendering.status:
                    sys.exit(f"`refsync render mcp` fails on {name}")
                whole.append(rendering.seconds)
            added = [both - one for one, both in zip(alone, whole, strict=True)]
            figures = (f"{statistics.median(each):.2f} s" for each in (alone, whole, added))
            print(f"| {name} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
