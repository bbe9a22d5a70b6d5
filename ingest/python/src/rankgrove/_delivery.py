"""Where records go: to the sink, or else into a spool directory that can be sent later."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from . import _avro
from ._avro import Heading, Part, Sender
from ._log import warn
from ._scratch import Scratch
from ._spool import SpoolSink
from ._workers import Workers

FAILURE = "rankgrove.failure"

_RESCUE_DIRECTORY = "rankgrove-spool"

# For a report from outside a running recorder, which cannot know the next sequence.
_UNUSED_SEQUENCE = 1 << 62


class Sink(Protocol):
    def send(self, records: Sequence[bytes]) -> int:
        """Stores one or more of the first records and returns how many, or raises OSError."""

    def refusal(self) -> str | None:
        """Why the records that `send` is waiting to store were refused. Any thread may ask."""

    def close(self) -> None: ...


class Route(NamedTuple):
    """All that it takes to send for one life of a rank."""

    sender: Sender
    server: str
    spool: str
    scratch: str
    working_directory: str

    def sink(self, goes_first: bool = False) -> Sink:
        if self.spool:
            return SpoolSink(self.spool, self.sender.rank, goes_first)
        # A dying process waits for its witness's imports, and this is the slowest.
        from ._http import HttpSink

        return HttpSink(self.server)

    def rescue(self, records: Sequence[bytes], reason: object) -> None:
        """Keeps records that could not be sent, and says where."""
        usual = os.path.join(self.working_directory, _RESCUE_DIRECTORY)
        for directory in (usual, self.scratch + "-spool"):
            with contextlib.suppress(OSError):
                _send_all(SpoolSink(directory, self.sender.rank), records)
                warn(
                    "could not send the rest: %s. It is kept; send it with"
                    " 'rankgrove watch --once %s'",
                    reason,
                    directory,
                )
                return
        warn("could neither send the rest nor keep it in %s: %s", usual, reason)

    def report(self, failure: str) -> None:
        """Sends how the rank has died, after what its workers have left."""
        now_ns = time.time_ns()
        heading = Heading(self.sender, _UNUSED_SEQUENCE, now_ns, now_ns, {}, {FAILURE: failure})
        self._end_with(_avro.fragment(heading, Part([], [], [], -1), 0, 1))

    def finish_after_workers(self, last: bytes) -> None:
        """Leaves the rank's last fragment to whichever of its processes ends last."""
        try:
            Scratch(self.scratch).leave_last(last)
        except OSError:
            self._end_with(last)
        self.finish_if_deserted()

    def finish_if_deserted(self) -> None:
        scratch = Scratch(self.scratch)
        if not Workers(scratch).are_running() and (last := scratch.take_last()):
            self._end_with(last)

    def _end_with(self, record: bytes) -> None:
        scratch = Scratch(self.scratch)
        records = [*scratch.take_left(), record]
        scratch.remove()
        try:
            _send_all(self.sink(), records)
        except OSError as error:
            self.rescue(records, error)


def working_directory() -> str:
    try:
        return os.getcwd()
    except OSError:
        return os.curdir


def _send_all(sink: Sink, records: Sequence[bytes]) -> None:
    with contextlib.closing(sink):
        while records:
            records = records[sink.send(records) :]
