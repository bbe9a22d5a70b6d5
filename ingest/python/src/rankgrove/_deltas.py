"""Works out what a tree has gained since it was last read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import nan
from time import perf_counter_ns
from typing import NamedTuple

from ._avro import Declaration
from ._timers import NEVER_RAN, NO_SAMPLES, Samples, Timer, Totals
from ._tree import Tree

INCLUSIVE_TIME = Declaration("time (inc)", "sec", True, "sum")
EXCLUSIVE_TIME = Declaration("time", "sec", False, "sum")

_NS_PER_SEC = 1e9

Cells = dict[Timer, tuple[float, ...]]
"""One metric by path: value, then laps, count, sum, sum of squares, min and max if it has them."""


class Delta(NamedTuple):
    timers: list[Timer]
    """Those that changed and their ancestors, parents first."""
    cells: dict[Declaration, Cells]
    open_timer: Timer | None


class _Reading(NamedTuple):
    totals: Totals
    samples: dict[Declaration, Samples]
    total_ns: int
    """Includes the calls that are still open."""
    overlap_ns: int


_UNREAD = _Reading(NEVER_RAN, {}, 0, 0)


class Deltas:
    """Used by one thread at a time."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._reported: dict[Timer, _Reading] = {}
        self._had_open = False

    def next(self) -> Delta | None:
        changes = list(self._read_changes())
        if not changes and not self._had_open:
            return None
        cells: dict[Declaration, Cells] = {INCLUSIVE_TIME: {}, EXCLUSIVE_TIME: {}}
        children_ns: dict[Timer | None, int] = defaultdict(int)
        sums_below: dict[Timer | None, set[Declaration]] = defaultdict(set)
        open_timer = None
        for timer, before, after in changes:
            ns = after.total_ns - before.total_ns
            children_ns[timer.parent] += ns
            metrics = sums_below.pop(timer, set())
            if after.totals is not NEVER_RAN:
                filled_ns = children_ns[timer] - (after.overlap_ns - before.overlap_ns)
                cells[INCLUSIVE_TIME][timer] = _time(ns, before.totals, after.totals)
                cells[EXCLUSIVE_TIME][timer] = ((ns - filled_ns) / _NS_PER_SEC,)
            if after.totals is not NEVER_RAN or timer.is_native:
                # The server derives an inclusive value only where there is an exclusive one.
                for metric in metrics:
                    cells[metric][timer] = (0.0, nan, nan, nan, nan, nan, nan)
            for metric, samples in after.samples.items():
                earlier = before.samples.get(metric, NO_SAMPLES)
                if samples is not earlier:
                    cells.setdefault(metric, {})[timer] = _custom(metric, earlier, samples)
                    if metric.combine == "sum":
                        metrics.add(metric)
            if metrics:
                sums_below[timer.parent] |= metrics
            if after.totals[0] and (open_timer is None or timer.level > open_timer.level):
                open_timer = timer
        if self._tree.ended_ns is not None:
            open_timer = None
        self._had_open = open_timer is not None
        return Delta([timer for timer, _, _ in reversed(changes)], cells, open_timer)

    def _read_changes(self) -> Iterator[tuple[Timer, _Reading, _Reading]]:
        """Children come before their parents, so that a parent's time covers theirs."""
        timers = self._tree.timers[::-1]
        totals = [timer.totals for timer in timers]
        overlaps = [timer.overlap for timer in timers]
        now = self._tree.ended_ns or perf_counter_ns()
        ancestors = set()
        for timer, seen, (rate, offset_ns) in zip(timers, totals, overlaps):
            before = self._reported.get(timer, _UNREAD)
            total_ns = seen[3] + seen[0] * now - seen[1]
            if (
                seen is not before.totals
                or total_ns != before.total_ns
                or timer in ancestors
                or (timer.samples and timer.samples is not before.samples)
            ):
                after = _Reading(seen, timer.samples, total_ns, rate * now + offset_ns)
                self._reported[timer] = after
                ancestors.add(timer.parent)
                yield timer, before, after


def _time(ns: int, before: Totals, after: Totals) -> tuple[float, ...]:
    """The shortest and longest calls are those of all time, which it is harmless to merge again."""
    _, _, earlier_laps, earlier_total, earlier_squares, _, _ = before
    _, _, laps, total, squares, shortest, longest = after
    laps -= earlier_laps
    return (
        ns / _NS_PER_SEC,
        laps,
        laps,
        (total - earlier_total) / _NS_PER_SEC,
        (squares - earlier_squares) / _NS_PER_SEC**2,
        shortest / _NS_PER_SEC if laps else 0.0,
        longest / _NS_PER_SEC if laps else 0.0,
    )


def _custom(metric: Declaration, before: Samples, after: Samples) -> tuple[float, ...]:
    count, total, squares = (after[i] - before[i] for i in range(3))
    least, most = after[3:]
    value = {"sum": total, "min": least, "max": most}[metric.combine]
    return (value, count, count, total, squares, least, most)
