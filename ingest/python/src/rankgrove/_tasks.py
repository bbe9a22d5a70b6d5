"""What Linux knows about this process's threads.

Nothing here releases the GIL: the sampler would wait milliseconds to get it back, and meanwhile
the threads would move on from the stacks that it has taken.
"""

from __future__ import annotations

import ctypes
import enum
import os
import threading
import time

_THREAD_CPU_CLOCK = 6

# In /proc/self/stat, counted from the field after the program's name.
_START_FIELD = 19

# The GIL is part of this variable, whose size no version makes known.
_RUNTIME = "_PyRuntime"
_MAX_RUNTIME_BYTES = 1 << 19

_libc = ctypes.PyDLL(None)
_runtime = ctypes.addressof(ctypes.c_char.in_dll(_libc, _RUNTIME))
_Buffer = ctypes.c_char * 64


class State(enum.Enum):
    RUNNING = enum.auto()
    WANTS_GIL = enum.auto()
    BLOCKED = enum.auto()


def is_main() -> bool:
    return threading.get_native_id() == os.getpid()


def clock_of(thread_id: int) -> int:
    """Reading it is an OSError once the thread has ended."""
    return ~thread_id << 3 | _THREAD_CPU_CLOCK


def thread_of(clock: int) -> int:
    return ~(clock >> 3)


def state(thread_id: int) -> State | None:
    """None if the process may not know, as after it has changed its user."""
    fields = _read(b"/proc/self/task/%d/syscall" % thread_id)
    if len(fields) < 2:
        return State.RUNNING if fields else None
    is_gil = 0 <= int(fields[1], 16) - _runtime < _MAX_RUNTIME_BYTES
    return State.WANTS_GIL if is_gil else State.BLOCKED


def queued_ns(thread_id: int) -> int | None:
    """How long the thread has waited for a CPU so far."""
    fields = _read(b"/proc/self/task/%d/schedstat" % thread_id)
    return int(fields[1]) if fields else None


def age_of_process_ns() -> int:
    with open("/proc/self/stat", "rb") as stream:
        ticks = int(stream.read().rpartition(b")")[2].split()[_START_FIELD])
    started_ns = ticks * 10**9 // os.sysconf("SC_CLK_TCK")
    return max(time.clock_gettime_ns(time.CLOCK_BOOTTIME) - started_ns, 0)


def _read(path: bytes) -> list[bytes]:
    file = _libc.open(path, os.O_RDONLY | os.O_CLOEXEC)
    if file < 0:
        return []
    buffer = _Buffer()
    _libc.read(file, buffer, len(buffer))
    _libc.close(file)
    return buffer.value.split()
