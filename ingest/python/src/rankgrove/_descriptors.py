"""Keeps the recorder's file descriptors out of the program's way."""

from __future__ import annotations

import fcntl
import os
import socket

_USUAL_LIMIT = 1024
_ROOM = 64


def moved_high(file: int) -> int:
    """Replaces a descriptor by one with a high number, if one is free.

    New files get the lowest numbers. A program that closes descriptors wholesale would soon have a
    file of its own under ours, and one that lacks standard output would print into ours.
    """
    lowest = min(os.sysconf("SC_OPEN_MAX"), _USUAL_LIMIT) - _ROOM
    try:
        high = fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, lowest)
    except OSError:
        return file
    os.close(file)
    return high


def is_still(file: int, opened: os.stat_result | None) -> bool:
    """False once the program has closed the descriptor, whatever it has opened since."""
    try:
        return opened is not None and os.path.samestat(os.fstat(file), opened)
    except OSError:
        return False


def high_socket_pair() -> tuple[socket.socket, socket.socket]:
    one, other = (socket.socket(fileno=moved_high(end.detach())) for end in socket.socketpair())
    return one, other
