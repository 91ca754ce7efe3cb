"""Run as a script: `python __main__.py ANSWERS_FILE REQUESTS_JSON`."""

import sys

if __name__ == "__main__":
    # Python put this folder first on the path, where its modules would hide the subject's.
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]

    import importlib
    import os
    import types

    package = sys.modules["_refsync_probe"] = types.ModuleType("_refsync_probe")
    package.__path__ = [os.path.dirname(__file__)]
    importlib.import_module("_refsync_probe.answers").main(*sys.argv[1:])
