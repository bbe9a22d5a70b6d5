"""Puts the regions of a pool's task under the region that submitted it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing.pool import Pool, ThreadPool
from typing import Any

from . import _native, _recorder
from ._regions import call_under

# `apply` calls `apply_async`.
_METHODS_OF_POOL = (
    "apply_async",
    "map",
    "map_async",
    "starmap",
    "starmap_async",
    "imap",
    "imap_unordered",
)


class _Task:
    """It can be pickled whenever its function can."""

    def __init__(self, function: Callable[..., Any], crosses_processes: bool) -> None:
        self._function = function
        self._path = _native.path()
        self._family = _recorder.running_family() if crosses_processes else None

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if self._family:
            _recorder.follow(self._family)
            # A pool calls one copy for each item of a chunk.
            self._family = None
        return call_under(self._path, self._function, arguments, keywords)


def install() -> None:
    for executor in (ThreadPoolExecutor, ProcessPoolExecutor):
        _carry_path(executor, "submit")
    for name in _METHODS_OF_POOL:
        _carry_path(Pool, name)


def _carry_path(kind: type, name: str) -> None:
    plain = getattr(kind, name)

    @functools.wraps(plain)
    def submit(self: object, /, *arguments: Any, **keywords: Any) -> Any:
        crosses_processes = not isinstance(self, (ThreadPoolExecutor, ThreadPool))
        # A subinterpreter would have to import this package, and shares no recorder.
        if type(self).__module__ == "concurrent.futures.interpreter":
            pass
        elif arguments:
            arguments = (_Task(arguments[0], crosses_processes), *arguments[1:])
        elif "func" in keywords:
            keywords["func"] = _Task(keywords["func"], crosses_processes)
        return plain(self, *arguments, **keywords)

    setattr(kind, name, submit)
