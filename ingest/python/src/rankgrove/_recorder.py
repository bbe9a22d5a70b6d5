"""The one recorder of a process: its start and its end, also in child processes."""

from __future__ import annotations

import contextlib
import json
import operator
import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from multiprocessing.process import BaseProcess
from typing import Any

from . import (
    _ancestry,
    _endings,
    _family,
    _hooks,
    _native,
    _place,
    _runs,
    _sampling,
    _settings,
    _signals,
    _workers,
)
from ._command import Command
from ._family import Family
from ._launch import Surroundings, signs_of_rank
from ._log import warn_once
from ._recording import Recording
from ._scratch import Scratch
from ._settings import Settings, split_list
from ._tree import Tree

# A signal handler may end the process while another thread starts or stops the recorder.
_LOCK_SECONDS = 1.0

# On a Process: its parent was being sampled when it started it.
_SAMPLED_ATTRIBUTE = "_rankgrove_is_sampled"

_lock = threading.RLock()
_recorder: Recording | None = None
_expects_regions = False
_has_early_children = False
_has_started = False
_rank_signs: object = None

# Pipes to the workers that the last recorder stopped, which go on with the next.
_idle_workers: list[int] = []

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
    sample: float | None = None,
) -> None:
    """Starts to record. Thread 0 is the calling thread, or with samples the main one.

    What is not given comes from the environment. A recorder that is running is stopped first,
    unless its settings are the same. An impossible setting is a ValueError; a server that is away
    is no error.
    """
    given: dict[str, Any] = {
        "job": job,
        "rank": None if rank is None else operator.index(rank),
        "rank_count": None if rank_count is None else operator.index(rank_count),
        "server": server,
        "spool": os.fspath(spool) if spool is not None else "" if server else None,
        "interval": None if interval is None else float(interval),
        "close_timeout": None if close_timeout is None else float(close_timeout),
        "sample": None if sample is None else float(sample),
    }
    more_ranges = split_list(ranges) if isinstance(ranges, str) else list(ranges or ())
    with _lock:
        parent, found = _family.inherited(), Settings.find(os.environ)
        settings = parent.defaults(found) if parent else found
        if rank is not None and settings.rank_count <= max(rank, 1):
            settings = settings._replace(rank_count=Surroundings(os.environ).rank_count_for(rank))
        settings = settings._replace(
            parameters={**settings.parameters, **_texts(parameters or {})},
            metadata={**settings.metadata, **_texts(metadata or {})},
            ranges=list(dict.fromkeys(settings.ranges + more_ranges)),
            **{name: value for name, value in given.items() if value is not None},
        )
        settings = _with_absolute_spool(settings)
        settings.check()
        if _recorder and not _recorder.stopped:
            was_implicit, _recorder.is_implicit = _recorder.is_implicit, False
            if _recorder.asked_for == settings or (was_implicit and _recorder.amend(settings)):
                return
        if (
            _recorder is None
            and settings.job != found.job
            and not parent
            and _workers_have_recorded()
        ):
            # They have begun a job under the default name, which needs an end.
            start()
        # A launcher that does not record is no rank, so the child that it calls 0 is no worker.
        _begin(
            settings, found, parent, may_be_worker=bool(parent and parent.chosen) or rank is None
        )


def start_for(command: Command) -> None:
    """Samples the program that the interpreter is about to run, unless it only serves a rank."""
    parent, found = _family.inherited(), Settings.find(os.environ)
    if parent and parent.process == _process:
        # The process has replaced its program, and finished the rank before that.
        _family.disown()
        parent = None
    if command.is_worker():
        _sampling.age_of_process_ns()
        _settings.fix_default_name(parent.found.job if parent else "")
        return
    name = _settings.name_of(command.name(), os.environ)
    _settings.fix_default_name(name)
    if parent and (found.rank_count == 1 or found.launch_id == parent.found.launch_id):
        own = parent.chosen or parent.found
        is_same_rank = found.rank_count == 1 or found.rank == own.rank
        is_other_program = Settings.find(os.environ).job != parent.found.job
        if is_same_rank and is_other_program and (own.rank_count != 1 or command.is_installed()):
            return
    if found.sample and _recorder is None:
        _start_implicitly()


def _start_implicitly(may_join_library: bool = True) -> None:
    """The program has not asked for this, so no error may reach it."""
    global _rank_signs
    with _lock:
        try:
            _rank_signs = signs_of_rank()
            parent, found = _family.inherited(), Settings.find(os.environ)
            settings = _with_absolute_spool(parent.defaults(found) if parent else found)
            _begin(settings, found, parent, True, may_join_library).is_implicit = True
        except Exception as error:
            warn_once("does not sample this process: %r", error)


def _begin(
    asked_for: Settings,
    found: Settings,
    parent: Family | None,
    may_be_worker: bool,
    may_join_library: bool = True,
) -> Recording:
    global _recorder, _next_source, _has_started
    stop()
    age_ns = _sampling.age_of_process_ns() if asked_for.sample else None
    settings = asked_for._replace(sample=0.0) if age_ns is None else asked_for
    age_ns, _has_started = 0 if _has_started else age_ns or 0, True
    if parent and may_be_worker and parent.includes(settings):
        _recorder = Recording(_with_run(settings, parent, True), parent, is_worker=True)
    elif may_join_library and (life := _native.join(settings, found)):
        family = Family.found_by(life.source, _process, found, life.settings)
        _recorder = Recording(life.settings, family, is_worker=False, native=life, age_ns=age_ns)
    else:
        chosen = _with_run(settings, parent, False)
        family = Family.found_by(_next_source, _process, found, chosen)
        _recorder = Recording(chosen, family, is_worker=False, age_ns=age_ns)
        _next_source = _family.new_source()
    _recorder.asked_for = asked_for
    _place.this_thread = _place.ThreadState()
    if not settings.sample:
        _place.this_thread.take(_recorder.trees)
    _family.export(_recorder.family)
    _recorder.start(_obey, _die, _follow_rank)
    _tell_earlier_workers(_recorder)
    return _recorder


def _follow_rank() -> None:
    """A script that starts its own ranks, as under Lightning, becomes one only as it runs."""
    global _rank_signs
    recorder = _recorder
    if not (recorder and recorder.is_implicit and recorder.settings.rank_count == 1):
        return
    with _lock:
        if recorder is _recorder and not recorder.stopped and _rank_signs != signs_of_rank():
            _rank_signs = signs_of_rank()
            found, launch = Settings.find(os.environ), Surroundings(os.environ).launch()
            if launch.is_starters_own and not (launch.starter or recorder.is_worker):
                # The other ranks take their run from this process, as it has done itself.
                recorder.become_one_of(found)
                _family.export(recorder.family)
            elif found.rank_count != 1:
                # The C library has read the environment for good.
                _start_implicitly(may_join_library=False)


def stop() -> None:
    """Sends the rest and marks the rank as finished. It runs at exit if it has not run before.

    Regions that are open count up to now, without a lap. Later ones are not sent until `start`.
    """
    with _lock:
        if _recorder and not _recorder.stopped:
            _family.export(_family.inherited())
            _idle_workers.extend(_recorder.stop(_endings.failure(), sys.exc_info()[1] is not None))


def job() -> str:
    """The job that this process records, as NAME@RUN. Before it has a run, only NAME."""
    if _recorder:
        return _recorder.settings.full_job()
    parent, found = _family.inherited(), Settings.find(os.environ)
    settings = parent.defaults(found) if parent else found
    run = settings.run or (parent.run_of(settings) if parent else "")
    return settings._replace(run=run).full_job() if run else settings.job


def own_tree() -> Tree:
    """The calling thread's tree. Starts the recorder if there never was one."""
    if _place.this_thread.tree is None:
        _follow_rank()
    # The state is replaced after the recorder, so a new state never gets an old recorder's tree.
    state, recorder = _place.this_thread, _recorder
    if recorder:
        return state.take(recorder.trees)
    with _lock:
        if _recorder is None:
            _catch_up()
            start()
        return own_tree()


def expect_regions() -> None:
    """From now on a failure is reported, even if it comes before the first region."""
    global _expects_regions
    _expects_regions = True


def running_family() -> Family | None:
    return _recorder.family if _recorder and not _recorder.stopped else None


def follow(family: Family) -> None:
    """Has a worker go on with what its rank has started to record since the worker began."""
    global _recorder
    parent = _family.inherited()
    if parent is None or (parent.chosen and parent.source == family.source):
        return
    with _lock:
        if _family.inherited() == parent and (_recorder is None or _recorder.is_worker):
            stop()
            _family.adopt(family)
            _recorder = None
            _place.this_thread = _place.ThreadState()
            if family.chosen and family.chosen.sample:
                _start_implicitly()


def _catch_up() -> None:
    """A worker may be older than its rank's recorder, and would then have the wrong settings."""
    parent = _family.inherited()
    if parent and not parent.chosen and parent.includes(parent.defaults(Settings.find(os.environ))):
        _family.adopt(_family.parse(Scratch(parent.scratch).family()) or parent)


def _tell_earlier_workers(recording: Recording) -> None:
    global _has_early_children
    text = json.dumps(recording.family)
    if _has_early_children and not recording.is_worker:
        Scratch(recording.family.scratch).leave_family(text)
    _has_early_children = False
    _workers.tell(_idle_workers, text)
    _forget_idle_workers()


def _obey(request: str) -> None:
    if request == _workers.STOP:
        stop()
    elif family := _family.parse(request):
        follow(family)


def _forget_idle_workers() -> None:
    _workers.close(_idle_workers)
    _idle_workers.clear()


def _with_run(settings: Settings, parent: Family | None, is_worker: bool) -> Settings:
    run = settings.run or (parent.run_of(settings) if parent else "")
    if not run and "@" not in settings.job:
        life = (parent.process, parent.source) if parent and is_worker else (_process, _next_source)
        run = _runs.claim(settings.job, settings.rank, settings.rank_count, *life)
    return settings._replace(run=run)


def _with_absolute_spool(settings: Settings) -> Settings:
    return settings._replace(
        spool=settings.spool and os.path.abspath(os.path.expanduser(settings.spool))
    )


def _texts(values: Mapping[str, object]) -> dict[str, str]:
    return {str(name): str(value) for name, value in values.items()}


def _family_of_children() -> Family:
    if _recorder:
        return _recorder.family
    parent, found = _family.inherited(), Settings.find(os.environ)
    if parent and parent.includes(parent.defaults(found)):
        return parent
    return Family.found_by(_next_source, _process, found, None)


def _before_child(process: BaseProcess | None = None) -> None:
    """Workers need the source of their rank, which the C library has if that is recording."""
    global _has_early_children
    _follow_rank()
    if _recorder is None and _native.is_recording():
        start()
    _has_early_children |= _recorder is None
    if process is not None and _recorder and _recorder.is_sampling():
        setattr(process, _SAMPLED_ATTRIBUTE, True)


def _before_worker(process: BaseProcess) -> None:
    family = _family.given_to(process)
    if family and getattr(process, _SAMPLED_ATTRIBUTE, False) and _recorder is None:
        _family.adopt(family)
        _start_implicitly()


def _after_fork() -> None:
    """The child forgets the parent's recorder. Its first region starts one of its own.

    A sampled process's child starts at once, unless it is about to become a worker or a command.
    """
    global _lock, _recorder, _next_source, _process, _has_early_children, _has_started
    forker = sys._getframe().f_back
    module = forker.f_globals.get("__name__", "") if forker else ""
    is_sampled = _recorder is not None and _recorder.is_sampling()
    _family.adopt(_family_of_children())
    _process = _ancestry.own_id()
    _lock = threading.RLock()
    if _recorder:
        _recorder.forget()
    _forget_idle_workers()
    _recorder = None
    _has_early_children = _has_started = False
    _next_source = _family.new_source()
    _place.this_thread = _place.ThreadState()
    if is_sampled and module not in ("subprocess", "multiprocessing.popen_fork"):
        _start_implicitly()


@contextlib.contextmanager
def _around_exec() -> Iterator[None]:
    """A program that does not know of the recorder cannot stop it before it is replaced."""
    is_implicit = _recorder is not None and _recorder.is_implicit and not _recorder.stopped
    if is_implicit:
        stop()
    try:
        yield
    finally:
        if is_implicit:
            _start_implicitly()


def _before_kill(pid: int, number: int) -> None:
    if pid != os.getpid():
        _workers.Workers(Scratch(_family_of_children().scratch)).dismiss(pid)
        if _recorder and _recorder.stopped:
            _recorder.route.finish_if_deserted()
    elif _recorder and _signals.is_fatal(number):
        _die(_endings.by_signal(number))


def _die(failure: str | None) -> None:
    _at_exit(failure, is_urgent=True)


def _at_exit(failure: str | None, is_urgent: bool = False) -> None:
    if not _lock.acquire(timeout=_LOCK_SECONDS if is_urgent else -1):
        return
    try:
        # If only workers have recorded, the rank still has to be finished.
        if _recorder is None and (_workers_have_recorded() or (failure and _would_have_recorded())):
            start()
        if _recorder:
            _recorder.exit(failure, is_urgent)
    finally:
        _lock.release()


def _workers_have_recorded() -> bool:
    return os.path.isdir(_family.scratch_of(_next_source))


def _would_have_recorded() -> bool:
    """Other programs import the package only to read jobs, and their errors must not make one."""
    found = Settings.find(os.environ)
    parent = _family.inherited()
    if parent and parent.includes(parent.defaults(found)):
        return False
    return _expects_regions or found.rank_count > 1 or _native.is_recording()


_hooks.install(_before_child, _family_of_children, _after_fork, _before_kill, _around_exec)
_endings.install(_at_exit, _before_worker)
