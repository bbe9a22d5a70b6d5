"""Bills one thread's time to its stacks.

The kernel's clocks say how long the thread has run and how long it has been blocked. Each kind of
time is owed until a sample finds the thread in that state, and then goes to that sample's stack.
"""

from __future__ import annotations

import opcode
from time import clock_gettime_ns
from types import CodeType
from typing import NamedTuple, Protocol

from . import _stacks, _tasks
from ._stacks import Stack
from ._tasks import State
from ._ticks import Tick
from ._timers import Call

# Less time off the CPU than this is not worth a look into /proc.
_NOISE_NS = 500_000

# The kernel checks CPU timers at its own ticks, of which it has at least 100 a second.
_TIMER_LAG_NS = 12_000_000

_MAX_OWED_PERIODS = 5
_MAX_CREDIT_PERIODS = 20
_MAX_CREDITS = 16

_RESUME = opcode.opmap.get("RESUME")


class Sample(NamedTuple):
    stack: Stack
    call: Call | None
    """The thread's innermost open region."""
    place: int | None
    """The same in the C library."""


class Target(Protocol):
    """Where the samples of one thread go."""

    def here(self, stack: Stack) -> Sample | None:
        """None inside an MPI call, which is timed exactly."""

    def at(self, stack: Stack, call: Call, place: int | None) -> Sample: ...

    def add(self, sample: Sample, running_ns: int, blocked_ns: int) -> None: ...

    def call_ns(self) -> int:
        """The time in MPI calls so far."""

    def has_called_from(self, sample: Sample) -> bool: ...

    def end(self) -> None: ...


class SampledThread:
    """Used by one thread at a time."""

    def __init__(self, thread_id: int, target: Target, period_ns: int, now_ns: int) -> None:
        """Raises OSError if the thread has ended."""
        self.id = thread_id
        self.target = target
        self.state = State.RUNNING
        self.ran_ns = self.elapsed_ns = 0
        """Between the last two readings."""
        self._period_ns = period_ns
        self._clock = _tasks.clock_of(thread_id)
        self._read_ns = now_ns
        self._cpu_ns = self._ticked_ns = clock_gettime_ns(self._clock)
        self._queued_ns = _tasks.queued_ns(thread_id) or 0
        self._call_ns = target.call_ns()
        self._running_ns = self._blocked_ns = self._in_calls_ns = 0
        """Owed. The last is the part of the other two that MPI calls have had."""
        self._is_blocked = False
        self._blocked_at: Sample | None = None
        """Also None if that is in an MPI call."""
        self._native_ns: dict[tuple[int, ...], tuple[Stack, int]] = {}
        """Stacks that were lately seen to run without the GIL, and for how long."""

    def read(self, now_ns: int, has_ticks: bool) -> None:
        """Raises OSError if the thread has ended."""
        cpu_ns, call_ns = clock_gettime_ns(self._clock), self.target.call_ns()
        self.elapsed_ns, self._read_ns = now_ns - self._read_ns, now_ns
        self.ran_ns, self._cpu_ns = cpu_ns - self._cpu_ns, cpu_ns
        self._in_calls_ns = min(self._in_calls_ns, _MAX_CREDIT_PERIODS * self._period_ns)
        self._in_calls_ns += call_ns - self._call_ns
        self._call_ns = call_ns
        self._running_ns += self.ran_ns
        self._blocked_ns += self.elapsed_ns - self.ran_ns
        if self.ran_ns == 0 and self._is_blocked:
            return
        if has_ticks and self._blocked_ns < _NOISE_NS:
            self.state = State.RUNNING
            return
        if (queued_ns := _tasks.queued_ns(self.id)) is not None:
            self._running_ns += queued_ns - self._queued_ns
            self._blocked_ns -= queued_ns - self._queued_ns
            self._queued_ns = queued_ns
        likely = State.RUNNING if 2 * self.ran_ns > self.elapsed_ns else State.BLOCKED
        self.state = _tasks.state(self.id) or likely

    def bill_if_still(self) -> bool:
        """Returns whether it is blocked where it was, so that its stack need not be taken."""
        if self.ran_ns or not self._is_blocked:
            return False
        self._pay_blocked(self._blocked_at, self._blocked_ns)
        return True

    def may_have_blocked(self) -> bool:
        return self._is_blocked or self._blocked_ns > max(_NOISE_NS, self.elapsed_ns // 20)

    def bill_blocked(self, sample: Sample | None, is_gil_contended: bool, stall_ns: int) -> None:
        """A thread that runs has stood still for the last sample, and that is no blocked time."""
        earlier, was_blocked, self._blocked_at = self._blocked_at, self._is_blocked, None
        is_held_up = self.state is State.WANTS_GIL and is_gil_contended
        self._is_blocked = self.state is State.BLOCKED or is_held_up
        if self._is_blocked:
            if was_blocked and not _is_same(earlier, sample):
                self._pay_blocked(earlier, self._blocked_ns // 2)
            self._blocked_at = sample
            self._pay_blocked(sample, self._blocked_ns)
        elif was_blocked:
            self._pay_blocked(earlier, self._blocked_ns)
        elif self._blocked_ns > _MAX_OWED_PERIODS * self._period_ns:
            self._pay_blocked(sample, self._blocked_ns)
        else:
            noise_ns = stall_ns + self.elapsed_ns // 100
            self._blocked_ns = max(self._blocked_ns - noise_ns, min(self._blocked_ns, 0))
        self._blocked_ns = max(self._blocked_ns, -_MAX_OWED_PERIODS * self._period_ns)

    def bill_running(self, sample: Sample | None) -> None:
        """For a thread without ticks."""
        is_overdue = self._running_ns > _MAX_OWED_PERIODS * self._period_ns
        if self.state is not State.BLOCKED or is_overdue:
            self._pay_running(sample, self._running_ns)
            self._running_ns = 0
        self._ticked_ns = self._cpu_ns

    def bill_ticks(self, ticks: list[Tick], sample: Sample | None, was_gil_free: bool) -> bool:
        """Returns whether a tick is overdue, as in a long call of native code."""
        self._running_ns = 0
        for _, stack, offset, call, place, cpu_ns in ticks:
            if weight_ns := self._claim_ticks(cpu_ns):
                # A function that has only just begun has not used the time.
                stack = stack[1:] if _has_just_begun(stack[0], offset) else stack
                stack = self._native_origin(stack, weight_ns)
                self._pay_running(self.target.at(stack, call, place), weight_ns)
        if self.state is State.BLOCKED:
            return False
        if self._cpu_ns - self._ticked_ns > self._period_ns + _TIMER_LAG_NS:
            self._pay_running(sample, self._claim_ticks(self._cpu_ns))
            return True
        if sample and was_gil_free:
            self._note_native(sample.stack)
        return False

    def end(self, now_ns: int) -> None:
        """It has ended at some time since the last reading."""
        self._pay_blocked(self._blocked_at, (now_ns - self._read_ns) // 2)
        self.target.end()

    def _claim_ticks(self, cpu_ns: int) -> int:
        ticks = max(cpu_ns // self._period_ns - self._ticked_ns // self._period_ns, 0)
        self._ticked_ns = max(self._ticked_ns, cpu_ns)
        return ticks * self._period_ns

    def _note_native(self, stack: Stack) -> None:
        key = tuple(map(id, stack))
        _, ns = self._native_ns.pop(key, (stack, 0))
        self._native_ns[key] = (stack, min(ns + self.ran_ns, _MAX_CREDIT_PERIODS * self._period_ns))
        if len(self._native_ns) > _MAX_CREDITS:
            del self._native_ns[next(iter(self._native_ns))]

    def _native_origin(self, stack: Stack, weight_ns: int) -> Stack:
        """The interpreter handles signals only at calls and loops, so a tick in `return a @ b`
        is seen in some caller. It goes back to a callee that was seen in native code.
        """
        key = tuple(map(id, stack))
        if key not in self._native_ns:
            callees = (one for one in self._native_ns if one[len(one) - len(key) :] == key)
            key = max(callees, key=lambda one: self._native_ns[one][1], default=key)
        origin, ns = self._native_ns.pop(key, (stack, 0))
        if ns > weight_ns:
            self._native_ns[key] = (origin, ns - weight_ns)
        return origin

    def _pay_running(self, sample: Sample | None, ns: int) -> None:
        # A sample that was due during an MPI call is taken after it, at its call site.
        if self._in_calls_ns > 0 and (sample is None or self.target.has_called_from(sample)):
            in_calls_ns = min(ns, self._in_calls_ns)
            self._in_calls_ns -= in_calls_ns
            ns -= in_calls_ns
        if sample and ns > 0:
            self.target.add(sample, ns, 0)

    def _pay_blocked(self, sample: Sample | None, ns: int) -> None:
        if ns >= _NOISE_NS:
            self._blocked_ns -= ns
            if sample:
                self.target.add(sample, 0, ns)
            else:
                self._in_calls_ns = max(self._in_calls_ns - ns, 0)


def _is_same(one: Sample | None, other: Sample | None) -> bool:
    return (
        one is not None
        and other is not None
        and (one.call, one.place, len(one.stack)) == (other.call, other.place, len(other.stack))
        and _stacks.shared_levels(one.stack, other.stack) == len(one.stack)
    )


def _has_just_begun(code: CodeType, offset: int) -> bool:
    return offset < 0 or code.co_code[offset] == _RESUME
