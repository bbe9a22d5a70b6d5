"""A temporary directory through which the processes of one rank cooperate.

It exists only once a worker process has recorded, and the rank's own process removes it.

    threads     8 bytes for each thread number from FIRST_THREAD. A worker locks them while it uses
                the number, and leaves in them the next sequence, or 0 if it was killed.
    *.left      spool frames that a worker could not send before it ended
"""

from __future__ import annotations

import contextlib
import fcntl
import itertools
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import _spool

FIRST_THREAD = 1000
MAX_LEFT_BYTES = 64 << 20

_SLOT_BYTES = 8


class Scratch:
    def __init__(self, directory: str) -> None:
        self._directory = Path(directory)
        self._threads_file: int | None = None
        self._claimed: set[int] = set()

    def remove(self) -> None:
        shutil.rmtree(self._directory, ignore_errors=True)

    def claim_thread(self) -> tuple[int, int]:
        """The lowest number that no living worker has, and the sequence with which to go on.

        Loaders start new workers for every epoch, so new numbers would pile up on the server.
        """
        # No thread has sent a fragment every microsecond, so this is beyond all earlier ones.
        unused = time.time_ns() // 1000
        try:
            if self._threads_file is None:
                self._directory.mkdir(mode=0o700, exist_ok=True)
                flags = os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW
                self._threads_file = os.open(self._directory / "threads", flags, 0o600)
            file = self._threads_file
            slot = next(slot for slot in itertools.count() if self._lock(file, slot))
            left = int.from_bytes(os.pread(file, _SLOT_BYTES, slot * _SLOT_BYTES), "little")
            os.pwrite(file, bytes(_SLOT_BYTES), slot * _SLOT_BYTES)
            return FIRST_THREAD + slot, left or unused
        except OSError:
            # The disk is full or has no locks. Sharing a number costs nothing but a row.
            self._threads_file = None
            return FIRST_THREAD + os.getpid(), unused

    def release_thread(self, thread: int, next_sequence: int) -> None:
        slot = thread - FIRST_THREAD
        if self._threads_file is not None and slot in self._claimed:
            with contextlib.suppress(OSError):
                content = next_sequence.to_bytes(_SLOT_BYTES, "little")
                os.pwrite(self._threads_file, content, slot * _SLOT_BYTES)

    def leave(self, records: Iterable[bytes]) -> None:
        """Leaves records for the rank's own process to send. Raises OSError if there is no room."""
        content = _spool.frames(records)
        waiting = 0
        for file in self._left_files():
            with contextlib.suppress(FileNotFoundError):
                waiting += max(file.stat().st_size, 4096)
        if waiting + len(content) > MAX_LEFT_BYTES:
            raise OSError(f"more than {MAX_LEFT_BYTES:,} bytes would wait in {self._directory}")
        unfinished = self._directory / os.urandom(8).hex()
        unfinished.write_bytes(content)
        unfinished.rename(unfinished.with_suffix(".left"))

    def take_left(self) -> Iterator[bytes]:
        for file in self._left_files():
            with contextlib.suppress(OSError):
                yield from _spool.payloads(file.read_bytes())
                file.unlink()

    def _left_files(self) -> list[Path]:
        try:
            return [file for file in self._directory.iterdir() if file.suffix == ".left"]
        except OSError:
            return []

    def _lock(self, file: int, slot: int) -> bool:
        if slot in self._claimed:
            return False
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, _SLOT_BYTES, slot * _SLOT_BYTES)
        except (BlockingIOError, PermissionError):
            return False
        self._claimed.add(slot)
        return True
