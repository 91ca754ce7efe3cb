"""An MCP server in plain JSON-RPC. Its arguments name its quirks."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

QUIRKS = set(sys.argv[1:])
MODERN = "2026-07-28"
META = "io.modelcontextprotocol/"
state = {"capabilities": {}, "lists": 0}


def say(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def tools(cursor):
    state["lists"] += 1
    names = ["b", "a", "c"]
    if "sampling" in state["capabilities"] and "picky" in QUIRKS:
        names.append("ask")
    if "io.modelcontextprotocol/ui" in state["capabilities"].get("extensions", {}) and "apps" in QUIRKS:
        names.append("app")
    if "late" in QUIRKS:
        names += ["late"] * (state["lists"] > 1)
        if state["lists"] == 1:
            say(method="notifications/tools/list_changed")
    listed = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
    if "paged" in QUIRKS:
        index = {None: 0, "": 1, "last": 2}[cursor]
        return {"tools": [listed[index]], "nextCursor": ["", "last", None][index]}
    ending = "again" if "circular" in QUIRKS else "" if "ends-with-empty-cursor" in QUIRKS else None
    return {"tools": listed, "nextCursor": ending}


def answer(method, params):
    capabilities = {} if "offers-nothing" in QUIRKS else {"tools": {}, "resources": {}}
    if "modern" in QUIRKS:
        meta = params.get("_meta", {})
        if meta.get(META + "protocolVersion") != MODERN:
            return {"error": {"code": -32022, "message": "Unsupported", "data": {"supported": [MODERN]}}}
        state["capabilities"] = meta[META + "clientCapabilities"]
        if method == "server/discover":
            return {"result": {"supportedVersions": [MODERN], "capabilities": capabilities}}
    if method == "initialize":
        if "strictly-old" in QUIRKS and params["protocolVersion"] != "2024-11-05":
            return {
                "error": {"code": -32602, "message": "Unsupported", "data": {"supported": ["2024-11-05"]}}
            }
        state["capabilities"] = params["capabilities"]
        return {"result": {"protocolVersion": "2024-11-05", "capabilities": capabilities}}
    if method == "tools/list" and "broken" in QUIRKS:
        return {"error": {"code": -32603, "message": "the database is down"}}
    if "cursor" in params and QUIRKS & {"fails-later", "refuses-cursor"}:
        return {"error": {"code": -32603 if "fails-later" in QUIRKS else -32602, "message": "no second page"}}
    if method == "tools/list":
        return {"result": tools(params.get("cursor"))}
    return {"error": {"code": -32601, "message": "no such method"}}


def main():
    if "stubborn" in QUIRKS:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sleeper = [sys.executable, "-c", "import time; time.sleep(60)"]
        family = [subprocess.Popen(sleeper, start_new_session=detached).pid for detached in (False, True)]
        Path("pids.part").write_text(json.dumps([os.getpid(), *family]))
        os.rename("pids.part", "pids")
    if QUIRKS & {"dies", "hangs"}:
        print(*(f"line {number}" for number in range(200)), "the last words", sep="\n", file=sys.stderr)
        sys.stderr.flush()
        time.sleep(60 * ("hangs" in QUIRKS))
        sys.exit(3)
    while "babbles" in QUIRKS:
        print("blah")
    if "noisy" in QUIRKS:
        print('Welcome!\n{"level": "info", "id": 1}\n[1, 2]\nStarting...', end="")
    for line in sys.stdin:
        message = json.loads(line)
        with open("asked", "a") as log:
            print(message.get("method"), file=log)
        if f"no-id:{message.get('method')}" in QUIRKS:
            say(id=None, error={"code": -32601, "message": "not understood"})
        elif "id" in message and "method" in message:
            if "chatty" in QUIRKS and message["method"] == "tools/list":
                say(method="notifications/message", params={"data": "hello"})
                say(id=message["id"], method="roots/list")
                assert json.loads(sys.stdin.readline())["result"] == {"roots": []}
            say(id=message["id"], **answer(message["method"], message.get("params", {})))
    time.sleep(60 if "stubborn" in QUIRKS else 0.3 * ("tidy" in QUIRKS))
    Path("cleaned-up").touch()


if __name__ == "__main__":
    main()
