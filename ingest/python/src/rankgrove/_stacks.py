"""Takes the stacks of Python's threads, and names their frames.

A frame that is held keeps its variables alive, which would put off the closing of a file or the
freeing of a tensor. So other threads' stacks are taken by iterators that are all written in C: no
bytecode runs until the frames are let go, and therefore no other thread.
"""

from __future__ import annotations

import functools
import gc
import operator
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, filterfalse, islice, repeat, starmap, takewhile, tee
from types import CodeType, FrameType
from typing import Any, TypeVar

_Value = TypeVar("_Value")

Stack = tuple[CodeType, ...]
"""Innermost first."""

MAX_LEVELS = 256
_MAX_WALK = 4096
_MAX_LABEL_LENGTH = 500
_TOO_DEEP = ("(deep stack)",)

# Programs that generate code must not fill the memory.
_MAX_CACHED = 20_000

# What a frame is to the tree. Only the first two kinds are shown.
_FUNCTION, _LIBRARY_MODULE, _IMPORTER, _HIDDEN, _START = range(5)

_PACKAGE = os.path.dirname(__file__) + os.sep
_LIBRARIES = (os.path.dirname(os.__file__) + os.sep, "/site-packages/", "/dist-packages/")
_IMPORTERS = ("<frozen importlib._bootstrap>", "<frozen importlib._bootstrap_external>")
_HIDDEN_FILES = (
    "<frozen zipimport>",
    "importlib/__init__.py",
    "<frozen runpy>",
    "runpy.py",
    "mpi4py/__main__.py",
    "mpi4py/run.py",
)

# What lies above these started the thread, is the stack of a worker's parent, or ends the recorder.
_STARTS = (
    ("_bootstrap_inner", "threading.py"),
    ("_bootstrap", "multiprocessing/process.py"),
    ("finalize", "rankgrove/_endings.py"),
)

# On a CPU, a thread that is blocked there waits for other ranks. On a GPU it is blocked throughout.
_BACKWARD_PASSES = (
    "_engine_run_backward (torch/autograd/graph.py)",
    "backward (torch/autograd/__init__.py)",
)
_GPU_BACKWARD = "(GPU backward)"

# Hashing a code object is slow. The entry keeps it alive, so that its id is not used again.
_known: dict[int, tuple[int, str, CodeType]] = {}


def results_of(function: Callable[[], _Value]) -> Iterator[_Value]:
    return starmap(function, repeat(()))


def stacks_of(frames: Iterable[Any]) -> Iterator[Stack]:
    # `zip` would keep its latest item.
    steps = map(chain, map(repeat, frames, repeat(1)), repeat(repeat("f_back")))
    callers = map(takewhile, repeat(bool), map(accumulate, steps, repeat(getattr)))
    codes = map(map, repeat(operator.attrgetter("f_code")), callers)
    return map(tuple, map(islice, codes, repeat(_MAX_WALK)))


def of_threads(idents: Iterable[int]) -> list[Stack]:
    """The stack of a thread that runs no Python now is empty."""
    getters = map(operator.attrgetter("get"), starmap(sys._current_frames, [()]))
    frames = chain.from_iterable(map(map, getters, [idents]))
    return _at_once(stacks_of(frames))


def clocks_of_threads(known: set[int]) -> dict[int, int]:
    """The CPU clock of each further thread that runs Python.

    Asking for the clock of a thread that has ended could crash, and none can end meanwhile.
    """
    idents = chain.from_iterable(starmap(sys._current_frames, [()]))
    one, other = tee(filterfalse(known.__contains__, idents))
    return dict(_at_once(zip(one, map(time.pthread_getcpuclockid, other))))


def _at_once(values: Iterator[_Value]) -> list[_Value]:
    """In Python 3.11, a garbage collection inside sys._current_frames can deadlock."""
    if sys.version_info[:2] != (3, 11) or not gc.isenabled():
        return list(values)
    try:
        return list(islice(chain(starmap(gc.disable, [()]), values), 1, None))
    finally:
        gc.enable()


def of_caller() -> Stack:
    codes = []
    frame: FrameType | None = sys._getframe(1)
    while frame:
        codes.append(frame.f_code)
        frame = frame.f_back
    return tuple(codes)


def shared_levels(one: Stack, other: Stack) -> int:
    """How many outermost frames two stacks have in common."""
    return sum(takewhile(bool, map(operator.is_, reversed(one), reversed(other))))


def labels(stack: Stack, at_entry: Stack) -> tuple[str, ...]:
    """Outermost first, without the frames that were there when the region was entered.

    The import of a library is one frame. `import torch` alone would be thousands.
    """
    if len(stack) >= _MAX_WALK:
        return _TOO_DEEP
    found = []
    callee = _FUNCTION
    for code in stack[: len(stack) - shared_levels(stack, at_entry)]:
        kind, label, _ = _known.get(id(code)) or _learn(code)
        if kind <= _LIBRARY_MODULE:
            found.append(label)
        elif kind == _IMPORTER and callee == _LIBRARY_MODULE:
            del found[:-1]
        elif kind == _START:
            break
        callee = kind
    if found and found[0] in _BACKWARD_PASSES and _uses_gpu():
        found.insert(0, _GPU_BACKWARD)
    return tuple(found[: -MAX_LEVELS - 1 : -1])


def _uses_gpu() -> bool:
    """Calls nothing of PyTorch's, which may be half imported."""
    modules = map(sys.modules.get, ("torch.cuda", "torch.xpu"))
    return any(getattr(module, "_initialized", False) for module in modules)


def _learn(code: CodeType) -> tuple[int, str, CodeType]:
    if len(_known) >= _MAX_CACHED:
        _known.clear()
    file = _short_name(code.co_filename)
    label = f"{getattr(code, 'co_qualname', code.co_name)} ({file})"[:_MAX_LABEL_LENGTH]
    entry = _known[id(code)] = (_kind(code, file), label, code)
    return entry


def _kind(code: CodeType, file: str) -> int:
    if file in _IMPORTERS:
        return _IMPORTER
    if (code.co_name, file) in _STARTS:
        return _START
    if code.co_filename.startswith(_PACKAGE) or file in _HIDDEN_FILES:
        return _HIDDEN
    is_library = any(folder in code.co_filename for folder in _LIBRARIES)
    return _LIBRARY_MODULE if is_library and code.co_name == "<module>" else _FUNCTION


@functools.lru_cache(maxsize=4096)
def _short_name(file: str) -> str:
    """From its outermost package on, as py-spy has it, which is the same on every node."""
    folder = os.path.dirname(file)
    while folder.strip(os.sep) and os.access(folder + "/__init__.py", os.F_OK):
        folder = os.path.dirname(folder)
    return file[len(folder) :].lstrip(os.sep)
