"""The recorder's own threads."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable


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
