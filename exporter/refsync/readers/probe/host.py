"""Keeps what belongs to this machine, this moment or this user out of the answers."""

from __future__ import annotations

import builtins
import io
import os
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

UNKNOWN: Any = object()
"""In place of a default that cannot be shown."""

HOST_CALLS = frozenset(
    {"now", "utcnow", "today", "time", "time_ns", "monotonic", "perf_counter", "localtime", "gmtime"}
    | {"getcwd", "cwd", "gethostname", "getfqdn", "uname", "getlogin"}
    | {"getpid", "getuid", "geteuid", "getgid", "getegid"}
    | {"cpu_count", "process_cpu_count", "sched_getaffinity", "which", "mkdtemp", "mkstemp"}
    | {"urandom", "random", "randint", "getrandbits", "token_hex", "token_urlsafe", "token_bytes"}
    | {"uuid1", "uuid4", "uuid7"}
)
_HOST_MODULES = ("platform", "random", "secrets", "socket")
_SECRET_NAME = re.compile(
    r"(^|_)(password|passwd|passphrase|secret|(secret|api|private|access)_?key)$"
    r"|(^|_)(?<![be]os_)(?<!pad_)(?<!unk_)(?<!max_)token$",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"(://[^\s/?#:@]*:)(?![$<{%])[^\s/?#]+(?=@)")
_DOTENV = re.compile(r"\.env(\.(?!example$|sample$|template$).+)?|.+\.env")


class HostNumber(int):
    """A count of this machine's processors, or a number computed from one."""


class HostText(str):
    """This machine's name."""


def sounds_secret(name: str) -> bool:
    return _SECRET_NAME.search(name.replace("-", "_")) is not None


def without_password(text: str) -> str:
    """Masks the password of a URL, unless it is a placeholder."""
    return _URL_PASSWORD.sub(r"\1***", text)


def isolate() -> None:
    """`.env` files read as empty, whichever library opens them, and facts about the host are marked."""
    import _socket

    real_open, hostname, processors = io.open, HostText(_socket.gethostname()), os.cpu_count() or 1

    def open_without_dotenv(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        named = isinstance(file, (str, os.PathLike))
        if named and "r" in mode and _DOTENV.fullmatch(os.path.basename(os.fsdecode(file))):
            file = os.devnull
        return real_open(file, mode, *args, **options)

    def marking(operation: str) -> Callable[[int, Any], Any]:
        def operate(self: int, other: Any) -> Any:
            result = getattr(int, operation)(self, other)
            return HostNumber(result) if isinstance(result, int) else result

        return operate

    for operation in ("add", "radd", "sub", "mul", "rmul", "floordiv"):
        setattr(HostNumber, f"__{operation}__", marking(f"__{operation}__"))
    builtins.open = io.open = _Unbound(open_without_dotenv)
    os.cpu_count = lambda: HostNumber(processors)
    _socket.gethostname = lambda: hostname


class _Unbound:
    """A function that, like a built-in one, gets no `self` when it is stored in a class."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self.__name__ = function, "open"

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self._function(*args, **options)


def factory_default(factory: Callable[[], Any]) -> Any:
    """What a default's factory makes, or UNKNOWN if that would differ at another time or place."""
    called: set[str] = set()
    entered: set[str] = set()

    def watch(frame: FrameType, event: str, builtin: Any) -> None:
        if event == "c_call":
            called.add(builtin.__name__)
        elif event == "call":
            called.add(frame.f_code.co_name)
            entered.add(frame.f_globals.get("__name__", ""))

    try:
        first = factory()  # unwatched: what it imports on first use may read the clock
        sys.setprofile(watch)
        try:
            second = factory()
        finally:
            sys.setprofile(None)
        is_stable = called.isdisjoint(HOST_CALLS) and entered.isdisjoint(_HOST_MODULES)
        return first if is_stable and first == second else UNKNOWN
    except Exception:
        return UNKNOWN
