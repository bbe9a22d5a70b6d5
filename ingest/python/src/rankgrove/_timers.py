"""What is kept of each call path and each open call.

Numbers that belong together are one tuple, replaced whole, so that the flusher can read them while
their thread writes, and neither needs a lock.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._avro import Declaration
    from ._native import Stay
    from ._regions import Region
    from ._stacks import Stack
    from ._tree import Tree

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
        "is_native",
        "is_sampled",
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
        self.label = label
        self.level: int = parent.level + 1 if parent else 0
        self.path_length: int = parent.path_length + len(self.label) if parent else 0
        self.children: dict[str, Timer] = {}
        self.totals = NEVER_RAN
        self.samples: dict[Declaration, Samples] = {}
        self.category: str | None = None
        """The category of its time ranges, if they are wanted."""
        self.is_native = False
        """Whether it stands for a path that the C library times."""
        self.is_sampled = False
        """Whether it is a frame, which has no totals."""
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

    __slots__ = ("end_ns", "inner", "outer", "place", "region", "stack", "start_ns", "timer")

    timer: Timer
    outer: Call
    region: Region | Stay | None
    """None once the call has ended, and for a call that only marks a place."""
    start_ns: int
    end_ns: int
    inner: int
    """The open calls directly inside, plus one after the end: all but one of these overlap."""
    stack: Stack
    """At the entry. Set only for a region of a sampled thread."""
    place: int | None
    """Set only for a region that the C library times."""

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
