"""A recorder's background thread, the only one that touches the sink."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Sequence
from typing import Protocol

from ._collector import Collector
from ._log import warn_once
from ._scratch import Scratch

_RETRY_SECONDS = 0.2

# Collecting holds the interpreter's lock, so a very large tree is flushed less often.
_REST_PER_CPU_SECOND = 20


class Sink(Protocol):
    def send(self, records: Sequence[bytes]) -> int:
        """Stores one or more of the first records and returns how many, or raises OSError."""

    def close(self) -> None: ...


class Flusher:
    """Keeps at most one flush waiting; what happens meanwhile stays in the timers for the next.

    Records that failed are sent again as they were, so the merge counts them once.
    """

    def __init__(
        self, collector: Collector, sink: Sink, scratch: Scratch, interval: float, is_worker: bool
    ) -> None:
        self._collector = collector
        self._sink = sink
        self._scratch = scratch
        self._interval = interval
        self._is_worker = is_worker
        self._waiting: list[bytes] = []
        self._failure: OSError | None = None
        self._collecting = threading.Lock()
        self._closing = threading.Event()
        self._finished = False
        self._given_up = False
        self._deadline = 0.0
        self._thread = threading.Thread(target=self._run, name="rankgrove", daemon=True)

    def start(self) -> None:
        try:
            self._thread.start()
        except RuntimeError:
            # The interpreter is exiting or has no thread to spare; `finish` still sends.
            logging.getLogger("rankgrove").info("Rankgrove has no thread, and sends at the end")

    def finish(self, timeout: float, retry_seconds: float) -> None:
        """Takes the final readings and waits for them to be stored, or for retries to run out."""
        with self._collecting:
            self._waiting += self._collector.collect()
            self._deadline = time.monotonic() + retry_seconds
            self._closing.set()
        if self._thread.ident is None:
            self._drain()
        elif not (self._is_worker and self._failure):
            self._thread.join(timeout)
        self._given_up = True
        try:
            if self._is_worker:
                self._collector.release_threads()
                if not self._finished and (records := list(self._waiting)):
                    self._scratch.leave(records)
            else:
                self._scratch.remove()
                if not self._finished:
                    raise self._failure or TimeoutError(f"no answer in {timeout:g} seconds")
        except OSError as error:
            logging.getLogger("rankgrove").warning("Rankgrove gave up sending the rest: %s", error)

    def _run(self) -> None:
        pause = self._interval
        while not self._closing.wait(pause):
            if self._send():
                began = time.thread_time()
                with self._collecting:
                    if not self._closing.is_set():
                        self._waiting += self._collector.collect()
                pause = max(self._interval, (time.thread_time() - began) * _REST_PER_CPU_SECOND)
                self._adopt_left()
                self._send()
        self._drain()

    def _drain(self) -> None:
        self._adopt_left()
        stored = self._send_until_deadline()
        if stored and not self._is_worker:
            # The last fragment goes after all others are stored: a complete job lacks nothing.
            self._waiting.append(self._collector.last())
            stored = self._send_until_deadline()
        self._sink.close()
        self._finished = stored

    def _adopt_left(self) -> None:
        if not self._is_worker:
            self._waiting.extend(list(self._scratch.take_left()))

    def _send_until_deadline(self) -> bool:
        while not self._send():
            if self._is_worker or time.monotonic() + _RETRY_SECONDS > self._deadline:
                return False
            time.sleep(_RETRY_SECONDS)
        return True

    def _send(self) -> bool:
        try:
            while self._waiting and not self._given_up:
                del self._waiting[: self._sink.send(list(self._waiting))]
        except OSError as error:
            if not (self._is_worker or self._given_up):
                warn_once("cannot send, so it keeps the data and tries again: %s", error)
            self._failure = error
            return False
        self._failure = None
        return not self._given_up
