"""Appends records to the segments of a spool directory, which `rankgrove watch` forwards.

segment     "RGSPOOL1" frame* end?
frame       u32 length, u32 CRC-32 of the payload, payload      (little-endian)
end         u32 0, u32 0xFFFFFFFF
"""

from __future__ import annotations

import contextlib
import errno
import os
import stat
import struct
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ._descriptors import is_still, moved_high

MAX_SEGMENT_BYTES = 4 << 20
MAX_SEGMENT_SECONDS = 300.0

_MAGIC = b"RGSPOOL1"
_HEADER = struct.Struct("<II")
_END = _HEADER.pack(0, 0xFFFFFFFF)

# How a directory is set up for a team.
_SHARED = stat.S_ISGID | stat.S_IWGRP


def frames(records: Iterable[bytes]) -> bytes:
    return b"".join(_HEADER.pack(len(record), zlib.crc32(record)) + record for record in records)


def payloads(whole_frames: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(whole_frames):
        length, _ = _HEADER.unpack_from(whole_frames, at)
        at += _HEADER.size + length
        yield whole_frames[at - length : at]


class SpoolSink:
    """Used by one thread. It has no buffer that a forked child could write a second time."""

    def __init__(self, directory: str, rank: int, goes_first: bool = False) -> None:
        self._directory = directory
        # `watch` goes by name, and so sends a worker's segments before the one that ends its rank.
        self._stem = f"r{rank}-{'-' * goes_first}{os.urandom(8).hex()}"
        self._segments = 0
        self._file: int | None = None
        self._status: os.stat_result | None = None
        self._size = 0
        self._opened = 0.0

    def send(self, records: Sequence[bytes]) -> int:
        self._drop_lost_file()
        age = time.monotonic() - self._opened
        if self._size > MAX_SEGMENT_BYTES or age > MAX_SEGMENT_SECONDS or self._is_removed():
            self.close()
        file = self._open() if self._file is None else self._file
        content = (b"" if self._size else _MAGIC) + frames(records)
        written = 0
        try:
            written = os.write(file, content)
            if written < len(content):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            self._file = None
            with contextlib.suppress(OSError):
                os.close(file)
            if not self._size and written < len(_MAGIC) + _HEADER.size + len(records[0]):
                with contextlib.suppress(OSError):
                    os.unlink(self._path(self._segments - 1))
            raise OSError(error.errno, error.strerror, self._directory) from error
        self._size += written
        return len(records)

    def refusal(self) -> None:
        return None

    def close(self) -> None:
        self._drop_lost_file()
        file, self._file = self._file, None
        if file is not None:
            with contextlib.suppress(OSError):
                os.write(file, _END)
            with contextlib.suppress(OSError):
                os.close(file)

    def _drop_lost_file(self) -> None:
        if self._file is not None and not is_still(self._file, self._status):
            self._file = None

    def _is_removed(self) -> bool:
        """Writing to a segment that someone has removed would succeed, and reach nobody."""
        return self._file is not None and not os.path.exists(self._path(self._segments - 1))

    def _open(self) -> int:
        _make_private(self._directory)
        is_shared = os.stat(self._directory).st_mode & _SHARED == _SHARED
        self._segments += 1
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_APPEND
        self._file = moved_high(os.open(self._path(self._segments - 1), flags, 0o600))
        self._status = os.fstat(self._file)
        if is_shared:
            with contextlib.suppress(OSError):
                os.fchmod(self._file, 0o660)
        self._size = 0
        self._opened = time.monotonic()
        return self._file

    def _path(self, number: int) -> str:
        return os.path.join(self._directory, f"{self._stem}.{number:06}.spool")


def _make_private(directory: str) -> None:
    """os.makedirs would give the mode only to the last directory that it makes."""
    for path in reversed([Path(directory), *Path(directory).parents]):
        if not path.is_dir():
            path.mkdir(0o700, exist_ok=True)
