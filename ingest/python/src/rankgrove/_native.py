"""Puts regions into the C recorder's trees, so that a process with both has one tree and one life.

A thread there has one stack of regions. Regions of tasks that overlap do not fit on it. They stay
in Python's trees, as custom metrics do, and are sent under the same source like a worker's.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import _place, _stacks
from ._delivery import FAILURE
from ._library import Identity, Library
from ._log import warn_once
from ._settings import Settings
from ._timers import NEVER_RAN, Call, Timer
from ._tree import Tree

if TYPE_CHECKING:
    from ._regions import Region


class _Thread(threading.local):
    def __init__(self) -> None:
        self.calls: list[Call] = []
        """Those that are open in the library, outermost first."""
        self.timers: dict[int, Timer] = {}
        """The stand-in for each place, by which Python's trees know where they are."""


class Life:
    """The library's life of the rank."""

    def __init__(self, library: Library, source: str, settings: Settings) -> None:
        self.library = library
        self.source = source
        self.settings = settings
        self.thread = _Thread()
        self.places: dict[tuple[str, ...], int] = {}

    def labels(self, place: int | None) -> list[str]:
        labels, rest = [], place
        while rest:
            rest, label = self.library.split(rest)
            labels.append(label)
        # The top of a tree has a label too.
        labels = labels[-2::-1]
        if place and labels:
            self.places[tuple(labels)] = place
        return labels

    def timer(self, tree: Tree, place: int | None) -> Timer:
        timer = self.thread.timers.get(place or 0)
        if timer is None:
            timer = above = self.thread.timers[place or 0] = tree.stand_in(self.labels(place))
            while above.parent and not above.is_native:
                above.is_native, above = True, above.parent
        return timer

    def note(self, parameters: Mapping[str, str], metadata: Mapping[str, str]) -> None:
        for name, value in parameters.items():
            self.library.call("set_parameter", name, value)
        for name, value in metadata.items():
            self.library.call("set_metadata", name, value)

    def report(self, failure: str) -> None:
        self.library.call("set_metadata", FAILURE, failure)
        self.library.call("flush")

    def finish(self) -> None:
        self.forget()
        self.library.call("finish")

    def forget(self) -> None:
        global _life
        _life = None


class Stay:
    """Stands in for the region of a call that the library times."""

    __slots__ = ("call", "calls", "leave", "region")

    def __init__(self, region: Region, call: Call, life: Life) -> None:
        self.region = region
        self.call = call
        self.calls = life.thread.calls
        self.leave = life.library.leave

    def __enter__(self) -> None:
        self.region.__enter__()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        call, calls = self.call, self.calls
        call.region = None
        _place.current.set(call.outer)
        # Another thread leaves the call to its own, which finds it closed at its next region.
        if _life and _life.thread.calls is calls:
            # A task that outlives the region in which it began ends with it.
            while call in calls:
                calls.pop()
                self.leave()


_life: Life | None = None


def is_recording() -> bool:
    library = Library.find()
    return bool(library and library.is_recording())


def join(settings: Settings, found: Settings) -> Life | None:
    """None if there is no library, or if it cannot take up the job and rank that are asked for."""
    global _life
    library = Library.find()
    identity = library and _settle(library, settings, found)
    if not (library and identity):
        return None
    library.call(
        "add_ranges", ",".join(item for item in settings.ranges if item not in found.ranges)
    )
    if (
        settings.server != found.server
        or settings.spool not in ("", identity.spool)
        or settings.interval != found.interval
    ):
        warn_once(
            "records through the C library, which writes to %s and takes no server, spool or"
            " interval from the program; set RANKGROVE_SPOOL and RANKGROVE_INTERVAL instead",
            identity.spool,
        )
    rank, rank_count, source, job, spool = identity
    name, _, run = (job, "", "") if "@" in settings.job else job.rpartition("@")
    chosen = settings._replace(job=name, run=run, rank=rank, rank_count=rank_count, spool=spool)
    _life = Life(library, source, chosen)
    _life.note(settings.parameters, settings.metadata)
    return _life


def enter(region: Region, label: str, tree: Tree) -> Call | None:
    """Has the library time a call. None if it is for Python's tree."""
    life = _life
    if life is None:
        return None
    calls, library = life.thread.calls, life.library
    while calls and calls[-1].region is None:
        calls.pop()
        library.leave()
    outer = _place.call_in(tree)
    if not (outer is calls[-1] if calls else _go_to(life, tree, outer.timer)):
        if outer.timer is tree.top and calls and calls[0].timer.parent:
            _place.current.set(Call.marking(calls[0].timer.parent, outer))
        return None
    encoded = label.encode(errors="replace")
    call = Call.marking(tree.top, outer)
    call.region = Stay(region, call, life)
    calls.append(call)
    if tree.is_sampled:
        call.stack = _stacks.of_caller()
        tree.entered = call
    call.place = library.enter(encoded, len(encoded))
    call.timer = life.timer(tree, call.place)
    _place.current.set(call)
    return call


def attach(labels: Sequence[str]) -> None:
    """Puts the thread's MPI calls under a path, unless it is inside a region."""
    if _life:
        _life.library.attach(_life.places.get(tuple(labels)))


def path() -> Sequence[str]:
    """Like _place.path, but outside Python's regions it is the library's, such as `program`."""
    labels = _place.path()
    return _life.labels(_life.library.here()) if _life and not labels else labels


def region_of(call: Call) -> Region | None:
    return call.region.region if isinstance(call.region, Stay) else call.region


def _settle(library: Library, settings: Settings, found: Settings) -> Identity | None:
    """What the program has not chosen is left to the library, which may know better from MPI."""
    names_job = settings.job != found.job
    names_rank = (settings.rank, settings.rank_count) != (found.rank, found.rank_count)

    def fits(identity: Identity | None) -> bool:
        return (
            identity is not None
            and (not names_job or settings.job in (identity.job, identity.job.rpartition("@")[0]))
            and (not names_rank or settings.rank == identity.rank)
        )

    if fits(library.identity()):
        return library.identity()
    # MPI_Init has announced the rank under the script's name, or `stop` has finished it.
    if not library.restart(settings.job, settings.rank if names_rank else -1, settings.rank_count):
        if names_job or (settings.sample and not library.identity()):
            library.call("set_job", settings.job)
        if names_rank:
            library.call("set_rank", settings.rank, settings.rank_count)
    if settings.sample and threading.get_native_id() == os.getpid():
        library.begin_sampling({})
    # This gives the thread a tree, and with that the process a recorder.
    library.attach(library.here())
    library.call("flush")
    return library.identity() if fits(library.identity()) else None


def _go_to(life: Life, tree: Tree, timer: Timer) -> bool:
    """Whether the library's thread is at the path of a timer, after trying to get there."""
    if timer is tree.top:
        life.library.attach(None)
        return True
    if timer.totals is not NEVER_RAN:
        return False
    if life.timer(tree, life.library.here()) is not timer:
        attach(timer.path())
    return life.timer(tree, life.library.here()) is timer
