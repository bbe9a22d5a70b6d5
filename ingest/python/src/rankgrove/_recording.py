"""One process's part in one life of a rank, from its start to its end."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from . import _workers
from ._avro import Sender
from ._collector import Collector
from ._delivery import Route, working_directory
from ._family import Family
from ._flusher import Flusher
from ._native import Life
from ._scratch import Scratch
from ._settings import Settings
from ._signals import Witness
from ._tree import Trees
from ._workers import Inbox, Workers

_CLOSE_TIMEOUT_SECONDS = 10.0
_SHORT_TIMEOUT_SECONDS = 1.0

# For a process that was meant to die at once. Twice this is within its witness's patience.
_URGENT_TIMEOUT_SECONDS = 0.4


class Recording:
    """The life is this recording's own, or else its parent process's or the C library's."""

    def __init__(
        self, settings: Settings, family: Family, is_worker: bool, native: Life | None = None
    ) -> None:
        self.settings = self.asked_for = settings
        self.family = family
        self.is_worker = is_worker
        self.trees = Trees(settings.ranges, are_beside_native=bool(native))
        self.stopped = False
        job, rank, rank_count = settings.full_job(), settings.rank, settings.rank_count
        sender = Sender(job, rank, rank_count, family.host, family.source, 0)
        server, spool = settings.server, settings.spool
        self.route = Route(sender, server, spool, family.scratch, working_directory())
        self._native = native
        self._scratch = Scratch(family.scratch)
        self._workers = Workers(self._scratch)
        has_life = not (is_worker or native)
        collector = Collector(self.trees, settings, sender, None if has_life else self._scratch)
        self._flusher = Flusher(collector, self.route, settings.interval, is_worker, has_life)
        self._inbox: Inbox | None = None
        self._witness: Witness | None = None
        self._may_yet_fail = False

    def start(self, obey: Callable[[str], None], die: Callable[[str], None]) -> None:
        def answer(request: str) -> None:
            if request == _workers.HAND_OVER:
                self._flusher.hand_over()
            else:
                obey(request)

        with contextlib.suppress(OSError):
            if self.is_worker:
                self._inbox = Inbox(self._scratch, answer)
            elif not self._native:
                self._witness = Witness.start(self.route, die)
        self._flusher.start()

    def stop(self, failure: str | None, is_handling_error: bool) -> list[int]:
        """Ends the workers' recording too, and returns the pipes to them."""
        self.stopped = True
        # `finally: stop()` cannot know yet whether the exception will end the program.
        self._may_yet_fail = is_handling_error and not failure and not self.is_worker
        pipes = self._ask_workers(_workers.STOP, _workers.PATIENCE_SECONDS)
        self._finish(failure, is_urgent=False)
        if self._native:
            self._native.finish()
        if self._witness:
            self._witness.dismiss()
        return pipes

    def exit(self, failure: str | None, is_urgent: bool) -> None:
        """A worker's failure is not the rank's: whoever started it decides what follows."""
        if self.stopped:
            if failure and self._may_yet_fail:
                self._may_yet_fail = False
                self.route.report(failure)
            return
        self.stopped = True
        patience = _URGENT_TIMEOUT_SECONDS if is_urgent else _workers.PATIENCE_SECONDS
        _workers.close(self._ask_workers(_workers.HAND_OVER, patience))
        self._finish(failure, is_urgent)
        # Otherwise the library finishes by itself, after MPI_Finalize.
        if self._native and is_urgent:
            self._native.finish()
        # The process may still crash while the interpreter shuts down.
        if self._witness and failure:
            self._witness.dismiss()

    def forget(self) -> None:
        """For a forked child, which must not hold its parent's connections open."""
        for part in (self._inbox, self._witness, self._native):
            if part:
                part.forget()

    def _ask_workers(self, request: str, patience: float) -> list[int]:
        return [] if self.is_worker else self._workers.ask_all(request, patience)

    def _finish(self, failure: str | None, is_urgent: bool) -> None:
        settings = self.settings
        timeout = settings.close_timeout or _CLOSE_TIMEOUT_SECONDS
        if is_urgent:
            timeout = _URGENT_TIMEOUT_SECONDS
        elif self.is_worker:
            # A worker's rank sends what it leaves.
            timeout = _SHORT_TIMEOUT_SECONDS
        # Nobody may have meant a server to be at the default address, but a slow one is waited for.
        is_expected = settings.close_timeout or settings.spool or settings.server
        retry_seconds = timeout if is_expected else min(timeout, _SHORT_TIMEOUT_SECONDS)
        self._flusher.finish(failure, timeout, retry_seconds)
        self._scratch.close()
        if self._native and failure:
            self._native.report(failure)
        if self._inbox:
            self._inbox.withdraw()
            self.route.finish_if_deserted()
