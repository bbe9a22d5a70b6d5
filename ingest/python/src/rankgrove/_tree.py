"""The call tree of each thread. Only that thread writes to it, and the flusher reads it.

Numbers that belong together are one tuple, replaced whole, so that neither side needs a lock.
"""

from __future__ import annotations

import itertools
import math
import re
from collections import deque
from collections.abc import Iterable, Sequence
from time import perf_counter_ns
from typing import TYPE_CHECKING

from ._log import warn_once

if TYPE_CHECKING:
    from ._avro import Declaration
    from ._regions import Region

MAX_PATHS = 250_000
MAX_LEVELS = 10_000
MAX_RANGES = 100_000
FRESH_TREES = 256

# No character takes more than four bytes, so this is within the server's limit for a label.
MAX_LABEL_LENGTH = 16_384

# A path cannot be split over records.
_MAX_PATH_LENGTH = 1_000_000

Totals = tuple[int, int, int, int, int, float, int]
"""Of one path, in nanoseconds: how many calls are open and the sum of their starts; then of the
finished calls their number, sum, sum of squares, shortest and longest."""

NEVER_RAN: Totals = (0, 0, 0, 0, 0, math.inf, 0)

Samples = tuple[int, float, float, float, float]
"""Of one custom metric on one path: count, sum, sum of squares, minimum and maximum."""

NO_SAMPLES: Samples = (0, 0.0, 0.0, math.inf, -math.inf)


class Timer:
    """The running totals of one call path on one thread."""

    __slots__ = (
        "category",
        "children",
        "label",
        "level",
        "overlap",
        "parent",
        "path_length",
        "samples",
        "totals",
        "tree",
    )

    def __init__(self, tree: Tree, parent: Timer | None, label: str) -> None:
        self.tree = tree
        self.parent = parent
        self.label = label[:MAX_LABEL_LENGTH]
        self.level: int = parent.level + 1 if parent else 0
        self.path_length: int = parent.path_length + len(self.label) if parent else 0
        self.children: dict[str, Timer] = {}
        self.totals = NEVER_RAN
        self.samples: dict[Declaration, Samples] = {}
        self.category: str | None = None
        """The category of its time ranges, if they are wanted."""
        self.overlap = (0, 0)
        """Tasks can make the children's time exceed the part of this path's time that they fill.
        The excess at a moment is the first number times the clock, plus the second."""

    def change_overlap(self, change: int, now_ns: int) -> None:
        rate, offset_ns = self.overlap
        self.overlap = (rate + change, offset_ns - change * now_ns)

    def path(self) -> list[str]:
        labels = []
        timer = self
        while timer.parent:
            labels.append(timer.label)
            timer = timer.parent
        return labels[::-1]


class Call:
    """One stay in a region. It has no constructor, which would cost a fifth of the whole stay."""

    __slots__ = ("end_ns", "inner", "outer", "region", "start_ns", "timer")

    timer: Timer
    outer: Call
    region: Region | None
    """None once the call has ended, and for a call that only marks a place."""
    start_ns: int
    end_ns: int
    inner: int
    """The open calls directly inside, plus one after the end: all but one of these overlap."""

    @staticmethod
    def marking(timer: Timer, outer: Call | None) -> Call:
        """A place for regions to go under. The outermost call is its own outer one."""
        call = Call()
        call.timer = timer
        call.outer = outer or call
        call.region = None
        call.inner = 0
        return call

    def recorded_timer(self) -> Timer:
        call = self
        while call.timer is call.timer.tree.unrecorded:
            call = call.outer
        return call.timer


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
        self.ended_ns: int | None = None
        """When its thread ended. Regions that are still open count no further."""
        self._stand_ins: dict[tuple[Timer, str], Timer] = {}

    def child(self, parent: Timer, label: str) -> Timer:
        label = label[:MAX_LABEL_LENGTH]
        timer = parent.children.get(label)
        if timer is None:
            if parent is self.unrecorded or not self._has_room(parent):
                return self.unrecorded
            timer = parent.children[label] = self._add(parent, label)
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

    def keep_range(self, call: Call) -> None:
        if len(self.ranged_calls) < MAX_RANGES:
            self.ranged_calls.append(call)
        else:
            self.trees.dropped_ranges = True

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
    """Hands out a recorder's trees. Thread-safe, and without a lock that a fork could inherit.

    Once there are many, a new thread continues the tree of one that has ended, so memory follows
    the threads alive at once.
    """

    def __init__(self, range_patterns: Sequence[str]) -> None:
        self.all: list[Tree] = []
        self.dropped_ranges = False
        self.categories = [_category(pattern) for pattern in range_patterns]
        self._numbers = itertools.count()
        self._ownerless: deque[Tree] = deque()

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
