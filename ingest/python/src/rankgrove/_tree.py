"""The call tree of each thread. Only that thread writes to it, and the flusher reads it."""

from __future__ import annotations

import itertools
import re
from collections import deque
from collections.abc import Iterable, Sequence
from time import perf_counter_ns

from ._log import warn_once
from ._settings import cut
from ._timers import NEVER_RAN, Call, Timer

MAX_PATHS = 250_000
MAX_LEVELS = 10_000
MAX_RANGES = 100_000
FRESH_TREES = 256

# No UTF-16 unit takes more than three bytes, so this is within the server's limit for a label.
MAX_LABEL_LENGTH = 21_845

# A path cannot be split over records.
_MAX_PATH_LENGTH = 1_000_000


class Tree:
    """The timers of one thread number.

    The path under which a worker was started is made of stand-ins: timers that never run. They are
    kept apart from timers of the same path, whose time does not include what is below them.
    """

    def __init__(self, trees: Trees, number: int) -> None:
        self.trees = trees
        self.number = number
        self.top = Timer(self, None, "")
        self.timers: list[Timer] = []
        """Parents first."""
        self.unrecorded = Timer(self, None, "")
        """Takes the regions past a limit. Nobody reads it."""
        self.ranged_calls: deque[Call] = deque()
        self.unkept_calls: set[Call] = set()
        """Open calls that found no room among the ranged ones."""
        self.folded_ranges: dict[Timer, tuple[int, int, int]] = {}
        """Of all such calls that have finished: the first start, the last end and their time."""
        self.ended_ns: int | None = None
        """When its thread ended. Regions that are still open count no further."""
        self._stand_ins: dict[tuple[Timer, str], Timer] = {}
        self._hidden_children: dict[Timer, dict[str, Timer]] = {}
        """A region that finds no child takes the slow way, which asks the C library first."""

    def child(self, parent: Timer, label: str) -> Timer:
        label = cut(label, MAX_LABEL_LENGTH)
        children = parent.children
        if self.trees.are_beside_native:
            children = self._hidden_children.setdefault(parent, {})
        timer = children.get(label)
        if timer is None:
            if parent is self.unrecorded or not self._has_room(parent):
                return self.unrecorded
            timer = children[label] = self._add(parent, label)
            timer.category = self.trees.category_of(label)
        return timer

    def stand_in(self, path: Iterable[str]) -> Timer:
        timer = self.top
        for label in path:
            key = (timer, label)
            if key not in self._stand_ins:
                if not self._has_room(timer):
                    break
                self._stand_ins[key] = self._add(timer, label)
            timer = self._stand_ins[key]
        return timer

    def has_recorded(self) -> bool:
        return any(timer.totals is not NEVER_RAN or timer.samples for timer in self.timers)

    def keep_range(self, call: Call) -> None:
        if len(self.ranged_calls) < MAX_RANGES:
            self.ranged_calls.append(call)
        else:
            self.unkept_calls.add(call)

    def fold_range(self, call: Call) -> None:
        """Keeps the length of a finished call for which there was no room."""
        self.unkept_calls.discard(call)
        since_ns, _, total_ns = self.folded_ranges.get(call.timer, (call.start_ns, 0, 0))
        total_ns += call.end_ns - call.start_ns
        self.folded_ranges[call.timer] = (since_ns, call.end_ns, total_ns)

    def _add(self, parent: Timer, label: str) -> Timer:
        timer = Timer(self, parent, label)
        self.timers.append(timer)
        return timer

    def _has_room(self, parent: Timer) -> bool:
        if (
            len(self.timers) < MAX_PATHS
            and parent.level < MAX_LEVELS
            and parent.path_length < _MAX_PATH_LENGTH
        ):
            return True
        warn_once(
            "records at most %d call paths and %d levels a thread; the time of further regions"
            " counts for the enclosing one. Keep counters out of labels.",
            MAX_PATHS,
            MAX_LEVELS,
        )
        return False


class Trees:
    """Hands out a recorder's trees. Thread-safe, and without a lock that a fork could inherit.

    Once there are many, a new thread continues the tree of one that has ended, so memory follows
    the threads alive at once.
    """

    def __init__(self, range_patterns: Sequence[str], are_beside_native: bool = False) -> None:
        self.are_beside_native = are_beside_native
        self.all: list[Tree] = []
        self.categories = [_category(pattern) for pattern in range_patterns]
        self._numbers = itertools.count()
        self._ownerless: deque[Tree] = deque()

    def claim(self) -> Tree:
        try:
            if len(self.all) >= FRESH_TREES:
                tree = self._ownerless.popleft()
                tree.ended_ns = None
                return tree
        except IndexError:
            pass
        tree = Tree(self, next(self._numbers))
        self.all.append(tree)
        return tree

    def release(self, tree: Tree) -> None:
        tree.ended_ns = perf_counter_ns()
        if not any(timer.totals[0] for timer in tree.timers):
            self._ownerless.append(tree)

    def category_of(self, label: str) -> str | None:
        for category, pattern in self.categories:
            if pattern.fullmatch(label):
                return category or label
        return None


def _category(text: str) -> tuple[str, re.Pattern[str]]:
    category, pattern = text.split("=", 1) if "=" in text else ("", text)
    pieces = map(re.escape, pattern.strip().split("*"))
    return category.strip(), re.compile(".*".join(pieces), re.DOTALL)
