"""Makes the numbered records of one process from its trees."""

from __future__ import annotations

import time
from collections.abc import Iterator

from . import _avro, _parts
from ._avro import Heading, Sender
from ._deltas import Deltas
from ._ranges import Ranges
from ._scratch import Scratch
from ._settings import Settings
from ._tree import Tree, Trees


class _Stream:
    """How far one tree has been reported."""

    def __init__(self, tree: Tree, sender: Sender, first: int, since_ns: int, offset: int) -> None:
        self.sender = sender
        self.deltas = Deltas(tree)
        self.ranges = Ranges(tree, offset)
        self.sequence = self.range_sequence = first
        self.until_ns = since_ns


class Collector:
    """Used by one thread at a time.

    A worker process sends under the source of its rank, with threads of its own, so the server
    sees one life that only the rank's own process ends.
    """

    def __init__(
        self, trees: Trees, settings: Settings, sender: Sender, workers_scratch: Scratch | None
    ) -> None:
        self._trees = trees
        self._settings = settings
        self._sender = sender
        self._scratch = workers_scratch
        self._start_ns = time.time_ns()
        self._clock_to_epoch_ns = self._start_ns - time.perf_counter_ns()
        self._streams: dict[Tree, _Stream] = {}

    def collect(self) -> Iterator[bytes]:
        for tree in list(self._trees.all):
            stream = self._stream(tree)
            now_ns = time.perf_counter_ns()
            epoch_ns = now_ns + self._clock_to_epoch_ns
            speaks_for_rank = stream.sender.thread == 0
            delta = stream.deltas.next()
            if delta or (speaks_for_rank and stream.sequence == 0):
                parts = _parts.split(delta) if delta else [_parts.NO_NODES]
                heading = self._heading(stream, epoch_ns)
                for index, part in enumerate(parts):
                    yield _avro.fragment(heading, part, index, len(parts))
            if self._trees.categories:
                # A record without tracks tells an idle rank from one that is not captured.
                for tracks in list(stream.ranges.next(now_ns)) or [[]] * speaks_for_rank:
                    window_ns = (stream.until_ns, epoch_ns)
                    yield _avro.ranges(stream.sender, stream.range_sequence, window_ns, tracks)
                    stream.range_sequence += 1
            stream.until_ns = epoch_ns

    def last(self) -> bytes:
        """An empty fragment that marks the rank as finished."""
        stream = self._stream(self._trees.all[0])
        heading = self._heading(stream, stream.until_ns)._replace(last=True)
        return _avro.fragment(heading, _parts.NO_NODES, 0, 1)

    def release_threads(self) -> None:
        """Lets later workers continue this one's threads."""
        if self._scratch:
            for stream in self._streams.values():
                unused = max(stream.sequence, stream.range_sequence)
                self._scratch.release_thread(stream.sender.thread, unused)

    def _stream(self, tree: Tree) -> _Stream:
        if tree not in self._streams:
            thread, first = self._scratch.claim_thread() if self._scratch else (tree.number, 0)
            sender = self._sender._replace(thread=thread)
            offset = self._clock_to_epoch_ns
            self._streams[tree] = _Stream(tree, sender, first, self._start_ns, offset)
        return self._streams[tree]

    def _heading(self, stream: _Stream, epoch_ns: int) -> Heading:
        parameters = self._settings.parameters
        metadata = {**self._settings.metadata, "rankgrove.started": str(self._start_ns // 10**6)}
        if self._settings.rank_count == 0:
            metadata["rankgrove.unknown_rank_count"] = "true"
        if stream.sequence > 0 or stream.sender.thread > 0:
            parameters, metadata = {}, {}
        stream.sequence += 1
        return Heading(
            stream.sender, stream.sequence - 1, stream.until_ns, epoch_ns, parameters, metadata
        )
