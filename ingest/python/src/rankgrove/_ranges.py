"""Turns the calls of chosen regions into time ranges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from ._avro import Track
from ._log import warn_once
from ._parts import TARGET_BYTES
from ._timers import Call, Timer
from ._tree import MAX_RANGES, Tree

_BYTES_OF_A_RANGE = 20
_BYTES_AROUND_A_TRACK = 32


class Ranges:
    """Takes the calls out of one tree. Used by one thread at a time."""

    def __init__(self, tree: Tree, clock_to_epoch_ns: int) -> None:
        self._tree = tree
        self._clock_to_epoch_ns = clock_to_epoch_ns
        self._unfinished: list[tuple[Call, int]] = []
        """Calls that were open at the last flush, each with the time up to which it was sent."""
        self._folded_ns: dict[Timer, int] = {}

    def next(self, now_ns: int) -> Iterator[list[Track]]:
        """The tracks of each record that is needed to get up to now."""
        tracks: list[Track] = []
        room = TARGET_BYTES
        most = TARGET_BYTES // 2 // _BYTES_OF_A_RANGE
        for (category, name), spans in self._by_track(now_ns).items():
            for at in range(0, len(spans), most):
                starts, ends = zip(*spans[at : at + most])
                size = _BYTES_AROUND_A_TRACK + 4 * len(category + name)
                size += len(starts) * _BYTES_OF_A_RANGE
                if tracks and size > room:
                    yield tracks
                    tracks, room = [], TARGET_BYTES
                tracks.append(Track(category, name, starts, ends))
                room -= size
        if tracks:
            yield tracks

    def _by_track(self, now_ns: int) -> dict[tuple[str, str], list[tuple[int, int]]]:
        spans = defaultdict(list)
        offset = self._clock_to_epoch_ns
        for timer, start, end in chain(self._kept(now_ns), self._folded()):
            if end > start:
                track = (timer.category or timer.label, timer.label)
                spans[track].append((start + offset, end + offset))
        return spans

    def _kept(self, now_ns: int) -> Iterator[tuple[Timer, int, int]]:
        calls, self._unfinished = self._unfinished, []
        entered = self._tree.ranged_calls
        for _ in range(len(entered)):
            call = entered.popleft()
            calls.append((call, call.start_ns))
        for call, start in calls:
            end = call.end_ns if call.region is None else self._tree.ended_ns
            if end is None or end > now_ns:
                end = now_ns
                self._unfinished.append((call, max(start, now_ns)))
            yield call.timer, start, end

    def _folded(self) -> Iterator[tuple[Timer, int, int]]:
        """One range a path for all calls that found no room. It ends with the last of them."""
        for timer, (since_ns, end_ns, total_ns) in self._tree.folded_ranges.copy().items():
            warn_once(
                "has %d time ranges of a thread waiting, so it joins further ones: their length is"
                " kept, but not their place",
                MAX_RANGES,
            )
            ns = total_ns - self._folded_ns.get(timer, 0)
            self._folded_ns[timer] = total_ns
            yield timer, max(since_ns, end_ns - ns), end_ns
