"""Shortens the interpreter's switch interval for a busy thread that no signal samples.

The sampler waits that long before it asks for the GIL. With the usual 5 ms, it would see a thread
that often releases the GIL only at those calls. The program still finds its own interval.
"""

from __future__ import annotations

import functools
import os
import sys

from ._tracebacks import unseen

_SHORT_SECONDS = 50e-6

_plain_get, _plain_set = sys.getswitchinterval, sys.setswitchinterval

# The program's interval, while another is in force.
_usual: float | None = None


def shorten() -> None:
    global _usual
    if _usual is None:
        _usual = _plain_get()
        _plain_set(min(_usual, _SHORT_SECONDS))


def restore() -> None:
    global _usual
    usual, _usual = _usual, None
    if usual is not None:
        # The interpreter rounds down to microseconds.
        _plain_set(usual + 0.5e-6)


@functools.wraps(_plain_get)
def _get() -> float:
    return _usual or _plain_get()


@functools.wraps(_plain_set)
def _set(interval: float, /) -> None:
    restore()
    with unseen:
        _plain_set(interval)


sys.getswitchinterval, sys.setswitchinterval = _get, _set
os.register_at_fork(after_in_child=restore)
