"""The one recorder of a process: its start and its end, also in child processes."""

from __future__ import annotations

import operator
import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any

from . import _ancestry, _family, _hooks, _place, _runs
from ._avro import Sender
from ._collector import Collector
from ._family import Family
from ._flusher import Flusher, Sink
from ._http import HttpSink
from ._launch import Surroundings
from ._scratch import Scratch
from ._settings import Settings, split_list
from ._spool import SpoolSink
from ._tree import Tree, Trees

_CLOSE_TIMEOUT_SECONDS = 10.0

_SHORT_TIMEOUT_SECONDS = 1.0


class _Recorder:
    def __init__(self, settings: Settings, family: Family, is_worker: bool) -> None:
        self.settings = settings
        self.family = family
        self.is_worker = is_worker
        self.trees = Trees(settings.ranges)
        self.stopped = False
        job, rank, spool = settings.full_job(), settings.rank, settings.spool
        sender = Sender(job, rank, settings.rank_count, family.host, family.source, 0)
        scratch = Scratch(family.scratch)
        collector = Collector(self.trees, settings, sender, scratch if is_worker else None)
        sink: Sink = SpoolSink(spool, rank) if spool else HttpSink(settings.server)
        self.flusher = Flusher(collector, sink, scratch, settings.interval, is_worker)

    def finish(self) -> None:
        settings = self.settings
        # A worker's rank sends what it leaves.
        own = settings.close_timeout or _CLOSE_TIMEOUT_SECONDS
        timeout = _SHORT_TIMEOUT_SECONDS if self.is_worker else own
        # Nobody may have meant a server to be at the default address, but a slow one is waited for.
        is_expected = settings.close_timeout or settings.spool or settings.server
        self.flusher.finish(timeout, timeout if is_expected else _SHORT_TIMEOUT_SECONDS)


_lock = threading.RLock()
_recorder: _Recorder | None = None

# Drawn ahead, since workers may need it before this process records.
_next_source = _family.new_source()

# Read ahead, since a forked child needs its parent's.
_process = _ancestry.own_id()


def start(
    job: str | None = None,
    *,
    rank: int | None = None,
    rank_count: int | None = None,
    server: str | None = None,
    spool: str | os.PathLike[str] | None = None,
    interval: float | None = None,
    close_timeout: float | None = None,
    parameters: Mapping[str, object] | None = None,
    metadata: Mapping[str, object] | None = None,
    ranges: str | Iterable[str] | None = None,
) -> None:
    """Starts to record, with the calling thread as thread 0.

    What is not given comes from the environment. A recorder that is running is stopped first,
    unless its settings are the same. An impossible setting is a ValueError; a server that is away
    is no error.
    """
    global _recorder, _next_source
    given: dict[str, Any] = {
        "job": job,
        "rank": None if rank is None else operator.index(rank),
        "rank_count": None if rank_count is None else operator.index(rank_count),
        "server": server,
        "spool": os.fspath(spool) if spool is not None else "" if server else None,
        "interval": None if interval is None else float(interval),
        "close_timeout": None if close_timeout is None else float(close_timeout),
        "metadata": None if metadata is None else _texts(metadata),
    }
    more_ranges = split_list(ranges) if isinstance(ranges, str) else list(ranges or ())
    with _lock:
        parent, found = _family.inherited(), Settings.find(os.environ)
        settings = parent.defaults(found) if parent else found
        if rank is not None and settings.rank_count <= max(rank, 1):
            settings = settings._replace(rank_count=Surroundings(os.environ).rank_count_for(rank))
        settings = settings._replace(
            parameters={**settings.parameters, **_texts(parameters or {})},
            ranges=list(dict.fromkeys(settings.ranges + more_ranges)),
            **{name: value for name, value in given.items() if value is not None},
        )
        if settings.spool:
            settings = settings._replace(spool=os.path.abspath(os.path.expanduser(settings.spool)))
        settings.check()
        if _recorder and not _recorder.stopped:
            running = _recorder.settings
            if running == settings._replace(run=settings.run or running.run):
                return
        stop()
        # A launcher that does not record is no rank, so the child that it calls 0 is no worker.
        if parent and parent.includes(settings) and (parent.chosen or rank is None):
            _recorder = _Recorder(_with_run(settings, parent, True), parent, is_worker=True)
        else:
            settings = _with_run(settings, parent, False)
            family = Family.found_by(_next_source, _process, found, settings)
            _recorder = _Recorder(settings, family, is_worker=False)
            _next_source = _family.new_source()
        _place.this_thread = _place.ThreadState()
        _place.this_thread.take(_recorder.trees)
        _family.export(_recorder.family)
        _recorder.flusher.start()


def stop() -> None:
    """Sends the rest and marks the rank as finished. It runs at exit if it has not run before.

    Regions that are open count up to now, without a lap. Later ones are not sent until `start`.
    """
    with _lock:
        if _recorder and not _recorder.stopped:
            _recorder.stopped = True
            _family.export(_family.inherited())
            _recorder.finish()


def job() -> str:
    """The job that this process records, or would record, as NAME@RUN."""
    if _recorder:
        return _recorder.settings.full_job()
    parent, found = _family.inherited(), Settings.find(os.environ)
    settings = parent.defaults(found) if parent else found
    return _with_run(settings, parent, bool(parent and parent.includes(settings))).full_job()


def own_tree() -> Tree:
    """The calling thread's tree. Starts the recorder if there never was one."""
    tree = _place.this_thread.tree
    if tree is not None:
        return tree
    if _recorder is None:
        with _lock:
            if _recorder is None:
                start()
    assert _recorder is not None
    return _place.this_thread.take(_recorder.trees)


def _with_run(settings: Settings, parent: Family | None, is_worker: bool) -> Settings:
    run = settings.run or (parent.run_of(settings) if parent else "")
    if not run and "@" not in settings.job:
        life = (parent.process, parent.source) if parent and is_worker else (_process, _next_source)
        run = _runs.claim(settings.job, settings.rank, settings.rank_count, *life)
    return settings._replace(run=run)


def _texts(values: Mapping[str, object]) -> dict[str, str]:
    return {str(name): str(value) for name, value in values.items()}


def _family_of_children() -> Family:
    if _recorder:
        return _recorder.family
    parent, found = _family.inherited(), Settings.find(os.environ)
    if parent and parent.includes(parent.defaults(found)):
        return parent
    return Family.found_by(_next_source, _process, found, None)


def _after_fork() -> None:
    """The child forgets the parent's recorder. Its first region starts one of its own."""
    global _lock, _recorder, _next_source, _process
    _family.adopt(_family_of_children())
    _process = _ancestry.own_id()
    _lock = threading.RLock()
    _recorder = None
    _next_source = _family.new_source()
    _place.this_thread = _place.ThreadState()


def _at_exit() -> None:
    # If only workers have recorded, the rank still has to be finished.
    if _recorder is None and os.path.isdir(_family.scratch_of(_next_source)):
        start()
    stop()


_hooks.install(_family_of_children, _after_fork, _at_exit)
