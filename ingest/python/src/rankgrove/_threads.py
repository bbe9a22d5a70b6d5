"""The recorder's own threads, which the program must not notice.

`threading` does not know them, so a program that joins or counts all threads does not wait for
them.
"""

from __future__ import annotations

import contextlib
import os
import re
import signal
import sys
import threading
import warnings
from _thread import LockType, allocate_lock, get_ident, get_native_id, start_new_thread
from collections.abc import Callable
from typing import Any

_FORK_PATIENCE_SECONDS = 1.0

# The C library's thread has this name too. Native programs that a rank starts look for it.
_NAME = b"rankgrove"

_FORK_WARNING = (
    "ignore",
    re.compile(r"This process \(pid=\d+\) is multi-threaded, use of fork"),
    DeprecationWarning,
    None,
    0,
)

_no_fork = threading.RLock()
_own_idents: set[int] = set()


class Daemon:
    def __init__(self, run: Callable[[], object]) -> None:
        self._run = run
        self._started = locked()
        self._ended = locked()

    def start(self) -> None:
        start_new_thread(self._live, ())
        self._started.acquire()

    def join(self, seconds: float) -> None:
        if self._ended.acquire(timeout=min(seconds, threading.TIMEOUT_MAX)):
            self._ended.release()

    def _live(self) -> None:
        _own_idents.add(get_ident())
        with contextlib.suppress(OSError), open("/proc/thread-self/comm", "wb", 0) as name:
            name.write(_NAME)
        self._started.release()
        try:
            self._run()
        finally:
            self._ended.release()
            _own_idents.discard(get_ident())


def locked() -> LockType:
    lock = allocate_lock()
    lock.acquire()
    return lock


def no_fork() -> contextlib.AbstractContextManager[object]:
    """Around a short step that holds a lock which a child would inherit and never get.

    A child that is forked during a write to standard error hangs when it exits.
    """
    return _no_fork


def start_daemon(run: Callable[[], object]) -> Daemon | None:
    """None if the interpreter is exiting or has no thread to spare.

    It is born with all signals blocked, so none that is meant for the job can reach it.
    """
    daemon = Daemon(run)
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        daemon.start()
    except RuntimeError:
        return None
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
    return daemon


def own_idents() -> set[int]:
    """It changes as threads start and end."""
    return _own_idents


def is_own(thread_id: int | str) -> bool:
    try:
        with open(f"/proc/self/task/{thread_id}/comm", "rb", 0) as name:
            return name.read().strip() == _NAME
    except OSError:
        return True


def stay_unlisted() -> None:
    """After a call of `threading.current_thread`, as by `logging`, which lists the caller."""
    if get_ident() in _own_idents:
        vars(threading)["_active"].pop(get_ident(), None)


def _hide_from_fork_warning() -> None:
    """Python warns of a fork in a process with threads. Only the program's own shall count.

    `warnings.filterwarnings` would make all warnings that have been shown once show again.
    """
    filters: Any = warnings.filters
    with contextlib.suppress(ValueError):
        filters.remove(_FORK_WARNING)
    with contextlib.suppress(OSError):
        others = set(os.listdir("/proc/self/task")) - {str(get_native_id())}
        if others and all(map(is_own, others)):
            filters.insert(0, _FORK_WARNING)


def _before_fork() -> None:
    _no_fork.acquire(timeout=_FORK_PATIENCE_SECONDS)
    if sys.version_info >= (3, 12):
        _hide_from_fork_warning()


def _after_fork_in_parent() -> None:
    with contextlib.suppress(RuntimeError):
        _no_fork.release()


def _after_fork_in_child() -> None:
    global _no_fork
    _no_fork = threading.RLock()
    _own_idents.clear()


os.register_at_fork(
    before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child
)
