"""The thread that samples all others."""

from __future__ import annotations

import _thread
import os
import resource
import threading
from collections.abc import Callable
from time import perf_counter_ns
from typing import Protocol

from . import _stacks, _switching, _tasks, _threads, _ticks
from ._log import warn_once
from ._sampled_thread import Sample, SampledThread, Target
from ._tasks import State

# With many threads or deep stacks, samples are taken less often so that the job keeps its speed.
_REST_PER_CPU_SECOND = 70
_COST_SMOOTHING = 0.125

_MAX_STEADY_PAUSE_NS = 40_000_000

_REVIEW_NS = 250_000_000
_STOP_PATIENCE_SECONDS = 1.0

# Steps of the golden ratio spread the pauses evenly, so that they keep time with no loop.
_JITTER_STEP = 0.6180339887

# With a short switch interval the sampler polls, which is costly if C holds the GIL.
_COSTLY_SECONDS = 0.005
_BACKOFF_NS = 1_000_000_000


class Targets(Protocol):
    def of_thread(self, thread_id: int) -> Target | None: ...

    def tell_thread_count(self, count: int) -> None: ...

    def close(self) -> None: ...


class Sampler:
    def __init__(self, rate: float, targets: Targets, review: Callable[[int], None]) -> None:
        """`review` gets the number of threads a few times a second, on the sampler's thread."""
        self._period_ns = int(10**9 / rate)
        self._targets = targets
        self._review = review
        self._threads: dict[int, SampledThread] = {}
        """By `threading.get_ident`."""
        self._ticks: _ticks.Ticks | None = None
        self._sampling = threading.Lock()
        self._awake = _threads.locked()
        self._is_stopped = False
        self._main_id = os.getpid()
        self._sampled_ns = self._changed_ns = perf_counter_ns()
        """The latest sample, and the latest that told more than the clocks and the ticks."""
        self._hurried: dict[int, SampledThread] = {}
        """The thread for which the switch interval is short, if there is one."""
        self._started_count = self._stall_ns = self._shortens_from_ns = 0

    def start(self) -> None:
        self._ticks = _ticks.start(self._period_ns)
        self._find_threads()
        _threads.start_daemon(self._run)

    def stop(self) -> None:
        # A signal handler that ends the process may have interrupted the lock's holder.
        is_locked = self._sampling.acquire(timeout=_STOP_PATIENCE_SECONDS)
        try:
            if is_locked and not self._is_stopped:
                self._sample({}, has_waited=True)
        finally:
            self._is_stopped = True
            self._rest()
            self._awake.release()
            if is_locked:
                self._sampling.release()
        self._targets.close()

    def _rest(self) -> None:
        _switching.restore()
        if self._ticks:
            self._ticks.run(0)

    def _run(self) -> None:
        try:
            self._sample_until_stopped()
        except Exception as error:
            self._is_stopped = True
            self._rest()
            warn_once("has stopped sampling after an error: %r", error)

    def _sample_until_stopped(self) -> None:
        jitter, cost_ns, review_ns = 0.0, 0.0, 0
        usage = resource.getrusage(resource.RUSAGE_THREAD)
        while True:
            jitter = (jitter + _JITTER_STEP) % 1
            pause_ns = self._pause_ns(cost_ns) * (0.5 + jitter)
            due_ns = perf_counter_ns() + int(pause_ns)
            self._awake.acquire(timeout=pause_ns / 1e9)
            is_review = due_ns >= review_ns
            with self._sampling:
                if self._is_stopped:
                    return
                # With the short interval, a thread on another CPU takes the GIL back before a
                # whole sample is done, and would then be seen only where it next releases it.
                early = _samples_of(self._hurried)
                _switching.restore()
                earlier, usage = usage, resource.getrusage(resource.RUSAGE_THREAD)
                seconds = usage.ru_utime + usage.ru_stime - earlier.ru_utime - earlier.ru_stime
                cost_ns += (seconds * 1e9 - cost_ns) * _COST_SMOOTHING
                if is_review or self._started_count != _thread._count():
                    self._find_threads()
                # One sleep is the pause, and any other a wait for the GIL.
                self._sample(early, has_waited=usage.ru_nvcsw > earlier.ru_nvcsw + 1)
                self._choose_switch_interval(seconds)
            if is_review:
                review_ns = due_ns + _REVIEW_NS
                self._review(len(self._threads))

    def _pause_ns(self, cost_ns: float) -> float:
        """The clocks tell the time whatever the pause, so a steady process needs few looks."""
        steady_ns = min((self._sampled_ns - self._changed_ns) // 10, _MAX_STEADY_PAUSE_NS)
        return max(self._period_ns, steady_ns, min(cost_ns * _REST_PER_CPU_SECOND, _REVIEW_NS))

    def _sample(self, early: dict[int, Sample | None], has_waited: bool) -> None:
        """`has_waited` says that some thread held the GIL when the sample was due."""
        self._sampled_ns = now_ns = perf_counter_ns()
        ticks = self._running_ticks()
        moved: dict[int, SampledThread] = {}
        for ident, thread in list(self._threads.items()):
            try:
                thread.read(now_ns, has_ticks=bool(ticks) and thread.id == self._main_id)
            except OSError:
                del self._threads[ident]
                thread.end(now_ns)
                self._started_count = -1
                continue
            if not thread.bill_if_still():
                moved[ident] = thread
        if not moved:
            return
        samples = early | _samples_of({key: moved[key] for key in moved.keys() - early.keys()})
        awake = sum(thread.state is not State.BLOCKED for thread in moved.values())
        for ident, thread in moved.items():
            sample = samples[ident]
            has_ticks = bool(ticks) and thread.id == self._main_id
            if not has_ticks or thread.may_have_blocked():
                self._changed_ns = now_ns
            if not (ticks and has_ticks):
                thread.bill_running(sample)
            elif thread.bill_ticks(ticks.take(), sample, was_gil_free=not has_waited):
                ticks.yield_to_native_handler()
            thread.bill_blocked(sample, has_waited and awake > 1, self._stall_ns)
        self._stall_ns = perf_counter_ns() - now_ns

    def _running_ticks(self) -> _ticks.Ticks | None:
        return self._ticks if self._ticks and self._ticks.is_running else None

    def _find_threads(self) -> None:
        self._started_count = _thread._count()
        clocks = _stacks.clocks_of_threads({*self._threads, *_threads.own_idents()})
        for ident, clock in clocks.items():
            thread_id = _tasks.thread_of(clock)
            # A thread of the recorder's may have been just starting or ending.
            is_own = ident in _threads.own_idents() or _threads.is_own(thread_id)
            if not is_own and (target := self._targets.of_thread(thread_id)):
                try:
                    thread = SampledThread(thread_id, target, self._period_ns, perf_counter_ns())
                except OSError:
                    target.end()
                else:
                    self._threads[ident] = thread
        self._targets.tell_thread_count(len(self._threads))

    def _choose_switch_interval(self, cpu_seconds: float) -> None:
        """Between several busy threads, a short interval would change how they share the GIL."""
        self._hurried = {}
        if cpu_seconds > _COSTLY_SECONDS:
            self._shortens_from_ns = self._sampled_ns + _BACKOFF_NS
        if self._changed_ns == self._sampled_ns >= self._shortens_from_ns:
            busy = {
                ident: one
                for ident, one in self._threads.items()
                if 20 * one.ran_ns > one.elapsed_ns
            }
            is_main = any(one.id == self._main_id for one in busy.values())
            if len(busy) == 1 and not (is_main and self._running_ticks()):
                self._hurried = busy
                _switching.shorten()


def _samples_of(threads: dict[int, SampledThread]) -> dict[int, Sample | None]:
    stacks = _stacks.of_threads(threads) if threads else []
    return {ident: threads[ident].target.here(stack) for ident, stack in zip(threads, stacks)}
