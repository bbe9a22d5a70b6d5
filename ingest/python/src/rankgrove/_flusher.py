"""A recorder's background thread, which sends, and how it ends."""

from __future__ import annotations

import threading
import time

from ._collector import Collector
from ._delivery import Route
from ._http import StrangerError
from ._log import warn_once
from ._scratch import Scratch
from ._threads import Daemon, start_daemon
from ._workers import Workers

_RETRY_SECONDS = 0.2

# Collecting holds the interpreter's lock, so a very large tree is flushed less often.
_REST_PER_CPU_SECOND = 20

# A signal handler that ends the process may have interrupted the lock's holder.
_LOCK_SECONDS = 5


class Flusher:
    """Keeps at most one flush waiting; what happens meanwhile stays in the timers for the next.

    Records that failed are sent again as they were, so the merge counts them once.
    """

    def __init__(
        self, collector: Collector, route: Route, interval: float, is_worker: bool, has_life: bool
    ) -> None:
        """`has_life` says whether it is for this recorder to announce and finish the rank."""
        self._collector = collector
        self._route = route
        self._sink = route.sink(goes_first=not has_life)
        self._scratch = Scratch(route.scratch)
        self._workers = Workers(self._scratch)
        self._interval = interval
        self._is_worker = is_worker
        self._has_life = has_life
        self._waiting: list[bytes] = []
        self._error: OSError | None = None
        self._collecting = threading.Lock()
        self._sending = threading.Lock()
        self._closing = threading.Event()
        self._last: bytes | None = None
        self._is_outlived = False
        self._finished = False
        self._given_up = False
        self._deadline = 0.0
        self._thread: Daemon | None = None

    def start(self, collects: bool) -> None:
        """Announces the rank at once. If there is no thread to be had, all is sent at the end."""
        if self._has_life:
            self._waiting.append(self._collector.first())
        if collects:
            self._waiting += self._collector.collect()
        self._thread = start_daemon(self._run)

    def hand_over(self) -> None:
        """Makes all that a worker has safe. If it lives on, it may send some of that again."""
        with self._collecting:
            if not self._closing.is_set():
                self._waiting += list(self._collector.collect())
                self._collector.release_threads()
        # A spool is quick, and keeps the data even if the rank dies next. A server may be slow.
        if self._route.spool:
            self._send()
        self._leave(list(self._waiting))
        # `watch` would keep a segment without an end marker for an hour.
        if self._sending.acquire(blocking=False):
            self._sink.close()
            self._sending.release()

    def finish(self, failure: str | None, timeout: float, retry_seconds: float) -> None:
        """Takes the final readings and waits for them to be stored, or for retries to run out."""
        if not self._collecting.acquire(timeout=_LOCK_SECONDS):
            return
        try:
            self._waiting += list(self._collector.collect())
            self._collector.release_threads()
            self._last = self._collector.last(failure) if self._has_life else None
            self._is_outlived = self._has_life and not failure and self._workers.are_running()
            self._deadline = time.monotonic() + retry_seconds
            self._closing.set()
        finally:
            self._collecting.release()
        try:
            if self._thread is None:
                self._drain()
            elif not (self._is_worker and self._error):
                self._thread.join(timeout)
        finally:
            # Ctrl-C may cut the wait short.
            self._keep_the_rest(timeout)

    def _keep_the_rest(self, timeout: float) -> None:
        self._given_up = True
        if self._is_worker:
            self._leave(list(self._waiting))
            return
        if not self._finished:
            self._adopt_left()
            rest = [*self._waiting, *filter(None, [self._last])]
            reason = self._sink.refusal() or self._error or f"no answer in {timeout:g} seconds"
            self._route.rescue(rest, reason)
        elif self._is_outlived and self._last:
            self._route.finish_after_workers(self._last)
            return
        self._scratch.remove()

    def _run(self) -> None:
        self._send()
        pause = self._interval
        while not self._closing.wait(pause):
            if self._send():
                began = time.thread_time()
                with self._collecting:
                    if not self._closing.is_set():
                        self._waiting += list(self._collector.collect())
                pause = max(self._interval, (time.thread_time() - began) * _REST_PER_CPU_SECOND)
                self._adopt_left()
                self._send()
        self._drain()

    def _drain(self) -> None:
        self._adopt_left()
        stored = self._send_until_deadline()
        if stored and self._last and not self._is_outlived:
            # The last fragment goes after all others are stored: a complete job lacks nothing.
            self._waiting.append(self._last)
            self._last = None
            stored = self._send_until_deadline()
        with self._sending:
            self._sink.close()
        self._finished = stored

    def _adopt_left(self) -> None:
        if not self._is_worker:
            self._workers.remove_dead()
            self._waiting += list(self._scratch.take_left())

    def _leave(self, records: list[bytes]) -> None:
        try:
            if records:
                self._scratch.leave(records)
        except OSError as error:
            self._route.rescue(records, self._error or error)

    def _send_until_deadline(self) -> bool:
        while not self._send():
            if self._is_worker or time.monotonic() + _RETRY_SECONDS > self._deadline:
                return False
            time.sleep(_RETRY_SECONDS)
        return True

    def _send(self) -> bool:
        try:
            with self._sending:
                while self._waiting and not self._given_up:
                    del self._waiting[: self._sink.send(list(self._waiting))]
        except OSError as error:
            self._error = error
            if self._is_worker or self._given_up:
                return False
            if isinstance(error, StrangerError):
                warn_once("keeps the data: %s", error)
            else:
                warn_once("cannot send, so it keeps the data and tries again: %s", error)
            return False
        self._error = None
        return not self._given_up
