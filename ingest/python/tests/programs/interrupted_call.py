"""A signal is pending as each MPI call is made from a new place. Prints what the program gets."""

import ctypes
import functools
import operator
import signal

from mpi4py import MPI


def time_out(number, frame):
    raise TimeoutError


def call_with_pending(number):
    # No bytecode runs between the two calls, so the handler waits for the next that does.
    calls = (functools.partial(ctypes.CDLL(None)["raise"], number), MPI.COMM_SELF.Barrier)
    list(map(operator.methodcaller("__call__"), calls))
    for _ in range(1000):
        pass


def interrupted():
    call_with_pending(int(signal.SIGINT))


def timed_out():
    call_with_pending(int(signal.SIGALRM))


signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, time_out)
for function in (interrupted, timed_out):
    try:
        function()
    except (KeyboardInterrupt, TimeoutError) as error:
        print(type(error).__name__)
