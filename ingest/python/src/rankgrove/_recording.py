"""One process's part in one life of a rank, from its start to its end."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import _workers
from ._avro import Sender
from ._collector import Collector
from ._delivery import Route, working_directory
from ._family import Family
from ._flusher import Flusher
from ._frame_tree import FrameTree
from ._log import warn_once
from ._native import Life
from ._scratch import Scratch
from ._settings import Settings
from ._signals import Witness
from ._tree import Trees
from ._workers import Inbox, Workers

if TYPE_CHECKING:
    from ._sampler import Sampler

_CLOSE_TIMEOUT_SECONDS = 10.0
_SHORT_TIMEOUT_SECONDS = 1.0

# For a process that was meant to die at once. Twice this is within its witness's patience.
_URGENT_TIMEOUT_SECONDS = 0.4


class Recording:
    """The life is this recording's own, or else its parent process's or the C library's."""

    def __init__(
        self,
        settings: Settings,
        family: Family,
        is_worker: bool,
        native: Life | None = None,
        age_ns: int | None = None,
    ) -> None:
        """The age is the time before now that counts for the root `program`, if it is sampled."""
        self.settings = self.asked_for = settings
        self.family = family
        self.is_worker = is_worker
        self.is_implicit = False
        """Whether it was started for a program that has not asked for it."""
        is_sampled = settings.sample > 0
        frames_of = FrameTree if is_sampled and not native else None
        self.trees = Trees(settings.ranges, bool(native), is_sampled, frames_of, age_ns)
        self.stopped = False
        job, rank, rank_count = settings.full_job(), settings.rank, settings.rank_count
        sender = Sender(job, rank, rank_count, family.host, family.source, 0)
        server, spool = settings.server, settings.spool
        self.route = Route(sender, server, spool, family.scratch, working_directory())
        self._native = native
        self._scratch = Scratch(family.scratch)
        self._workers = Workers(self._scratch)
        has_life = not (is_worker or native)
        self._collector = Collector(
            self.trees, settings, sender, None if has_life else self._scratch
        )
        self._flusher = Flusher(self._collector, self.route, settings.interval, is_worker, has_life)
        self._sampler: Sampler | None = None
        self._thread_count = 0
        self._inbox: Inbox | None = None
        self._witness: Witness | None = None
        self._may_yet_fail = False

    def start(
        self, obey: Callable[[str], None], die: Callable[[str], None], review: Callable[[], None]
    ) -> None:
        """The sampler calls `review` a few times a second."""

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
        # The time before the first sample is flushed apart, and so stays in the root.
        self._flusher.start(collects=self.trees.age_ns > 0)
        if self.settings.sample:
            self._start_sampler(review)

    def is_sampling(self) -> bool:
        return self._sampler is not None and not self.stopped

    def amend(self, settings: Settings) -> bool:
        """Goes on with these settings, unless they need another life."""
        extras = ("parameters", "metadata", "ranges", "close_timeout")
        given: dict[str, Any] = {name: getattr(settings, name) for name in extras}
        if self.asked_for._replace(**given) != settings:
            return False
        more_ranges = [item for item in settings.ranges if item not in self.asked_for.ranges]
        self.trees.add_ranges(more_ranges)
        if self._native:
            self._native.library.call("add_ranges", ",".join(more_ranges))
        self._note(settings.parameters, settings.metadata)
        self.settings, self.asked_for = self.settings._replace(**given), settings
        return True

    def become_one_of(self, found: Settings) -> None:
        """For its workers. Its own fragments keep their count: the server takes the largest."""
        count = found.rank_count
        self.settings = self.settings._replace(rank_count=count)
        self.asked_for = self.asked_for._replace(rank_count=count)
        self.family = Family.found_by(self.family.source, self.family.process, found, self.settings)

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

    def _start_sampler(self, review: Callable[[], None]) -> None:
        from ._sampler import Sampler, Targets
        from ._targets import NativeTargets, OwnTargets

        def count_threads(count: int) -> None:
            if count > self._thread_count and not self._native:
                self._thread_count = count
                self._note({}, {"threads": str(count)})
            review()

        targets: Targets | None = OwnTargets(self.trees)
        if self._native:
            targets = NativeTargets.begin(self._native.library, self.trees)
        if targets is None:
            warn_once("takes no samples; with the C library, call start on the main thread")
            return
        self._note({}, {"python.version": sys.version.split()[0]})
        self._sampler = Sampler(self.settings.sample, targets, count_threads)
        self._sampler.start()

    def _note(self, parameters: Mapping[str, str], metadata: Mapping[str, str]) -> None:
        if self._native:
            self._native.note(parameters, metadata)
        elif not self.is_worker:
            self._collector.note(parameters, metadata)

    def _ask_workers(self, request: str, patience: float) -> list[int]:
        return [] if self.is_worker else self._workers.ask_all(request, patience)

    def _finish(self, failure: str | None, is_urgent: bool) -> None:
        if self._sampler:
            self._sampler.stop()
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
