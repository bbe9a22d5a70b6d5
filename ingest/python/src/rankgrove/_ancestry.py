"""This process and those above it, as Linux shows them in /proc."""

from __future__ import annotations

import os
import socket
from typing import NamedTuple

_MAX_ANCESTORS = 64

# In /proc/PID/stat, counted from the field after the program's name.
_PARENT_FIELD = 1
_START_FIELD = 19


class Process(NamedTuple):
    id: str
    """The process number and the start time, which together never repeat until a reboot."""
    environment: dict[str, str]
    """As the process was given it. Empty if it may not be read."""
    arguments: list[str]


def ancestry() -> list[Process]:
    """This process first. Empty without /proc."""
    processes: list[Process] = []
    pid = str(os.getpid())
    while len(processes) < _MAX_ANCESTORS and (status := _status(pid)):
        entries = (entry.partition("=") for entry in _read(f"/proc/{pid}/environ").split("\0"))
        environment = {name: value.strip() for name, sign, value in entries if sign}
        arguments = _read(f"/proc/{pid}/cmdline").split("\0")
        processes.append(Process(f"{pid}-{status[_START_FIELD]}", environment, arguments))
        pid = status[_PARENT_FIELD]
    return processes


def own_id() -> str:
    """Without /proc, a new one with each call."""
    status = _status(str(os.getpid()))
    return f"{os.getpid()}-{status[_START_FIELD] if status else os.urandom(8).hex()}"


def has_ended(process_id: str) -> bool:
    pid, _, start = process_id.partition("-")
    status = _status(pid)
    return status[_START_FIELD] != start if status else os.path.isdir("/proc/self")


def unique_text(process_id: str) -> str:
    """Differs from that of every other process, on any machine."""
    boot = _read("/proc/sys/kernel/random/boot_id").strip()
    return f"{boot or socket.gethostname()} {process_id}"


def _status(pid: str) -> list[str]:
    return _read(f"/proc/{pid}/stat").rpartition(")")[2].split()


def _read(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            return os.fsdecode(stream.read())
    except OSError:
        return ""
