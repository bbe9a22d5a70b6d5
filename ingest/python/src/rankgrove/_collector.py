"""Makes the numbered records of one process from its trees."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import _avro, _parts
from ._avro import Heading, Sender
from ._delivery import FAILURE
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
    sees one life that only the rank's last fragment ends.
    """

    def __init__(
        self, trees: Trees, settings: Settings, sender: Sender, workers_scratch: Scratch | None
    ) -> None:
        self._trees = trees
        self._settings = settings
        self._sender = sender
        self._scratch = workers_scratch
        self._start_ns = time.time_ns() - trees.age_ns
        self._clock_to_epoch_ns = self._start_ns + trees.age_ns - time.perf_counter_ns()
        self._notes: deque[tuple[Mapping[str, str], Mapping[str, str]]] = deque()
        self._streams: dict[Tree, _Stream] = {}
        self._is_released = False

    def first(self) -> bytes:
        """An empty fragment that announces the rank, with its parameters and metadata."""
        settings = self._settings
        metadata = {**settings.metadata, "rankgrove.started": str(self._start_ns // 10**6)}
        if settings.rank_count == 0:
            metadata["rankgrove.unknown_rank_count"] = "true"
        # The server must not take a long interval for silence.
        if settings.interval > 1:
            metadata["rankgrove.interval"] = str(round(settings.interval * 1000))
        return self._empty(parameters=settings.parameters, metadata=metadata)

    def note(self, parameters: Mapping[str, str], metadata: Mapping[str, str]) -> None:
        """For the next flush. Any thread may call it."""
        self._notes.append((parameters, metadata))

    def collect(self) -> Iterator[bytes]:
        if self._is_released:
            # The worker has outlived a signal, so the sequences that it left will be used.
            self._leave_sequences(lambda _: 0)
            self._is_released = False
        while self._notes:
            parameters, metadata = self._notes.popleft()
            yield self._empty(parameters=parameters, metadata=metadata)
        for tree in list(self._trees.all):
            if self._scratch and tree not in self._streams and not tree.has_recorded():
                continue
            stream = self._stream(tree)
            now_ns = time.perf_counter_ns()
            epoch_ns = now_ns + self._clock_to_epoch_ns
            speaks_for_rank = stream.sender.thread == 0
            delta = stream.deltas.next()
            if delta:
                parts = _parts.split(tree.frames.added_to(delta) if tree.frames else delta)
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

    def last(self, failure: str | None) -> bytes:
        """An empty fragment that marks the rank as finished, or says how it has died."""
        return self._empty(metadata={FAILURE: failure}) if failure else self._empty(last=True)

    def release_threads(self) -> None:
        """Lets later workers continue this one's threads."""
        self._leave_sequences(lambda stream: max(stream.sequence, stream.range_sequence))
        self._is_released = True

    def _leave_sequences(self, sequence_of: Callable[[_Stream], int]) -> None:
        if self._scratch:
            for stream in self._streams.values():
                self._scratch.release_thread(stream.sender.thread, sequence_of(stream))

    def _empty(self, **fields: Any) -> bytes:
        stream = self._stream(self._trees.all[0])
        heading = self._heading(stream, stream.until_ns)._replace(**fields)
        return _avro.fragment(heading, _parts.NO_NODES, 0, 1)

    def _stream(self, tree: Tree) -> _Stream:
        if tree not in self._streams:
            thread, first = self._scratch.claim_thread() if self._scratch else (tree.number, 0)
            sender = self._sender._replace(thread=thread)
            offset = self._clock_to_epoch_ns
            self._streams[tree] = _Stream(tree, sender, first, self._start_ns, offset)
        return self._streams[tree]

    def _heading(self, stream: _Stream, epoch_ns: int) -> Heading:
        stream.sequence += 1
        return Heading(stream.sender, stream.sequence - 1, stream.until_ns, epoch_ns, {}, {})
