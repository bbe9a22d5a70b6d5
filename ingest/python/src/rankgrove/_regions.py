"""Entering and leaving regions. Every line of the usual case counts: see benchmark.py."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter_ns
from typing import Any, TypeVar, cast, overload

from . import _native, _place, _stacks
from ._decorators import decorate
from ._recorder import expect_regions, own_tree
from ._timers import Call

_Function = TypeVar("_Function", bound=Callable[..., Any])

_get_current = _place.current.get
_set_current = _place.current.set


class Region:
    """A context manager and a decorator, made by `region`. It may be shared and used again."""

    __slots__ = ("_call", "_label")

    _label: str
    _call: Call | None

    def __enter__(self) -> None:
        outer = _get_current()
        timer = outer.timer.children.get(self._label)
        if timer is None or timer.tree is not _place.this_thread.tree:
            tree = own_tree()
            if tree.trees.are_beside_native and (stay := _native.enter(self, self._label, tree)):
                self._call = stay
                return
            outer = _place.call_in(tree)
            timer = tree.child(outer.timer, self._label)
        self._call = call = Call()
        call.timer = timer
        call.outer = outer
        call.region = self
        call.inner = 0
        if timer.tree.is_sampled:
            call.stack = _stacks.of_caller()
            timer.tree.entered = call
        call.start_ns = now = perf_counter_ns()
        opened, starts, laps, total, squares, shortest, longest = timer.totals
        timer.totals = (opened + 1, starts + now, laps, total, squares, shortest, longest)
        if outer.inner:
            outer.timer.change_overlap(1, now)
        outer.inner += 1
        # Last, so that a KeyboardInterrupt never leaves a half-made call for others to close.
        _set_current(call)
        if timer.category is not None:
            timer.tree.keep_range(call)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        call = _get_current()
        if call.region is not self:
            self._leave_out_of_turn()
            return
        call.end_ns = now = perf_counter_ns()
        call.region = None
        timer = call.timer
        start = call.start_ns
        ns = now - start
        opened, starts, laps, total, squares, shortest, longest = timer.totals
        timer.totals = (
            opened - 1,
            starts - start,
            laps + 1,
            total + ns,
            squares + ns * ns,
            ns if ns < shortest else shortest,
            ns if ns > longest else longest,
        )
        if call.inner:
            timer.change_overlap(1, now)
        call.inner += 1
        outer = call.outer
        outer.inner -= 1
        if outer.inner:
            outer.timer.change_overlap(-1, now)
        _set_current(outer)
        if timer.category is not None and call in timer.tree.unkept_calls:
            timer.tree.fold_range(call)

    def __call__(self, function: _Function) -> _Function:
        expect_regions()
        named = getattr(function, "__func__", function)
        label = self._label or getattr(named, "__qualname__", None) or type(function).__name__
        return cast(_Function, decorate(function, functools.partial(region, label)))

    def _leave_out_of_turn(self) -> None:
        innermost = _get_current().region
        if isinstance(innermost, _native.Stay) and innermost.region is self:
            innermost.__exit__(None, None, None)
            return
        calls = _place.open_calls()
        own = next((call for call in calls if _native.region_of(call) is self), None)
        if own:
            _close(calls[: calls.index(own) + 1])
        elif self._call:
            # Another task or the garbage collector is closing a generator or a coroutine.
            here = _get_current()
            _close([self._call])
            _set_current(here)


def _close(calls: list[Call]) -> None:
    for call in calls:
        if call.region:
            _set_current(call)
            call.region.__exit__(None, None, None)


@overload
def region(label: str = "") -> Region: ...
@overload
def region(label: _Function) -> _Function: ...
def region(label: object = "") -> object:
    """Times a block or a function, under the region that the thread or task is in.

    Use it as `with region("step"):`, `@region("step")`, or `@region` for the function's name.
    The first region starts the recorder, unless `start` has.
    """
    if type(label) is not str:
        if callable(label) or isinstance(label, (staticmethod, classmethod)):
            return region()(cast("Callable[..., Any]", label))
        label = str(label)
    made = Region()
    made._label = label
    made._call = None
    return made


def wrap(function: _Function) -> _Function:
    """The function with its regions under the one that the caller is in now, on any thread."""
    path = _native.path()

    @functools.wraps(function)
    def visit(*arguments: Any, **keywords: Any) -> Any:
        return call_under(path, function, arguments, keywords)

    return cast(_Function, visit)


def call_under(
    path: Sequence[str],
    function: Callable[..., Any],
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
) -> Any:
    """Puts a call's regions under a path of another thread or process. Starts no recorder.

    It is no `contextmanager`, which assigns to a passing exception and so fails for a frozen one.
    """
    before = _get_current()
    # Inside a region of its own the thread stays there, or that time would count twice.
    if before is not _place.NOWHERE and any(
        call.timer.tree is _place.this_thread.tree for call in _place.open_calls()
    ):
        return function(*arguments, **keywords)
    _set_current(mark := Call.marking(_place.elsewhere(tuple(path)), _place.NOWHERE))
    _native.attach(path)
    try:
        return function(*arguments, **keywords)
    finally:
        if _get_current() is not mark:
            _close(_place.open_calls())
        _set_current(before)
