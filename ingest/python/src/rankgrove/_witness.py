"""The program of a small process that waits for a rank to die, and reports that if it cannot.

Its arguments are the rank's process id and NAME=DESCRIPTOR for each file that it has been left.
It runs once for every rank, so it imports the rest of the package only when there is a death.
"""

from __future__ import annotations

import fcntl
import os
import select
import signal
import socket
import struct
import sys
import time

CONTROL, STAT, PIDFD, CRASH = "control", "stat", "pidfd", "crash"

# The rank answers the number of a signal with WORKING, and later with OVER. At any time it may say
# DONE, which leaves nothing to report.
WORKING, OVER, DONE = b"w", b"o", b"d"

_ANSWER_SECONDS = 0.05
_HOLD_SECONDS = 1.0
_LINGER_SECONDS = 5.0

# What faulthandler calls the signals of a crash.
_CRASHES = {
    b"Segmentation": signal.SIGSEGV,
    b"Aborted": signal.SIGABRT,
    b"Bus": signal.SIGBUS,
    b"Floating": signal.SIGFPE,
    b"Illegal": signal.SIGILL,
}

# From proc_pid_stat(5), counted from the state, and from linux/pidfd.h.
_EXIT_CODE_FIELD = 49
_PIDFD_GET_INFO = 0xC040FF0B
_PIDFD_INFO_EXIT = 8
_PIDFD_INFO = struct.Struct("=Q52xi")

_CREDENTIALS = struct.Struct("3i")


class _Watch:
    def __init__(self, pid: int, files: dict[str, int]) -> None:
        self._pid = pid
        self._stat = files.pop(STAT)
        self._pidfd = files.pop(PIDFD, None)
        self._control = socket.socket(fileno=files.pop(CONTROL))
        self._control.setblocking(True)
        self._route = self._control.makefile("rb", buffering=0).readline()
        self._channels = {file: (name, socket.socket(fileno=file)) for name, file in files.items()}

    def run(self) -> None:
        poll = select.poll()
        for file in (self._control.fileno(), *self._channels):
            poll.register(file, select.POLLIN)
        while True:
            for file, _ in poll.poll():
                if file not in self._channels:
                    if self._answer(0) != DONE and (cause := self._cause_of_exit()):
                        self._report(cause, time.time_ns())
                    return
                name, channel = self._channels[file]
                text, notes, _, _ = channel.recvmsg(256, 64, socket.MSG_PEEK)
                if not text:
                    poll.unregister(file)
                elif _CREDENTIALS.unpack(notes[0][2])[0] != self._pid:
                    # A child has been signalled before it could let go of the channel.
                    channel.recv(len(text))
                elif name != CRASH:
                    self._hold(channel, signal.Signals[name], may_record=True)
                    return
                elif found := [number for word, number in _CRASHES.items() if word in text]:
                    self._hold(channel, found[0], may_record=False)
                    return

    def _hold(self, channel: socket.socket, number: signal.Signals, may_record: bool) -> None:
        """The rank can send its last interval only if the held thread does not have the GIL."""
        import threading

        died_ns = time.time_ns()
        reported = threading.Event()

        def release() -> None:
            reported.wait(_HOLD_SECONDS)
            while channel.recv(4096):
                pass

        releaser = threading.Thread(target=release, daemon=True)
        releaser.start()
        answer = b""
        if may_record and not self._answer(0):
            self._tell(number)
            answer = self._answer(_ANSWER_SECONDS)
        if not answer:
            _import_package()
            answer = self._answer(0)
        if answer == WORKING:
            answer = self._answer(_HOLD_SECONDS)
        if answer != DONE:
            self._report(f"signal:{number.name}", died_ns)
        reported.set()
        releaser.join(_LINGER_SECONDS)

    def _tell(self, number: int) -> None:
        try:  # noqa: SIM105
            self._control.send(bytes([number]))
        except OSError:
            pass

    def _answer(self, seconds: float) -> bytes:
        self._control.settimeout(seconds)
        try:
            return self._control.recv(1)
        except OSError:
            return b""

    def _cause_of_exit(self) -> str | None:
        if self._pidfd:
            # An interpreter that shuts down closes its files a while before it ends.
            poll = select.poll()
            poll.register(self._pidfd, select.POLLIN)
            poll.poll(_LINGER_SECONDS * 1000)
        status = self._wait_status()
        if os.WIFSIGNALED(status) and os.WTERMSIG(status) < signal.SIGRTMIN:
            return f"signal:{signal.Signals(os.WTERMSIG(status)).name}"
        return f"exit:{os.WEXITSTATUS(status)}" if os.WEXITSTATUS(status) else None

    def _wait_status(self) -> int:
        """/proc has it until the parent has collected it. After that only Linux 6.15 keeps it."""
        try:
            return int(os.pread(self._stat, 4096, 0).rsplit(b")")[-1].split()[_EXIT_CODE_FIELD])
        except (OSError, IndexError):
            pass
        try:
            asked = _PIDFD_INFO.pack(_PIDFD_INFO_EXIT, 0)
            answer = fcntl.ioctl(self._pidfd, _PIDFD_GET_INFO, asked) if self._pidfd else asked
        except OSError:
            return 0
        return int(_PIDFD_INFO.unpack(answer)[1])

    def _report(self, cause: str, died_ns: int) -> None:
        import json

        _import_package()
        from rankgrove._avro import Sender
        from rankgrove._delivery import Route

        sender, *rest = json.loads(self._route)
        Route(Sender(*sender), *rest).report(f"{cause} {died_ns // 1_000_000}")


def _import_package() -> None:
    """Leaves __init__.py out, whose hooks and imports are of no use here."""
    package = sys.modules.setdefault("rankgrove", type(sys)("rankgrove"))
    package.__path__ = [os.path.dirname(__file__)]
    __import__("rankgrove._delivery")


if __name__ == "__main__":
    _pairs = (argument.split("=") for argument in sys.argv[2:])
    _Watch(int(sys.argv[1]), {name: int(file) for name, file in _pairs}).run()
