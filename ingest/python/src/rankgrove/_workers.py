"""How the processes of a rank reach its workers, through files in the scratch directory.

    PID.worker      a named pipe that the worker reads while it records
    PID.asked       made before a request, and removed by the worker once it has done that
    PID.dismissed   the worker has handed its data over, and has then been sent a fatal signal

A request is a line: `hand over`, `stop`, or after a `stop` the family to go on with.
"""

from __future__ import annotations

import contextlib
import os
import select
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from ._descriptors import moved_high
from ._log import warn_once
from ._scratch import Scratch
from ._threads import start_daemon

HAND_OVER = "hand over"
STOP = "stop"

PATIENCE_SECONDS = 2.0

_POLL_SECONDS = 0.001

# A pool terminates its workers one by one, and if one is stuck then so may all be.
_SHORT_PATIENCE_SECONDS = 0.1
_impatient_until = 0.0


class Inbox:
    """A worker's end."""

    def __init__(self, scratch: Scratch, obey: Callable[[str], None]) -> None:
        """Raises OSError if the scratch directory cannot have a pipe."""
        self._path = scratch.make() / f"{os.getpid()}.worker"
        self._obey = obey
        self._path.with_suffix(".dismissed").unlink(missing_ok=True)
        # A pipe without a reader stands for a worker that was killed, so it gets its name last.
        unfinished = self._path.with_suffix(".new")
        os.mkfifo(unfinished, 0o600)
        file = moved_high(os.open(unfinished, os.O_RDWR))
        self._pipe = open(file, "r+b", buffering=0)  # noqa: SIM115
        unfinished.rename(self._path)
        if not start_daemon(self._listen):
            self.withdraw()

    def withdraw(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()

    def forget(self) -> None:
        """For a forked child, whose copy of the pipe would make a dead worker seem alive."""
        with contextlib.suppress(OSError):
            self._pipe.close()

    def _listen(self) -> None:
        with self._pipe:
            for line in self._pipe:
                request = line.decode().strip()
                self._obey(request)
                with contextlib.suppress(OSError):
                    self._path.with_suffix(".asked").unlink()
                if request not in (HAND_OVER, STOP):
                    return


class Workers:
    """The other end. Any process of the rank may use it."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch

    def dismiss(self, pid: int) -> None:
        """Has a worker hand its data over before it is signalled. Any other pid is passed over."""
        pipe = self._scratch.directory / f"{pid}.worker"
        if _is_read(pipe):
            close(self._ask([pipe], HAND_OVER, PATIENCE_SECONDS))
            with contextlib.suppress(OSError):
                pipe.with_suffix(".dismissed").touch(0o600)

    def ask_all(self, request: str, patience: float) -> list[int]:
        """Waits for the answers, and returns the pipes, which stay usable until they are closed."""
        return self._ask(filter(_is_read, self._scratch.files(".worker")), request, patience)

    def are_running(self) -> bool:
        return any(
            _is_read(pipe) and not pipe.with_suffix(".dismissed").exists()
            for pipe in self._scratch.files(".worker")
        )

    def remove_dead(self) -> None:
        for pipe in self._scratch.files(".worker"):
            if not _is_read(pipe):
                with contextlib.suppress(OSError):
                    pipe.unlink()
                    if not pipe.with_suffix(".dismissed").exists():
                        warn_once(
                            "lacks the last interval of worker %s, which was killed", pipe.stem
                        )
        for mark in self._scratch.files(".dismissed"):
            if not mark.with_suffix(".worker").exists():
                with contextlib.suppress(OSError):
                    mark.unlink()

    def _ask(self, pipes: Iterable[Path], request: str, patience: float) -> list[int]:
        global _impatient_until
        files, waiting = [], []
        for pipe in pipes:
            with contextlib.suppress(OSError):
                pipe.with_suffix(".asked").touch(0o600)
                files.append(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
                tell(files[-1:], request)
                waiting.append(pipe)
        now = time.monotonic()
        deadline = now + (_SHORT_PATIENCE_SECONDS if now < _impatient_until else patience)
        while waiting := [p for p in waiting if p.with_suffix(".asked").exists() and _is_read(p)]:
            if time.monotonic() > deadline:
                _impatient_until = deadline + PATIENCE_SECONDS
                warn_once(
                    "may lack the last interval of worker %s, which does not answer",
                    waiting[0].stem,
                )
                break
            time.sleep(_POLL_SECONDS)
        return files


def tell(pipes: Iterable[int], line: str) -> None:
    for pipe in pipes:
        # Writing to a dead worker would end a program that does not ignore SIGPIPE.
        poll = select.poll()
        poll.register(pipe, select.POLLOUT)
        if poll.poll(0) == [(pipe, select.POLLOUT)]:
            with contextlib.suppress(OSError):
                os.write(pipe, line.encode() + b"\n")


def close(pipes: Iterable[int]) -> None:
    for pipe in pipes:
        with contextlib.suppress(OSError):
            os.close(pipe)


def _is_read(pipe: Path) -> bool:
    try:
        os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True
