"""A temporary directory through which the processes of one rank cooperate.

It exists only once a worker process has recorded, and the rank's last process removes it.

    threads     8 bytes for each thread number from FIRST_THREAD. A worker locks them while it uses
                the number, and leaves in them the next sequence, or 0 if it was killed.
    *.left      spool frames that a worker could not send before it ended
    last        the fragment that finishes the rank, if its own process ended before its workers
    family      what the rank records with, for workers that it started before it knew

The files of _workers.py are there too.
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
from ._descriptors import moved_high

FIRST_THREAD = 1000
MAX_LEFT_BYTES = 64 << 20

_SLOT_BYTES = 8


class Scratch:
    def __init__(self, directory: str) -> None:
        self.directory = Path(directory)
        self._threads_file: int | None = None
        self._claimed: set[int] = set()

    def make(self) -> Path:
        self.directory.mkdir(mode=0o700, exist_ok=True)
        if not self._is_own():
            raise PermissionError(f"{self.directory} belongs to another user")
        return self.directory

    def files(self, suffix: str) -> list[Path]:
        try:
            found = [file for file in self.directory.iterdir() if file.suffix == suffix]
            return found if self._is_own() else []
        except OSError:
            return []

    def remove(self) -> None:
        shutil.rmtree(self.directory, ignore_errors=True)

    def claim_thread(self) -> tuple[int, int]:
        """The lowest number that no living worker has, and the sequence with which to go on.

        Loaders start new workers for every epoch, so new numbers would pile up on the server.
        """
        # No thread has sent a fragment every microsecond, so this is beyond all earlier ones.
        unused = time.time_ns() // 1000
        try:
            if self._threads_file is None:
                flags = os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW
                self._threads_file = moved_high(os.open(self.make() / "threads", flags, 0o600))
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
        for file in self.files(".left"):
            with contextlib.suppress(FileNotFoundError):
                waiting += max(file.stat().st_size, 4096)
        if waiting + len(content) > MAX_LEFT_BYTES:
            raise OSError(f"more than {MAX_LEFT_BYTES:,} bytes would wait in {self.directory}")
        self._write(os.urandom(8).hex() + ".left", content)

    def take_left(self) -> Iterator[bytes]:
        for file in self.files(".left"):
            with contextlib.suppress(OSError):
                yield from _spool.payloads(file.read_bytes())
                file.unlink()

    def leave_last(self, record: bytes) -> None:
        self._write("last", record)

    def take_last(self) -> bytes | None:
        """Only one of the processes that ask gets it."""
        file = self.directory / "last"
        try:
            record = file.read_bytes() if self._is_own() else None
            file.unlink()
        except OSError:
            return None
        return record

    def leave_family(self, text: str) -> None:
        with contextlib.suppress(OSError):
            self.make()
            self._write("family", text.encode())

    def family(self) -> str:
        try:
            return (self.directory / "family").read_text() if self._is_own() else ""
        except OSError:
            return ""

    def close(self) -> None:
        file, self._threads_file = self._threads_file, None
        if file is not None:
            with contextlib.suppress(OSError):
                os.close(file)

    def _is_own(self) -> bool:
        """Once the directory has been removed, anyone who saw its name can make it again."""
        return self.directory.lstat().st_uid == os.geteuid()

    def _write(self, name: str, content: bytes) -> None:
        if not self._is_own():
            raise PermissionError(f"{self.directory} belongs to another user")
        unfinished = self.directory / os.urandom(8).hex()
        unfinished.touch(0o600)
        unfinished.write_bytes(content)
        unfinished.rename(self.directory / name)

    def _lock(self, file: int, slot: int) -> bool:
        if slot in self._claimed:
            return False
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, _SLOT_BYTES, slot * _SLOT_BYTES)
        except (BlockingIOError, PermissionError):
            return False
        self._claimed.add(slot)
        return True
