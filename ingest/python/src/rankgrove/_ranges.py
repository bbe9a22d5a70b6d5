"""Turns the calls of chosen regions into time ranges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ._avro import Track
from ._parts import TARGET_BYTES
from ._tree import Call, Tree

_BYTES_OF_A_RANGE = 20
_BYTES_AROUND_A_TRACK = 32


class Ranges:
    """Takes the calls out of one tree. Used by one thread at a time."""

    def __init__(self, tree: Tree, clock_to_epoch_ns: int) -> None:
        self._tree = tree
        self._clock_to_epoch_ns = clock_to_epoch_ns
        self._unfinished: list[tuple[Call, int]] = []
        """Calls that were open at the last flush, each with the time up to which it was sent."""

    def next(self, now_ns: int) -> Iterator[list[Track]]:
        """The tracks of each record that is needed to get up to now."""
        tracks: list[Track] = []
        room = TARGET_BYTES
        most = TARGET_BYTES // 2 // _BYTES_OF_A_RANGE
        for (category, name), spans in self._take(now_ns).items():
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

    def _take(self, now_ns: int) -> dict[tuple[str, str], list[tuple[int, int]]]:
        calls, self._unfinished = self._unfinished, []
        entered = self._tree.ranged_calls
        for _ in range(len(entered)):
            call = entered.popleft()
            calls.append((call, call.start_ns))
        spans = defaultdict(list)
        offset = self._clock_to_epoch_ns
        for call, start in calls:
            is_open = call.region is not None
            end = (self._tree.ended_ns or now_ns) if is_open else call.end_ns
            if self._tree.ended_ns is None and (is_open or end > now_ns):
                end = now_ns
                self._unfinished.append((call, max(start, now_ns)))
            if end > start:
                timer = call.timer
                spans[timer.category or timer.label, timer.label].append(
                    (start + offset, end + offset)
                )
        return spans
