"""The recorder's own threads."""

from __future__ import annotations

import contextlib
import os
import signal
import threading
from collections.abc import Callable

_FORK_PATIENCE_SECONDS = 1.0

_no_fork = threading.RLock()


def no_fork() -> contextlib.AbstractContextManager[object]:
    """Around a short step that holds a lock which a child would inherit and never get.

    A child that is forked during a write to standard error hangs when it exits.
    """
    return _no_fork


def start_daemon(name: str, run: Callable[[], object]) -> threading.Thread | None:
    """None if the interpreter is exiting or has no thread to spare.

    It is born with all signals blocked, so none that is meant for the job can reach it.
    """
    thread = threading.Thread(target=run, name=name, daemon=True)
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        thread.start()
    except RuntimeError:
        return None
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
    return thread


def _before_fork() -> None:
    _no_fork.acquire(timeout=_FORK_PATIENCE_SECONDS)


def _after_fork_in_parent() -> None:
    with contextlib.suppress(RuntimeError):
        _no_fork.release()


def _after_fork_in_child() -> None:
    global _no_fork
    _no_fork = threading.RLock()


os.register_at_fork(
    before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child
)
