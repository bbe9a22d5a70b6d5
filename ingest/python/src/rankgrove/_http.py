"""The server's HTTP API. Like the command line, it follows no redirect and uses no proxy."""

from __future__ import annotations

import codecs
import http.client
import json
import os
import socket
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from . import _peer
from ._descriptors import is_still
from ._parts import TARGET_BYTES
from ._threads import no_fork

_DEFAULT_PORT = 7480
_DEFAULT_SERVER = f"http://127.0.0.1:{_DEFAULT_PORT}"
_SEND_TIMEOUT_SECONDS = 30
_MAX_PAUSE_SECONDS = 5

# A server that asks for pauses for longer counts as failing. A dying process waits this long too.
_BUSY_PATIENCE_SECONDS = 5

# Python imports these on first use. A fork during an import leaves the child without the module.
for _codec in ("idna", "utf-8-sig"):
    codecs.lookup(_codec)


class ServerError(OSError):
    """The server could not be reached, or refused. `status` is its HTTP status, if it gave one."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class StrangerError(ServerError):
    """The default port is held by another user."""


class Reply(NamedTuple):
    content: bytes
    warnings: list[str]


class Connection:
    """Stays open between requests. Used by one thread, though any may read `refusal`."""

    def __init__(self, server: str, token: str | None, timeout_seconds: float) -> None:
        self._server = server.strip() or _DEFAULT_SERVER
        self._is_default = not server.strip()
        self._token = token
        self._timeout_seconds = timeout_seconds
        self._open: http.client.HTTPConnection | None = None
        self._status: os.stat_result | None = None
        self._prefix = ""
        self.refusal: str | None = None

    def request(
        self, target: str, body: bytes | None = None, patience: float = 0, only_busy: bool = False
    ) -> Reply:
        """The reply to a GET, or to a POST if there is a body. Raises ServerError.

        A refusal with Retry-After is tried again for `patience` seconds; with `only_busy`, only
        a 429 is. Meanwhile `refusal` has the server's reason.
        """
        deadline = time.monotonic() + patience
        while True:
            was_open = self._open is not None
            try:
                reply = self._ask("/api/v1/" + target, body)
                content = reply.read()
            except StrangerError:
                self.close()
                raise
            except (OSError, ValueError, http.client.HTTPException) as error:
                self.close()
                self.refusal = None
                # A server closes connections that have been idle.
                if was_open:
                    continue
                raise ServerError(
                    f"cannot reach {self._server}: {error}; check that 'rankgrove serve' runs"
                    " there, or set RANKGROVE_SERVER"
                ) from error
            if reply.status < http.HTTPStatus.MULTIPLE_CHOICES:
                self.refusal = None
                encoded = reply.headers.get_all("Rankgrove-Warning", [])
                return Reply(content, [unquote(warning) for warning in encoded])
            self.refusal = self._refusal(reply, content)
            pause = reply.getheader("Retry-After", "")
            wanted = not only_busy or reply.status == http.HTTPStatus.TOO_MANY_REQUESTS
            if not (wanted and pause.isdecimal()) or time.monotonic() >= deadline:
                raise ServerError(self.refusal, reply.status)
            time.sleep(_jittered(min(int(pause), _MAX_PAUSE_SECONDS) or 0.1))

    def close(self) -> None:
        self._drop_lost_socket()
        if self._open:
            self._open.close()
        self._open = None

    def _drop_lost_socket(self) -> None:
        if self._open and self._open.sock and not is_still(self._open.sock.fileno(), self._status):
            self._open.sock.detach()
            self._open.sock = None

    def _ask(self, target: str, body: bytes | None) -> http.client.HTTPResponse:
        headers = {} if body is None else {"Content-Type": "application/octet-stream"}
        self._drop_lost_socket()
        self._open = self._open or self._connect()
        # Left to itself, http.client would connect again after a reply that closes, unchecked.
        if self._open.sock is None:
            self._open_socket(self._open)
        token = self._token or _token_of_environment() or _generated_token(self._open.sock)
        if token:
            if not token.isascii() or not token.isprintable():
                raise ValueError("the token has characters that a header cannot carry")
            headers["Authorization"] = "Bearer " + token
        self._open.request("GET" if body is None else "POST", self._prefix + target, body, headers)
        return self._open.getresponse()

    def _open_socket(self, connection: http.client.HTTPConnection) -> None:
        connection.connect()
        self._status = os.fstat(connection.sock.fileno())
        self._refuse_stranger(connection)

    def _refuse_stranger(self, connection: http.client.HTTPConnection) -> None:
        if not (self._is_default and _peer.can_tell()):
            return
        owners = _peer.owners(connection.sock)
        strangers = owners - _peer.trusted_users()
        if strangers or not owners:
            who = f"the user with id {min(strangers)}" if strangers else "an unknown user"
            raise StrangerError(
                f"the server at {self._server} belongs to {who}, so nothing is sent to it; start"
                " your own on another port and set RANKGROVE_SERVER to that, or set it to this"
                " address if you trust that user"
            )

    def _connect(self) -> http.client.HTTPConnection:
        bare = "://" not in self._server
        url = urlsplit("http://" + self._server if bare else self._server)
        if url.scheme not in ("http", "https") or not url.hostname or url.query:
            raise ValueError(f"that is not an address like {_DEFAULT_SERVER}")
        self._prefix = url.path.rstrip("/")
        if url.scheme == "http":
            port = url.port or (_DEFAULT_PORT if bare else http.client.HTTP_PORT)
            return http.client.HTTPConnection(url.hostname, port, self._timeout_seconds)
        # A Python that was built without OpenSSL can still use the rest.
        import ssl

        with no_fork():
            context = ssl.create_default_context()
        authorities = os.environ.get("RANKGROVE_TLS_CA", "").strip()
        if authorities:
            context.load_verify_locations(cadata=Path(authorities).read_text("ascii", "ignore"))
        port = url.port or http.client.HTTPS_PORT
        return http.client.HTTPSConnection(
            url.hostname, port, timeout=self._timeout_seconds, context=context
        )

    def _refusal(self, reply: http.client.HTTPResponse, content: bytes) -> str:
        try:
            return str(json.loads(content)["detail"])
        except (ValueError, KeyError, TypeError):
            return f"{self._server} answered {reply.status} {reply.reason}"


def _jittered(seconds: float) -> float:
    """Keeps ranks from coming back together. `random` would disturb the program's own sequence."""
    return seconds * (0.5 + os.urandom(1)[0] / 256)


def _token_of_environment() -> str:
    file = os.environ.get("RANKGROVE_TOKEN_FILE", "").strip()
    token = Path(file).read_text("utf-8-sig") if file else os.environ.get("RANKGROVE_TOKEN", "")
    return token.strip()


def _generated_token(connection: socket.socket) -> str:
    """The secret by which `serve` knows its own user where the system cannot tell."""
    if _peer.can_tell() or not _peer.is_loopback(connection):
        return ""
    home = os.environ.get("XDG_CONFIG_HOME", "").strip() or os.path.expanduser("~/.config")
    try:
        return Path(home, "rankgrove", "token").read_text("utf-8-sig").strip()
    except FileNotFoundError:
        return ""


class HttpSink:
    def __init__(self, server: str) -> None:
        self._connection = Connection(server, None, _SEND_TIMEOUT_SECONDS)

    def send(self, records: Sequence[bytes]) -> int:
        count, size = 1, len(records[0])
        while count < len(records) and size + len(records[count]) <= TARGET_BYTES:
            size += len(records[count])
            count += 1
        body = b"".join(records[:count])
        self._connection.request("fragments", body, _BUSY_PATIENCE_SECONDS, only_busy=True)
        return count

    def refusal(self) -> str | None:
        return self._connection.refusal

    def close(self) -> None:
        self._connection.close()
