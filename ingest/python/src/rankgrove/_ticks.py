"""Samples the main thread while it runs, by a timer on its CPU clock that sends it SIGURG.

Another thread sees it only where it releases the GIL, which is seldom where it spends its time.
The clock stands still while the thread waits, so no sleep is cut short. The timer rests whenever
the program could notice it: with a wakeup descriptor, or if it blocks or handles SIGURG.
"""

from __future__ import annotations

import ctypes
import functools
import operator
import os
import re
import signal
import struct
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any

from . import _place, _stacks, _tasks
from ._library import Library
from ._stacks import Stack, results_of
from ._timers import Call
from ._tracebacks import unseen

Tick = tuple[object, Stack, int, Call, "int | None", int]
"""A true value, the stack, the offset in its innermost code, the innermost call of a region, the C
library's place, and the thread's CPU clock."""

_MAX_WAITING = 10_000

_SIGEV_THREAD_ID = 4
_SIGEVENT = struct.Struct("Piii48x")
_ITIMERSPEC = struct.Struct("4l")
_TIMER_ABSTIME = 1

_ticks: Ticks | None = None


def start(period_ns: int) -> Ticks | None:
    """None if the signal cannot be had. Only the main thread can set it up."""
    global _ticks
    if _ticks is None and _tasks.is_main() and _interrupts_no_system_call():
        _ticks = Ticks.install()
    if _ticks:
        _ticks.run(period_ns)
    return _ticks


class Ticks:
    """A process has one. Its handler is never removed, which only the main thread could do."""

    def __init__(self) -> None:
        self._waiting: deque[Tick] = deque(maxlen=_MAX_WAITING)
        self.is_running = False
        self._python = ctypes.PyDLL(None)
        self._python.PyOS_getsig.restype = self._python.PyEval_GetFrame.restype = ctypes.c_void_p
        has_timers = hasattr(self._python, "timer_create")
        self._libc = self._python if has_timers else ctypes.PyDLL("librt.so.1")
        self._handler = _handler(map(self._waiting.append, self._readings()))
        self._native_handler = None
        self._timer: ctypes.c_void_p | None = None
        self._period_ns = 0
        self._is_taken = self._has_wakeup = self._is_masked = False

    @staticmethod
    def install() -> Ticks | None:
        ticks = Ticks()
        if ticks._python.PyOS_getsig(signal.SIGURG):
            return None
        try:
            signal.signal(signal.SIGURG, ticks._handler)
        except ValueError:
            return None
        signal.siginterrupt(signal.SIGURG, False)
        ticks._native_handler = ticks._python.PyOS_getsig(signal.SIGURG)
        if (wakeup := signal.set_wakeup_fd(-1)) >= 0:
            signal.set_wakeup_fd(wakeup)
        ticks._has_wakeup = wakeup >= 0
        ticks._is_masked = signal.SIGURG in signal.pthread_sigmask(signal.SIG_BLOCK, ())
        ticks._hide()
        os.register_at_fork(after_in_child=ticks._forget_timer)
        return ticks

    def run(self, period_ns: int) -> None:
        """A tick comes whenever the CPU clock passes a multiple of the period. 0 stops them."""
        self._period_ns = period_ns
        self._waiting.clear()
        self._settle()

    def take(self) -> list[Tick]:
        return [self._waiting.popleft() for _ in range(len(self._waiting))]

    def yield_to_native_handler(self) -> None:
        """Stops for good if a library has set its own handler."""
        if self._python.PyOS_getsig(signal.SIGURG) != self._native_handler:
            self._is_taken = True
            self._settle()

    def _readings(self) -> Iterator[Tick]:
        """Has no next item while the interpreter is in no frame, but goes on afterwards."""
        frame_or_none = zip(results_of(self._python.PyEval_GetFrame))
        library = Library.find()
        return zip(
            map(next, map(filter, repeat(None), frame_or_none)),
            _stacks.stacks_of(results_of(sys._getframe)),
            map(operator.attrgetter("f_lasti"), results_of(sys._getframe)),
            results_of(_place.current.get),
            results_of(library.main_region) if library else repeat(None),
            results_of(time.thread_time_ns),
        )

    def _settle(self) -> None:
        is_noticed = self._is_taken or self._has_wakeup or self._is_masked
        self._set_timer(0 if is_noticed else self._period_ns)

    def _set_timer(self, period_ns: int) -> None:
        clock = _tasks.clock_of(os.getpid())
        if self._timer is None and period_ns:
            event = _SIGEVENT.pack(0, signal.SIGURG, _SIGEV_THREAD_ID, os.getpid())
            timer = ctypes.c_void_p()
            if self._libc.timer_create(clock, event, ctypes.byref(timer)) == 0:
                self._timer = timer
        if self._timer is not None:
            first_ns = period_ns and (time.clock_gettime_ns(clock) // period_ns + 1) * period_ns
            times = _ITIMERSPEC.pack(*divmod(period_ns, 10**9), *divmod(first_ns, 10**9))
            self._libc.timer_settime(self._timer, _TIMER_ABSTIME, times, None)
            self.is_running = period_ns > 0

    def _forget_timer(self) -> None:
        self._timer, self._period_ns, self.is_running = None, 0, False

    def _hide(self) -> None:
        plain_getsignal, plain_sigmask = signal.getsignal, signal.pthread_sigmask

        def after_signal(*_: object, **__: object) -> None:
            self._is_taken |= plain_getsignal(signal.SIGURG) is not self._handler

        def after_wakeup(file: int, /, **_: object) -> None:
            self._has_wakeup = file >= 0

        def after_sigmask(*_: object, **__: object) -> None:
            self._is_masked = signal.SIGURG in plain_sigmask(signal.SIG_BLOCK, ())

        self._wrap("getsignal", lambda *_, **__: None)
        self._wrap("signal", after_signal)
        self._wrap("set_wakeup_fd", after_wakeup)
        self._wrap("pthread_sigmask", after_sigmask)

    def _wrap(self, name: str, after: Callable[..., None]) -> None:
        plain = getattr(signal, name)

        @functools.wraps(plain)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            with unseen:
                if not _tasks.is_main():
                    result = plain(*arguments, **keywords)
                else:
                    self._set_timer(0)
                    try:
                        result = plain(*arguments, **keywords)
                        after(*arguments, **keywords)
                    finally:
                        self._settle()
            return signal.SIG_DFL if result is self._handler else result

        # Pickling finds a function by its module.
        wrapper.__module__ = "signal"
        setattr(signal, name, wrapper)


def _handler(steps: Iterator[None]) -> Callable[..., object]:
    """A signal handler that advances an iterator, and runs no bytecode.

    It has no frame, so it is in no traceback, and no debugger, profiler or compiler meets it.
    `format` is the one function of C that reads an attribute and ignores further arguments.
    """
    stepper = type("Stepper", (), {"step": property(functools.partial(next, steps))})
    return functools.partial("{0.step}".format, stepper())


def _interrupts_no_system_call() -> bool:
    """Older kernels raise the signal at once, even in a system call that is about to wait."""
    system = os.uname()
    release = tuple(map(int, re.findall(r"\d+", system.release)[:2]))
    return release >= ((5, 10) if system.machine == "x86_64" else (5, 17))
