"""The sampled frames below the regions of one of Python's own trees."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Sequence
from math import nan

from ._avro import Declaration
from ._deltas import EXCLUSIVE_TIME, INCLUSIVE_TIME, Delta
from ._timers import Timer
from ._tree import Tree

SAMPLES = Declaration("samples", "", False, "sum")
BLOCKED = "(blocked)"

MAX_FRAMES = 50_000
"""For all threads of a process."""

_NO_LAPS = (nan,) * 6
_NS_PER_SEC = 1e9


class _Tally:
    __slots__ = ("blocked_ns", "count", "running_ns")

    def __init__(self) -> None:
        self.running_ns = self.blocked_ns = self.count = 0


class FrameTree:
    """The sampler adds to it while the flusher reads it."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._frames: dict[tuple[Timer, str], Timer] = {}
        self._lock = threading.RLock()
        self._tallies: dict[Timer, dict[Timer, _Tally]] = {}
        """Since the last flush, by region and then by the node at which a stack ends."""
        self._latest: tuple[Timer, Timer] | None = None
        self.awaiting: set[Timer] = set()
        """Regions of coroutines. Much of their time passes while the thread does other things."""

    def add(self, region: Timer, labels: Sequence[str], running_ns: int, blocked_ns: int) -> None:
        node, trees = region, self._tree.trees
        for label in labels:
            if (node, label) not in self._frames and trees.frame_count >= MAX_FRAMES:
                break
            node = self._frame(node, label)
        if blocked_ns:
            node = self._frame(node, BLOCKED)
        with self._lock:
            tallies = self._tallies.get(region)
            if tallies is None:
                tallies = self._tallies[region] = defaultdict(_Tally)
            tally = tallies[node]
            tally.running_ns += running_ns
            tally.blocked_ns += blocked_ns
            tally.count += 1
            self._latest = (region, node)

    def added_to(self, delta: Delta) -> Delta:
        """Moves the regions' exclusive time to the frames that were sampled in them."""
        with self._lock:
            tallies, self._tallies, latest = self._tallies, {}, self._latest
        self._leave_attached_out(delta)
        inclusive, exclusive = delta.cells[INCLUSIVE_TIME], delta.cells[EXCLUSIVE_TIME]
        own: dict[Timer, float] = defaultdict(float)
        below: dict[Timer, float] = defaultdict(float)
        counts: dict[Timer, int] = {}
        for region in tallies.keys() & exclusive.keys():
            (left,) = exclusive[region]
            for node, seconds in self._shares(region, max(left, 0), tallies[region]).items():
                counts[node] = tallies[region][node].count
                if node is not region:
                    left -= seconds
                    own[node] = seconds
                while node is not region and node.parent:
                    below[node] += seconds
                    node = node.parent
            exclusive[region] = (max(left, 0.0),)
        for frame, seconds in below.items():
            inclusive[frame], exclusive[frame] = (seconds, *_NO_LAPS), (own[frame],)
        delta.cells[SAMPLES] = {node: (counts.get(node, 0),) for node in exclusive}
        open_timer = delta.open_timer
        if latest and latest[0] is open_timer and latest[1] in below:
            open_timer = latest[1]
        frames = sorted(below, key=lambda frame: frame.level)
        return Delta(delta.timers + frames, delta.cells, open_timer)

    def _shares(
        self, region: Timer, seconds: float, tallies: dict[Timer, _Tally]
    ) -> dict[Timer, float]:
        blocked_ns = sum(tally.blocked_ns for tally in tallies.values())
        running_ns = sum(tally.running_ns for tally in tallies.values())
        per_blocked = min(1 / _NS_PER_SEC, seconds / (blocked_ns or 1))
        per_running = max(seconds - blocked_ns * per_blocked, 0) / (running_ns or 1)
        if region in self.awaiting:
            per_running = min(per_running, 1 / _NS_PER_SEC)
        return {
            node: tally.blocked_ns * per_blocked + tally.running_ns * per_running
            for node, tally in tallies.items()
        }

    def _leave_attached_out(self, delta: Delta) -> None:
        """Regions under the path of another thread have time that the root has too."""
        inclusive, exclusive = delta.cells[INCLUSIVE_TIME], delta.cells[EXCLUSIVE_TIME]
        root = self._tree.root
        if root and root in inclusive:
            tops = (one for one in inclusive if one is not root and one.parent not in inclusive)
            attached = min(sum(inclusive[top][0] for top in tops), max(exclusive[root][0], 0))
            exclusive[root] = (max(exclusive[root][0] - attached, 0.0),)
            if not self._tree.is_main:
                inclusive[root] = (inclusive[root][0] - attached, *_NO_LAPS)

    def _frame(self, parent: Timer, label: str) -> Timer:
        frame = self._frames.get((parent, label))
        if frame is None:
            frame = self._frames[parent, label] = Timer(self._tree, parent, label)
            frame.is_sampled = True
            self._tree.trees.frame_count += 1
        return frame
