"""Wraps each kind of function in a region, and keeps its kind for those who inspect it."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import AsyncGenerator, Callable, Generator
from typing import TYPE_CHECKING, Any

from . import _place

if TYPE_CHECKING:
    from ._native import Stay
    from ._regions import Region


class _Resumption:
    """Times a generator while it runs, and not while its consumer does.

    Regions that the generator holds across a yield are left with it, and entered again with it.
    """

    def __init__(self, region: Region) -> None:
        self._region = region
        self._held: list[Region | Stay] = []

    def __enter__(self) -> None:
        self._region.__enter__()
        self._call = _place.current.get()
        for region in self._held:
            region.__enter__()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        inside = _place.open_calls(until=self._call) if self._call.region else []
        self._held = [call.region for call in reversed(inside) if call.region]
        self._region.__exit__(None, None, None)


def decorate(function: Callable[..., Any], region: Callable[[], Region]) -> Any:
    if isinstance(function, (staticmethod, classmethod)):
        return type(function)(decorate(function.__func__, region))

    def plain(*arguments: Any, **keywords: Any) -> Any:
        with region():
            return function(*arguments, **keywords)

    async def coroutine(*arguments: Any, **keywords: Any) -> Any:
        with region():
            return await function(*arguments, **keywords)

    def generator(*arguments: Any, **keywords: Any) -> Generator[Any, Any, Any]:
        inner = function(*arguments, **keywords)
        resumption = _Resumption(region())
        resume, given = inner.send, None
        # The item waits in a list so that this frame does not keep a large batch alive.
        items = []
        while True:
            try:
                with resumption:
                    items.append(resume(given))
            except StopIteration as end:
                return end.value
            try:
                resume, given = inner.send, (yield items.pop())
            except BaseException as error:
                resume, given = inner.throw, error

    async def async_generator(*arguments: Any, **keywords: Any) -> AsyncGenerator[Any, Any]:
        inner = function(*arguments, **keywords)
        resumption = _Resumption(region())
        # The event loop must close only this generator, which then closes the inner one.
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
        step = inner.asend(None)
        sys.set_asyncgen_hooks(*hooks)
        items = []
        while True:
            try:
                with resumption:
                    items.append(await step)
            except StopAsyncIteration:
                return
            try:
                step = inner.asend((yield items.pop()))
            except BaseException as error:
                step = inner.athrow(error)

    wrapper: Callable[..., Any] = plain
    if inspect.iscoroutinefunction(function):
        wrapper = coroutine
    elif inspect.isgeneratorfunction(function):
        wrapper = generator
    elif inspect.isasyncgenfunction(function):
        wrapper = async_generator
    return functools.wraps(function)(wrapper)
