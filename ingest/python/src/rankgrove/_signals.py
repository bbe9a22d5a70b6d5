"""Has a death by signal reported, through a second process: the witness in _witness.py.

A handler in Python would not run while the main thread is in C, and the program could see it. So
the handler is faulthandler's, which writes a traceback and then lets the signal take its course.
It writes to a socket that is too small for that, and thus waits until the witness lets it go.
"""

from __future__ import annotations

import contextlib
import faulthandler
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable

from . import _endings, _witness
from ._delivery import Route
from ._descriptors import high_socket_pair, moved_high
from ._threads import start_daemon

_ENDINGS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU", "SIGALRM")
_CRASHES = ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL")

# The shell leaves the witness an orphan, which the program's own `os.wait` cannot meet. Schedulers
# signal all processes of a job, and the witness must outlive that.
_DETACH = f"trap '' {' '.join(name[3:] for name in _ENDINGS)}; \"$@\" &"

_PIDFD_OPEN = 434
_PR_GET_CHILD_SUBREAPER = 37

# The descriptor that the handler of each signal writes to. Handlers are never removed, since that
# would also remove one that the program has set since.
_channels: dict[str, int] = {}


class Witness:
    def __init__(self, control: socket.socket, die: Callable[[str], None]) -> None:
        self._control = control
        self._die = die
        self._is_dismissed = False

    @staticmethod
    def start(route: Route, die: Callable[[str], None]) -> Witness | None:
        """`die` ends the recorder with a failure, on another thread. Raises OSError."""
        if sys.platform != "linux":
            return None
        # Process 1 ignores the signals that would end another. A frozen program is no interpreter.
        if os.getpid() == 1 or hasattr(sys, "frozen") or "python" not in _interpreter_name():
            return None
        if _adopts_orphans():
            return None
        names = [name for name in _ENDINGS if name in _channels or not _is_taken(name)]
        if _witness.CRASH in _channels or not any(map(_is_taken, _CRASHES)):
            names.append(_witness.CRASH)
        with contextlib.ExitStack() as stack:
            pairs = {name: _channel(stack) for name in names}
            control, theirs = high_socket_pair()
            stack.enter_context(theirs)
            witness = Witness(control, die)
            try:
                _launch(route, control, theirs, {n: pair[1].fileno() for n, pair in pairs.items()})
            except OSError:
                control.close()
                raise
            for name, (ours, _) in pairs.items():
                _hook(name, ours.fileno())
        start_daemon(witness._listen)
        return witness

    def dismiss(self) -> None:
        self._is_dismissed = True
        _silence()
        with contextlib.suppress(OSError):
            self._control.send(_witness.DONE, socket.MSG_NOSIGNAL)

    def forget(self) -> None:
        _silence()
        with contextlib.suppress(OSError):
            self._control.close()

    def _listen(self) -> None:
        with contextlib.suppress(OSError):
            self._control.settimeout(None)
            if number := self._control.recv(1):
                self._control.send(_witness.WORKING, socket.MSG_NOSIGNAL)
                self._die(_endings.by_signal(number[0]))
                self._control.send(_witness.OVER, socket.MSG_NOSIGNAL)
                return
        if not self._is_dismissed:
            # A handler that wrote to a dead witness would end the process by SIGPIPE.
            _silence()
        with contextlib.suppress(OSError):
            self._control.close()


def is_fatal(number: int) -> bool:
    """Whether nothing handles, ignores or blocks a signal that ends a process by default."""
    name = signal.Signals(number).name
    if number in signal.pthread_sigmask(signal.SIG_BLOCK, ()):
        return False
    if name in _channels:
        return signal.getsignal(number) == signal.SIG_DFL
    try:
        return os.getpid() != 1 and not _is_taken(name)
    except OSError:
        return name == "SIGKILL" or signal.getsignal(number) == signal.SIG_DFL


def _is_taken(name: str) -> bool:
    """signal.getsignal would miss the handlers that C libraries have set."""
    with open("/proc/self/status", "rb") as lines:
        masks = [line.split()[1] for line in lines if line.startswith((b"SigIgn", b"SigCgt"))]
    return any(int(mask, 16) >> signal.Signals[name] - 1 & 1 for mask in masks)


def _interpreter_name() -> str:
    return os.path.basename(sys.executable or "").lower()


def _channel(stack: contextlib.ExitStack) -> tuple[socket.socket, socket.socket]:
    ours, theirs = map(stack.enter_context, high_socket_pair())
    ours.setblocking(True)
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
    theirs.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
    return ours, theirs


def _launch(
    route: Route, control: socket.socket, theirs: socket.socket, channels: dict[str, int]
) -> None:
    # On the command line, other users could read the route.
    control.sendall(json.dumps(route).encode() + b"\n")
    with contextlib.ExitStack() as stack:
        files = {**channels, _witness.CONTROL: theirs.fileno()}
        files[_witness.STAT] = moved_high(os.open("/proc/self/stat", os.O_RDONLY))
        stack.callback(os.close, files[_witness.STAT])
        if (pidfd := _own_pidfd()) >= 0:
            files[_witness.PIDFD] = moved_high(pidfd)
            stack.callback(os.close, files[_witness.PIDFD])
        command = [sys.executable, "-S", _witness.__file__, str(os.getpid())]
        subprocess.run(
            ["/bin/sh", "-c", _DETACH, "sh", *command, *(f"{n}={f}" for n, f in files.items())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=list(files.values()),
            env={name: value for name, value in os.environ.items() if name != "LD_PRELOAD"},
            start_new_session=True,
        )


def _own_pidfd() -> int:
    """Negative if there is none. Interpreters built for old systems lack os.pidfd_open."""
    try:
        import ctypes
    except ImportError:
        return -1
    return int(ctypes.CDLL(None).syscall(_PIDFD_OPEN, os.getpid(), 0))


def _adopts_orphans() -> bool:
    """The witness would then be this process's child after all."""
    try:
        import ctypes
    except ImportError:
        return False
    answer = ctypes.c_int()
    ctypes.CDLL(None).prctl(_PR_GET_CHILD_SUBREAPER, ctypes.byref(answer), 0, 0, 0)
    return bool(answer.value)


def _hook(name: str, file: int) -> None:
    if name in _channels:
        os.dup2(file, _channels[name], inheritable=False)
        return
    _channels[name] = moved_high(os.dup(file))
    if name == _witness.CRASH:
        faulthandler.enable(_channels[name], all_threads=False)
    else:
        faulthandler.register(signal.Signals[name], _channels[name], all_threads=False, chain=True)


def _silence() -> None:
    with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
        for file in _channels.values():
            os.dup2(nowhere.fileno(), file, inheritable=False)
