"""How importing the package changes the starting and killing of threads and processes."""

from __future__ import annotations

import functools
import os
import signal
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from multiprocessing.process import BaseProcess
from typing import Any

from . import _family, _native, _place
from ._family import Family
from ._tracebacks import unseen

_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGKILL, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)


def install(
    before_child: Callable[..., None],
    family_of_children: Callable[[], Family],
    after_fork: Callable[[], None],
    before_kill: Callable[[int, int], None],
    around_exec: Callable[[], AbstractContextManager[None]],
) -> None:
    # Python has no hook for the start of a thread or process, and passes no context to either.
    plain_thread_start = threading.Thread.start
    plain_process_start = BaseProcess.start
    plain_kill = os.kill

    @functools.wraps(plain_thread_start)
    def start_thread(self: threading.Thread) -> None:
        setattr(self, _place.ORIGIN_ATTRIBUTE, _native.path())
        with unseen:
            plain_thread_start(self)

    @functools.wraps(plain_process_start)
    def start_process(self: BaseProcess) -> None:
        before_child(self)
        setattr(self, _place.ORIGIN_ATTRIBUTE, _native.path())
        with unseen, _family.passed_to(self, family_of_children()):
            plain_process_start(self)

    # A handler in the worker would not do: PyTorch replaces it, and SIGKILL has none.
    @functools.wraps(plain_kill)
    def kill(pid: int, number: int, /) -> None:
        if number in _ENDING_SIGNALS:
            before_kill(pid, number)
        with unseen:
            plain_kill(pid, number)

    def wrap_exec(plain: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(plain)
        def execute(*arguments: Any, **keywords: Any) -> Any:
            # os.execvp tries every directory of the path.
            path = arguments[0] if arguments else None
            is_missing = isinstance(path, (str, bytes)) and not os.access(path, os.X_OK)
            with unseen, nullcontext() if is_missing else around_exec():
                return plain(*arguments, **keywords)

        execute.__module__ = "os"
        if plain in os.supports_fd:
            os.supports_fd.add(execute)
        return execute

    threading.Thread.start = start_thread  # type: ignore[method-assign]
    BaseProcess.start = start_process  # type: ignore[method-assign]
    # Pickling finds a function by its module.
    kill.__module__ = "os"
    os.kill = kill
    os.execv, os.execve = wrap_exec(os.execv), wrap_exec(os.execve)
    os.register_at_fork(before=before_child, after_in_child=after_fork)
