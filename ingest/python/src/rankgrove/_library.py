"""The C recorder's functions, if this process has loaded it, as the MPI library does."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NamedTuple

_IDENTITY_BYTES = 8192


class Identity(NamedTuple):
    rank: int
    rank_count: int
    source: str
    job: str
    spool: str


class Library:
    """A place is the address of a call path, or None for the top of the tree."""

    def __init__(self) -> None:
        import ctypes
        from ctypes import c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p, py_object

        self._ctypes = ctypes
        # Calls that take nanoseconds keep the GIL. Those that wait for the disk let it go.
        quick = ctypes.PyDLL("librankgrove.so.0", mode=os.RTLD_NOLOAD)
        self._slow = ctypes.CDLL("librankgrove.so.0", mode=os.RTLD_NOLOAD)
        self.enter = quick.rankgrove_internal_enter
        self.enter.argtypes, self.enter.restype = [c_char_p, c_size_t], c_void_p
        self.leave = quick.rankgrove_pop
        self.leave.restype = None
        self.here = quick.rankgrove_here
        self.here.restype = c_void_p
        self.attach = quick.rankgrove_attach
        self.attach.argtypes, self.attach.restype = [c_void_p], None
        self.is_recording = self._slow.rankgrove_internal_is_recording
        self.is_recording.restype = c_bool
        self._split = quick.rankgrove_internal_split
        self._split.argtypes, self._split.restype = [c_void_p] * 3, c_void_p
        self._restart = self._slow.rankgrove_internal_restart
        self._restart.restype = c_bool
        self._identity = self._slow.rankgrove_internal_identity
        self._identity.argtypes, self._identity.restype = [c_char_p, c_size_t], c_bool

        def of_sampler(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
            function: Callable[..., Any] = ctypes.PYFUNCTYPE(result, *arguments)(
                ("rankgrove_python_" + name, quick)
            )
            return function

        tree = place = c_void_p
        labels = (c_char_p, c_size_t)
        self.begin_sampling = of_sampler("begin_sampling", c_bool, py_object)
        self.end_sampling = of_sampler("end_sampling", None)
        self.set_one_thread = of_sampler("set_one_thread", None, c_bool)
        self.keep_stack = of_sampler("keep_stack", c_void_p, *labels)
        self.add_sample = of_sampler("add_sample", None, tree, place, *labels, c_int64, c_int64)
        self.begin_thread = of_sampler("begin_thread", tree, c_int)
        self.end_thread = of_sampler("end_thread", None, tree)
        self.main_region = of_sampler("main_region", place)
        self.region_of = of_sampler("region_of", place, tree)
        self.is_in_call = of_sampler("is_in_call", c_bool, tree)
        self.call_ns = of_sampler("call_ns", c_int64, tree)

    @staticmethod
    def find() -> Library | None:
        """None too for a library of release 0.1, and for a Python without ctypes."""
        try:
            return Library()
        except (OSError, AttributeError, ImportError):
            return None

    def call(self, name: str, *arguments: str | int) -> None:
        """Calls a function of rankgrove.h."""
        values = (a.encode(errors="replace") if isinstance(a, str) else a for a in arguments)
        getattr(self._slow, "rankgrove_" + name)(*values)

    def restart(self, job: str, rank: int, rank_count: int) -> bool:
        return bool(self._restart(job.encode(errors="replace"), rank, rank_count))

    def split(self, place: int) -> tuple[int | None, str]:
        """The path before the last label, and that label."""
        ctypes = self._ctypes
        label, size = ctypes.c_void_p(), ctypes.c_size_t()
        parent = self._split(place, ctypes.byref(label), ctypes.byref(size))
        return parent, ctypes.string_at(label, size.value).decode(errors="replace")

    def identity(self) -> Identity | None:
        text = self._ctypes.create_string_buffer(_IDENTITY_BYTES)
        if not self._identity(text, _IDENTITY_BYTES):
            return None
        rank, rank_count, source, job, spool = text.value.split(b"\n", 4)
        return Identity(
            int(rank), int(rank_count), source.decode(), job.decode(), os.fsdecode(spool)
        )
