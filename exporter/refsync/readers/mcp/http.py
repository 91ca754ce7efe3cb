"""MCP over streamable HTTP."""

import contextlib
import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from http.client import HTTPException, IncompleteRead
from typing import Any, Self
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPErrorProcessor, ProxyHandler, Request, build_opener

from sseclient import SSEClient

from refsync.errors import RefsyncError
from refsync.limits import MAX_BYTES
from refsync.readers.child import timed_out
from refsync.readers.mcp.session import NO_SUCH_METHOD, STATELESS_REVISION, Message, SessionEnded, messages_in

_HINTS = {
    401: " It needs credentials: see the source's `headers`.",
    403: " It needs credentials: see the source's `headers`.",
    404: " The address usually ends in `/mcp`.",
    405: " refsync speaks streamable HTTP, not the older HTTP+SSE transport.",
}


def is_local(url: str) -> bool:
    return re.match(r"\w+://(localhost|127\.0\.0\.1|\[::1\])([:/]|$)", url) is not None


class _AnyStatus(HTTPErrorProcessor):
    """Errors carry JSON-RPC bodies, and a redirect must not take the headers to another host."""

    def http_response(self, request: Any, response: Any) -> Any:
        return response

    https_response = http_response


class Http:
    def __init__(self, url: str, headers: Mapping[str, str], timeout: float) -> None:
        self.revision: str | None = None
        self._url, self._timeout, self._deadline = url, timeout, time.monotonic() + timeout
        self._shown = re.sub(r"(?<=//)[^/]*@|[?#].*", "", url)  # either part may hold a secret
        self._received = 0
        self._headers = {
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "User-Agent": "refsync",
            **{name: _expanded(name, value) for name, value in headers.items()},
        }
        self._opener = build_opener(_AnyStatus, ProxyHandler({} if is_local(url) else None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "Mcp-Session-Id" in self._headers:
            self._deadline = min(self._deadline, time.monotonic() + 2)
            with contextlib.suppress(RefsyncError), self._reporting("the end of the session"):
                self._open("DELETE", None).close()

    def send(self, message: Message) -> None:
        with self._reporting("a notification"):
            self._open("POST", message).close()

    def exchange(self, request: Message) -> Iterator[Message]:
        asked, had_session = f"`{request['method']}`", "Mcp-Session-Id" in self._headers
        with self._reporting(asked), self._open("POST", request) as response:
            if session := response.headers.get("Mcp-Session-Id"):
                self._headers["Mcp-Session-Id"] = session
            status = f"answered {asked} with HTTP {response.status} {response.reason}"
            if response.status in _HINTS and response.status != 404:
                raise self.failure(f"{status}.{_HINTS[response.status]}")
            if response.headers.get_content_type() == "text/event-stream":
                yield from self._events(response)
            else:
                messages = messages_in(b"".join(self._chunks(response)))
                is_gone = response.status == 404 and not any(map(_lacks_method, messages))
                if is_gone and had_session:
                    del self._headers["Mcp-Session-Id"]
                    raise SessionEnded(f"{self._shown} keeps ending its session: it {status}")
                for message in messages:
                    # A request that is refused before it is read is refused without its id.
                    yield message | {"id": request["id"]} if "error" in message else message
        if response.status == 400:
            yield {"id": request["id"], "error": {"message": "HTTP 400"}}
        raise self.failure(f"{status}, and no MCP message.{_HINTS.get(response.status, '')}")

    def failure(self, problem: str) -> RefsyncError:
        return RefsyncError(f"{self._shown} {problem}")

    def _open(
        self, verb: str, message: Message | None, more: Mapping[str, str] = {}, redirects: int = 3
    ) -> Any:
        headers = {**self._headers, **more}
        if self.revision:
            headers["MCP-Protocol-Version"] = self.revision
        if message and "method" in message and self.revision == STATELESS_REVISION:
            headers["Mcp-Method"] = message["method"]
        body = json.dumps(message).encode() if message else None
        response = self._opener.open(
            Request(self._url, body, headers, method=verb), timeout=self._time_left()
        )
        if response.status not in (301, 302, 307, 308):
            return response
        response.close()
        moved = urljoin(self._url, response.headers.get("Location", ""))
        if not redirects or urlsplit(moved)[:2] != urlsplit(self._url)[:2]:
            raise self.failure(
                f"redirects to {moved.partition('?')[0]}. If that is the server, use its address."
            )
        self._url = moved
        return self._open(verb, message, more, redirects - 1)

    def _events(self, response: Any) -> Iterator[Message]:
        """A stream that ends early is resumed after its last whole event, if the server numbers them."""
        last_id, pause = "", 1.0
        while response.headers.get_content_type() == "text/event-stream":
            with response, contextlib.suppress(ConnectionError, IncompleteRead):
                for event in SSEClient(self._chunks(response)).events():
                    messages = messages_in(event.data.encode())
                    if event.id and (messages or not event.data):
                        last_id = event.id
                    pause = int(event.retry) / 1000 if event.retry else pause
                    yield from messages
            if not last_id:
                return
            time.sleep(min(pause, self._time_left()))
            response = self._open("GET", None, {"Last-Event-ID": last_id})
        response.close()

    def _chunks(self, response: Any) -> Iterator[bytes]:
        while self._time_left() and (chunk := response.read1(1 << 20)):
            self._received += len(chunk)
            if self._received > MAX_BYTES:
                raise self.failure(f"sent more than the limit of {MAX_BYTES // 1_000_000} MB")
            yield chunk

    def _time_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return min(left, 86_400)

    @contextlib.contextmanager
    def _reporting(self, asked: str) -> Iterator[None]:
        try:
            yield
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise self.failure(f"{timed_out(self._timeout)} before it answered {asked}") from None
            reason = getattr(cause, "strerror", None) or cause
            raise self.failure(f"did not answer {asked}: {reason}") from None


def _lacks_method(message: Message) -> bool:
    return isinstance(error := message.get("error"), dict) and error.get("code") == NO_SUCH_METHOD


def _expanded(header: str, value: str) -> str:
    def variable(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise RefsyncError(f"the header `{header}` needs the variable {match[1]}, which is not set")
        return os.environ[match[1]]

    text = re.sub(r"\$\{(\w+)\}", variable, value).strip()
    if not (text.isascii() and text.isprintable()):
        raise RefsyncError(f"the value of the header `{header}` must be one line of ASCII text")
    return text
