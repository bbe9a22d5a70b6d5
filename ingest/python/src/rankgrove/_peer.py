"""Whose process is at the other end of a loopback connection, as Linux tells it."""

from __future__ import annotations

import contextlib
import ipaddress
import os
import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple, Union

TABLES = ("/proc/net/tcp", "/proc/net/tcp6")

_LISTENING = "0A"
_SERVICE_ACCOUNT = "rankgrove"

_Address = Union[ipaddress.IPv4Address, ipaddress.IPv6Address]


class _Row(NamedTuple):
    address: _Address
    remote: tuple[_Address, int]
    is_listener: bool
    uid: int
    inode: int


def can_tell() -> bool:
    return os.path.exists(TABLES[0])


def trusted_users() -> set[int]:
    """Whose server may be sent to unnamed: ours, root's, or that of the service's account."""
    import pwd  # Windows has none.

    trusted = {os.geteuid(), 0}
    with contextlib.suppress(KeyError):
        trusted.add(pwd.getpwnam(_SERVICE_ACCOUNT).pw_uid)
    return trusted


def is_loopback(connection: socket.socket) -> bool:
    return _plain(connection.getpeername()[0]).is_loopback


def owners(connection: socket.socket) -> set[int]:
    """The users who may hold the server's end. Empty if that end is not on this machine."""
    host, port = connection.getpeername()[:2]
    own_host, own_port = connection.getsockname()[:2]
    server, client = _plain(host), (_plain(own_host), own_port)
    rows = list(_rows(port))
    # Until it is accepted, a connection has no inode, and some kernels show it as root's.
    accepted = {r.uid for r in rows if r.inode and r.address == server and r.remote == client}
    listeners = [row for row in rows if row.is_listener]
    return (
        accepted
        or {row.uid for row in listeners if row.address == server}
        or {row.uid for row in listeners if row.address.is_unspecified}
    )


def _rows(port: int) -> Iterator[_Row]:
    suffix = f":{port:04X}"
    for table in TABLES:
        with contextlib.suppress(FileNotFoundError), open(table, "rb") as lines:
            for line in lines:
                _, local, remote, state, _, _, _, uid, _, inode, *_ = line.decode().split()
                if local.endswith(suffix):
                    address, is_listener = _endpoint(local)[0], state == _LISTENING
                    yield _Row(address, _endpoint(remote), is_listener, int(uid), int(inode))


def _endpoint(text: str) -> tuple[_Address, int]:
    """An address is printed as 32-bit words in the machine's byte order."""
    address, port = text.split(":")
    words = [int(address[at : at + 8], 16) for at in range(0, len(address), 8)]
    return _plain(struct.pack(f"={len(words)}I", *words)), int(port, 16)


def _plain(address: str | bytes) -> _Address:
    parsed = ipaddress.ip_address(address)
    return getattr(parsed, "ipv4_mapped", None) or parsed
