"""Where samples go: into Python's own trees, or into the C library's."""

from __future__ import annotations

import traceback

from . import _place, _stacks, _tasks
from ._library import Library
from ._sampled_thread import Sample
from ._stacks import Stack
from ._timers import Call
from ._tree import Tree, Trees

_MAX_CALL_SITES = 10_000

# CO_COROUTINE and CO_ASYNC_GENERATOR. Importing `inspect` would delay every program's start.
_AWAITS = 0x80 | 0x200


class OwnTargets:
    def __init__(self, trees: Trees) -> None:
        self._trees = trees

    def of_thread(self, thread_id: int) -> _OwnTarget:
        return _OwnTarget(self._trees.of_thread(thread_id), thread_id)

    def tell_thread_count(self, count: int) -> None:
        pass

    def close(self) -> None:
        pass


class _OwnTarget:
    def __init__(self, tree: Tree, thread_id: int) -> None:
        self._tree = tree
        self._thread_id = thread_id

    def here(self, stack: Stack) -> Sample:
        return Sample(stack, _innermost(self._tree, self._tree.entered, is_open=True), None)

    def at(self, stack: Stack, call: Call, place: int | None) -> Sample:
        return Sample(stack, _innermost(self._tree, call, is_open=False), None)

    def add(self, sample: Sample, running_ns: int, blocked_ns: int) -> None:
        call, frames = sample.call, self._tree.frames
        region = call.timer if call else self._tree.root
        if frames and region:
            # The innermost frame is that of `Region.__enter__`.
            if call and call.stack[1:] and call.stack[1].co_flags & _AWAITS:
                frames.awaiting.add(region)
            labels = _stacks.labels(sample.stack, call.stack if call else ())
            frames.add(region, labels, running_ns, blocked_ns)

    def call_ns(self) -> int:
        return 0

    def has_called_from(self, sample: Sample) -> bool:
        return False

    def end(self) -> None:
        self._tree.trees.release_thread(self._thread_id)


def _innermost(tree: Tree, call: Call | None, is_open: bool) -> Call | None:
    """The region that a call is in, if that is one of this tree's."""
    while call and call is not _place.NOWHERE:
        is_own = call.timer.tree is tree and call.timer is not tree.unrecorded
        if is_own and hasattr(call, "stack") and (call.region or not is_open):
            return call
        call = call.outer
    return None


class NativeTargets:
    def __init__(self, library: Library, trees: Trees) -> None:
        self.library = library
        self.trees = trees
        self.sites = _CallSites(self)
        self._has_one_thread: bool | None = None
        self._roots: dict[int, bool] = {}

    @staticmethod
    def begin(library: Library, trees: Trees) -> NativeTargets | None:
        targets = NativeTargets(library, trees)
        return targets if _tasks.is_main() and library.begin_sampling(targets.sites) else None

    def of_thread(self, thread_id: int) -> _NativeTarget | None:
        handle = self.library.begin_thread(thread_id)
        return _NativeTarget(self, handle, thread_id) if handle else None

    def tell_thread_count(self, count: int) -> None:
        if self._has_one_thread != (count == 1):
            self._has_one_thread = count == 1
            self.library.set_one_thread(count == 1)

    def close(self) -> None:
        """The time that the interpreter takes to shut down must not go to the last samples."""
        self.library.end_sampling()
        self.library.call("flush")

    def labels(self, sample: Sample) -> bytes:
        """Each is ended by a zero byte."""
        call = sample.call
        if call and call.place == sample.place:
            labels = _stacks.labels(sample.stack, call.stack)
        else:
            # Any other region is native code's, which Python's frames are all above.
            labels = _stacks.labels(sample.stack, ()) if self._is_root(sample.place) else ()
        return "\0".join((*labels, "")).encode(errors="replace")

    def _is_root(self, place: int | None) -> bool:
        if place and place not in self._roots:
            parent, _ = self.library.split(place)
            self._roots[place] = not (parent and self.library.split(parent)[0])
        return not place or self._roots[place]


class _NativeTarget:
    def __init__(self, targets: NativeTargets, handle: int, thread_id: int) -> None:
        self._targets = targets
        self._library = targets.library
        self._handle = handle
        self._thread_id = thread_id

    def here(self, stack: Stack) -> Sample | None:
        if self._library.is_in_call(self._handle):
            return None
        tree, place = self._targets.trees.threads.get(self._thread_id), self._place()
        return Sample(stack, _call_at(tree.entered if tree else None, place), place)

    def at(self, stack: Stack, call: Call, place: int | None) -> Sample:
        return Sample(stack, _call_at(call, place), place)

    def add(self, sample: Sample, running_ns: int, blocked_ns: int) -> None:
        labels = self._targets.labels(sample)
        self._library.add_sample(
            self._handle, sample.place, labels, len(labels), running_ns, blocked_ns
        )

    def call_ns(self) -> int:
        return int(self._library.call_ns(self._handle))

    def has_called_from(self, sample: Sample) -> bool:
        return self._targets.labels(sample) in self._targets.sites.stacks

    def end(self) -> None:
        self._library.end_thread(self._handle)
        self._targets.trees.release_thread(self._thread_id)

    def _place(self) -> int | None:
        place: int | None = self._library.region_of(self._handle)
        return place


def _call_at(call: Call | None, place: int | None) -> Call | None:
    while call and call is not _place.NOWHERE:
        if getattr(call, "place", None) == place and hasattr(call, "stack"):
            return call
        call = call.outer
    return None


class _CallSites(dict[bytes, int]):
    """The C library looks each MPI call up here, by its region and the addresses of its code."""

    def __init__(self, targets: NativeTargets) -> None:
        self._targets = targets
        self._kept: list[Stack] = []
        self.stacks: dict[bytes, int] = {}
        """The library's copy of each list of labels."""

    def __missing__(self, key: bytes) -> int:
        """An error that leaves it is raised in the program, so it must be a signal handler's."""
        try:
            return self._add(key)
        except Exception as error:
            frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
            if all(frame.f_globals.get("__package__") == __package__ for frame in frames):
                return 0
            raise

    def _add(self, key: bytes) -> int:
        library = self._targets.library
        stack, place = _stacks.of_caller(), memoryview(key).cast("P")[0] or None
        labels = self._targets.labels(Sample(stack, _call_at(_place.current.get(), place), place))
        if labels not in self.stacks and len(self.stacks) < _MAX_CALL_SITES:
            self.stacks[labels] = library.keep_stack(labels, len(labels)) or 0
        if len(self) >= _MAX_CALL_SITES:
            self.clear()
            self._kept.clear()
        self._kept.append(stack)
        self[key] = site = self.stacks.get(labels, 0)
        return site
