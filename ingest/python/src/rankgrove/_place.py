"""Where the calling thread or task is in the job's call tree."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from multiprocessing import current_process

from ._timers import Call, Timer
from ._tree import OTHER_THREADS, PROGRAM, Tree, Trees

ORIGIN_ATTRIBUTE = "_rankgrove_origin"
"""On a Thread or Process: the labels of the path on which it was started."""

NOWHERE = Call.marking(Trees([]).claim().top, None)

current: ContextVar[Call] = ContextVar("rankgrove", default=NOWHERE)
"""The innermost call. A task starts with its creator's, and then has its own."""


class _Lease:
    """Python drops a thread's locals when it ends, also for threads that C code made."""

    def __init__(self, release: Callable[[], None]) -> None:
        self._release = release

    def __del__(self) -> None:
        self._release()


class ThreadState(threading.local):
    tree: Tree | None = None
    lease: _Lease

    def take(self, trees: Trees) -> Tree:
        if self.tree is None and trees.is_sampled:
            thread_id = threading.get_native_id()
            self.tree = trees.of_thread(thread_id)
            self.lease = _Lease(functools.partial(trees.release_thread, thread_id))
        elif self.tree is None:
            self.tree = trees.claim()
            self.lease = _Lease(functools.partial(trees.release, self.tree))
        return self.tree


this_thread = ThreadState()
"""Replaced whenever the recorder is, so that every thread finds out at its next region."""


def path() -> Sequence[str]:
    """The labels under which the caller's next region would go."""
    call = current.get()
    if call is NOWHERE:
        origin: Sequence[str] = getattr(current_process(), ORIGIN_ATTRIBUTE, ())
        return getattr(threading.current_thread(), ORIGIN_ATTRIBUTE, origin)
    return call.recorded_timer().path()


@functools.lru_cache(maxsize=64)
def elsewhere(labels: tuple[str, ...]) -> Timer:
    """The end of a path in no thread's tree, from which the next region moves to its own."""
    timer = NOWHERE.timer
    for label in labels:
        timer = Timer(timer.tree, timer, label)
    return timer


def call_in(tree: Tree) -> Call:
    """The current call, after moving to the same path of this tree if it is in another."""
    call = current.get()
    if call.timer.tree is not tree:
        labels = path()
        # A sampled run's root is no region, so it must not carry over into a later run.
        has_root = tree.is_sampled or call.timer.tree.is_sampled
        if not (has_root and list(labels) in ([], [PROGRAM], [OTHER_THREADS])):
            call = Call.marking(tree.stand_in(labels), call)
        elif tree.root:
            # One call for all tasks, so that their overlap is known.
            call = tree.root_call = tree.root_call or Call.marking(tree.root, NOWHERE)
        else:
            call = Call.marking(tree.top, call)
        current.set(call)
    return call


def open_calls(until: Call = NOWHERE) -> list[Call]:
    """The calls that the caller is in, innermost first, back to but without the given one."""
    calls = []
    call = current.get()
    while call is not until and call is not NOWHERE:
        if call.region is not None:
            calls.append(call)
        call = call.outer
    return calls
