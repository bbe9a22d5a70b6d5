"""Everything by which importing the package changes the interpreter."""

from __future__ import annotations

import functools
import os
import threading
from collections.abc import Callable
from multiprocessing import util
from multiprocessing.process import BaseProcess

from . import _family, _place
from ._family import Family


def install(
    family_of_children: Callable[[], Family],
    after_fork: Callable[[], None],
    at_exit: Callable[[], None],
) -> None:
    # Python has no hook for the start of a thread or process, and passes no context to either.
    plain_thread_start = threading.Thread.start
    plain_process_start = BaseProcess.start

    @functools.wraps(plain_thread_start)
    def start_thread(self: threading.Thread) -> None:
        setattr(self, _place.ORIGIN_ATTRIBUTE, _place.path())
        plain_thread_start(self)

    @functools.wraps(plain_process_start)
    def start_process(self: BaseProcess) -> None:
        setattr(self, _place.ORIGIN_ATTRIBUTE, _place.path())
        with _family.passed_to(self, family_of_children()):
            plain_process_start(self)

    threading.Thread.start = start_thread  # type: ignore[method-assign]
    BaseProcess.start = start_process  # type: ignore[method-assign]

    def register_exit(_: object = None) -> None:
        # Unlike atexit this also runs in workers; a negative priority, after they have been joined.
        util.Finalize(None, at_exit, exitpriority=-1)

    register_exit()
    util.register_after_fork(at_exit, register_exit)
    os.register_at_fork(after_in_child=after_fork)
    os.register_at_fork(after_in_child=register_exit)
