"""The call tree of each thread. Only that thread writes to it, and the flusher reads it."""

from __future__ import annotations

import itertools
import os
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from time import perf_counter_ns
from typing import TYPE_CHECKING

from ._log import warn_once
from ._settings import cut
from ._timers import NEVER_RAN, Call, Timer

if TYPE_CHECKING:
    from ._frame_tree import FrameTree

PROGRAM = "program"
OTHER_THREADS = "(other threads)"

MAX_PATHS = 250_000
MAX_LEVELS = 10_000
MAX_RANGES = 100_000
FRESH_TREES = 256

# No UTF-16 unit takes more than three bytes, so this is within the server's limit for a label.
MAX_LABEL_LENGTH = 21_845

# A path cannot be split over records.
_MAX_PATH_LENGTH = 1_000_000


class Tree:
    """The timers of one thread number.

    The path under which a worker was started is made of stand-ins: timers that never run. They are
    kept apart from timers of the same path, whose time does not include what is below them.
    """

    def __init__(self, trees: Trees, number: int) -> None:
        self.trees = trees
        self.number = number
        self.top = Timer(self, None, "")
        self.timers: list[Timer] = []
        """Parents first."""
        self.unrecorded = Timer(self, None, "")
        """Takes the regions past a limit. Nobody reads it."""
        self.ranged_calls: deque[Call] = deque()
        self.unkept_calls: set[Call] = set()
        """Open calls that found no room among the ranged ones."""
        self.folded_ranges: dict[Timer, tuple[int, int, int]] = {}
        """Of all such calls that have finished: the first start, the last end and their time."""
        self.ended_ns: int | None = None
        """When its thread ended. Regions that are still open count no further."""
        self._stand_ins: dict[tuple[Timer, str], Timer] = {}
        self._hidden_children: dict[Timer, dict[str, Timer]] = {}
        """A region that finds no child takes the slow way, which asks the C library first."""
        self.is_sampled = trees.is_sampled
        self.is_main = trees.has_main and number == 0
        self.entered: Call | None = None
        """For the sampler: the latest call of a region, which may have ended."""
        self.frames = trees.frames_of(self) if trees.frames_of else None
        label = PROGRAM if self.is_main else OTHER_THREADS
        self.root = self._add(self.top, label) if self.frames else None
        """Open while the tree has a thread. It has no laps."""
        self.root_call: Call | None = None

    def move_root(self, change: int, now_ns: int) -> None:
        """Opens it with 1, and closes it with -1."""
        if self.root:
            opened, starts = self.root.totals[:2]
            self.root.totals = (opened + change, starts + change * now_ns, *NEVER_RAN[2:])

    def child(self, parent: Timer, label: str) -> Timer:
        label = cut(label, MAX_LABEL_LENGTH)
        children = parent.children
        if self.trees.are_beside_native:
            children = self._hidden_children.setdefault(parent, {})
        timer = children.get(label)
        if timer is None:
            if parent is self.unrecorded or not self._has_room(parent):
                return self.unrecorded
            timer = children[label] = self._add(parent, label)
            timer.category = self.trees.category_of(label)
        return timer

    def stand_in(self, path: Iterable[str]) -> Timer:
        timer = self.top
        for label in path:
            key = (timer, label)
            if key not in self._stand_ins:
                if not self._has_room(timer):
                    break
                self._stand_ins[key] = self._add(timer, label)
            timer = self._stand_ins[key]
        return timer

    def has_recorded(self) -> bool:
        return any(timer.totals is not NEVER_RAN or timer.samples for timer in self.timers)

    def keep_range(self, call: Call) -> None:
        if len(self.ranged_calls) < MAX_RANGES:
            self.ranged_calls.append(call)
        else:
            self.unkept_calls.add(call)

    def fold_range(self, call: Call) -> None:
        """Keeps the length of a finished call for which there was no room."""
        self.unkept_calls.discard(call)
        since_ns, _, total_ns = self.folded_ranges.get(call.timer, (call.start_ns, 0, 0))
        total_ns += call.end_ns - call.start_ns
        self.folded_ranges[call.timer] = (since_ns, call.end_ns, total_ns)

    def _add(self, parent: Timer, label: str) -> Timer:
        timer = Timer(self, parent, label)
        self.timers.append(timer)
        return timer

    def _has_room(self, parent: Timer) -> bool:
        if (
            len(self.timers) < MAX_PATHS
            and parent.level < MAX_LEVELS
            and parent.path_length < _MAX_PATH_LENGTH
        ):
            return True
        warn_once(
            "records at most %d call paths and %d levels a thread; the time of further regions"
            " counts for the enclosing one. Keep counters out of labels.",
            MAX_PATHS,
            MAX_LEVELS,
        )
        return False


class Trees:
    """Hands out a recorder's trees. Thread-safe. A forked child must not use them.

    Once there are many, a new thread continues the tree of one that has ended, so memory follows
    the threads alive at once.
    """

    def __init__(
        self,
        range_patterns: Sequence[str],
        are_beside_native: bool = False,
        is_sampled: bool = False,
        frames_of: Callable[[Tree], FrameTree] | None = None,
        age_ns: int | None = None,
    ) -> None:
        """Sampled trees have frames unless the C library has those. The age is that of the root
        `program`, which a worker does not have.
        """
        self.are_beside_native = are_beside_native
        self.is_sampled = is_sampled
        self.frames_of = frames_of
        self.frame_count = 0
        self.has_main = age_ns is not None
        self.age_ns = age_ns or 0
        self.threads: dict[int, Tree] = {}
        """If sampled: by the kernel's id of the thread."""
        self._threads_lock = threading.RLock()
        self.all: list[Tree] = []
        self.categories: list[tuple[str, re.Pattern[str]]] = []
        self.add_ranges(range_patterns)
        self._numbers = itertools.count()
        self._ownerless: deque[Tree] = deque()
        if is_sampled:
            self.of_thread(os.getpid(), self.age_ns)

    def add_ranges(self, patterns: Iterable[str]) -> None:
        self.categories = [*self.categories, *map(_category, patterns)]

    def of_thread(self, thread_id: int, age_ns: int = 0) -> Tree:
        """A sampled thread's tree, for which the thread or the sampler may ask first."""
        with self._threads_lock:
            if thread_id not in self.threads:
                tree = self.threads[thread_id] = self.claim()
                tree.move_root(1, perf_counter_ns() - age_ns)
            return self.threads[thread_id]

    def release_thread(self, thread_id: int) -> None:
        if tree := self.threads.pop(thread_id, None):
            tree.move_root(-1, perf_counter_ns())
            self.release(tree)

    def claim(self) -> Tree:
        try:
            if len(self.all) >= FRESH_TREES:
                tree = self._ownerless.popleft()
                tree.ended_ns = None
                return tree
        except IndexError:
            pass
        tree = Tree(self, next(self._numbers))
        self.all.append(tree)
        return tree

    def release(self, tree: Tree) -> None:
        tree.ended_ns = perf_counter_ns()
        if not any(timer.totals[0] for timer in tree.timers):
            self._ownerless.append(tree)

    def category_of(self, label: str) -> str | None:
        for category, pattern in self.categories:
            if pattern.fullmatch(label):
                return category or label
        return None


def _category(text: str) -> tuple[str, re.Pattern[str]]:
    category, pattern = text.split("=", 1) if "=" in text else ("", text)
    pieces = map(re.escape, pattern.strip().split("*"))
    return category.strip(), re.compile(".*".join(pieces), re.DOTALL)
