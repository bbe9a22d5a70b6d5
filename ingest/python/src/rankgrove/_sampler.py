"""The thread that samples all others."""

from __future__ import annotations

import os
import resource
import threading
from collections.abc import Callable
from time import perf_counter_ns, thread_time_ns
from typing import Protocol

from . import _stacks, _switching, _tasks, _threads, _ticks
from ._log import warn_once
from ._sampled_thread import Sample, SampledThread, Target
from ._tasks import State

# With many threads or deep stacks, samples are taken less often so that the job keeps its speed.
_REST_PER_CPU_SECOND = 40

_REVIEW_NS = 250_000_000
_STOP_PATIENCE_SECONDS = 1.0

# Steps of the golden ratio spread the pauses evenly, so that they keep time with no loop.
_JITTER_STEP = 0.6180339887

# The sampler polls while it waits with a short switch interval, so it soon gives that up.
_LONG_WAIT_NS = 20_000_000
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
        self._sampled_ns = perf_counter_ns()
        self._stall_ns = self._shortens_from_ns = 0

    def start(self, unsampled_ns: int) -> None:
        """The main thread's time so far stays in its root."""
        self._ticks = _ticks.start(self._period_ns)
        self._find_threads()
        for thread in self._threads.values():
            if thread.id == os.getpid() and unsampled_ns and (sample := thread.target.here(())):
                thread.target.add(Sample((), None, sample.place), unsampled_ns, 0)
        _threads.start_daemon(self._run)

    def stop(self) -> None:
        # A signal handler that ends the process may have interrupted the lock's holder.
        is_locked = self._sampling.acquire(timeout=_STOP_PATIENCE_SECONDS)
        try:
            if is_locked and not self._is_stopped:
                self._sample(has_waited=True)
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
        jitter, cpu_ns, review_ns = 0.0, thread_time_ns(), 0
        while True:
            jitter = (jitter + _JITTER_STEP) % 1
            earlier_cpu_ns, cpu_ns = cpu_ns, thread_time_ns()
            rest_ns = min((cpu_ns - earlier_cpu_ns) * _REST_PER_CPU_SECOND, _REVIEW_NS)
            pause_ns = int(max(self._period_ns, rest_ns) * (0.5 + jitter))
            due_ns, sleeps = perf_counter_ns() + pause_ns, _sleeps_so_far()
            self._awake.acquire(timeout=pause_ns / 1e9)
            has_waited = _sleeps_so_far() > sleeps + 1
            with self._sampling:
                if self._is_stopped:
                    return
                _switching.restore()
                self._sample(has_waited)
                self._choose_switch_interval(self._sampled_ns - due_ns)
            if due_ns >= review_ns:
                review_ns = due_ns + _REVIEW_NS
                self._review(len(self._threads))

    def _sample(self, has_waited: bool) -> None:
        """`has_waited` says that some thread held the GIL when the sample was due."""
        self._find_threads()
        self._sampled_ns = now_ns = perf_counter_ns()
        ticks = self._ticks if self._ticks and self._ticks.is_running else None
        ticked = os.getpid() if ticks else None
        for ident, thread in list(self._threads.items()):
            try:
                thread.read(now_ns, thread.id == ticked)
            except OSError:
                del self._threads[ident]
                thread.end(now_ns)
        threads = self._threads.values()
        stacks = _stacks.of_threads(self._threads)
        samples = [thread.target.here(stack) for thread, stack in zip(threads, stacks)]
        is_contended = has_waited and sum(one.state is not State.BLOCKED for one in threads) > 1
        for thread, sample in zip(threads, samples):
            if ticks and thread.id == ticked:
                waiting = [ticks.waiting.popleft() for _ in range(len(ticks.waiting))]
                if thread.bill_ticks(waiting, sample, not has_waited):
                    ticks.yield_to_native_handler()
            else:
                thread.bill_running(sample)
            thread.bill_blocked(sample, is_contended, self._stall_ns)
        self._stall_ns = perf_counter_ns() - now_ns

    def _find_threads(self) -> None:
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

    def _choose_switch_interval(self, late_ns: int) -> None:
        """Between several busy threads, a short interval would change how they share the GIL."""
        if late_ns > _LONG_WAIT_NS:
            self._shortens_from_ns = self._sampled_ns + _BACKOFF_NS
        busy = [one for one in self._threads.values() if 20 * one.ran_ns > one.elapsed_ns]
        ticked = os.getpid() if self._ticks and self._ticks.is_running else None
        if len(busy) == 1 and busy[0].id != ticked and self._sampled_ns >= self._shortens_from_ns:
            _switching.shorten()


def _sleeps_so_far() -> int:
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
