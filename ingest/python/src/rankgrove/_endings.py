"""Finds out how the interpreter ends, and words a failure as the merger reads it."""

from __future__ import annotations

import functools
import gc
import os
import signal
import sys
import time
from collections.abc import Callable
from multiprocessing import util
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn, Protocol

_uncaught: str | None = None
_is_in_bootstrap = False
_exit_is_due = False


class AtExit(Protocol):
    def __call__(self, failure: str | None, is_urgent: bool = False) -> object: ...


def by_signal(number: int) -> str:
    return _now(f"signal:{signal.Signals(number).name}")


def failure() -> str | None:
    """What the program has died of, once it is exiting."""
    if _uncaught:
        return _uncaught
    error, traceback = getattr(sys, "last_value", None), getattr(sys, "last_traceback", None)
    # Prompts and test runners set these too, for errors that they have caught.
    if error is None or traceback is None or traceback.tb_frame.f_back or hasattr(sys, "ps1"):
        return None
    is_program = traceback.tb_frame.f_globals.get("__name__") in ("__main__", "runpy")
    return _by_exception(error) if is_program else None


def install(at_exit: AtExit, before_worker: Callable[[BaseProcess], None]) -> None:
    def finalize() -> None:
        global _exit_is_due
        # Up to Python 3.12, a child of multiprocessing gets here in a `finally` around `run`.
        _note(sys.exc_info()[1])
        if _is_in_bootstrap:
            # Its threads may still be running.
            _exit_is_due = True
        else:
            at_exit(failure())

    def register(_: object = None) -> None:
        # Unlike atexit this also runs in workers; a negative priority, after they have been joined.
        util.Finalize(None, finalize, exitpriority=-1)

    def after_fork() -> None:
        global _uncaught, _is_in_bootstrap, _exit_is_due
        _uncaught, _is_in_bootstrap, _exit_is_due = None, False, False
        register()

    plain_exit = os._exit
    plain_bootstrap = BaseProcess._bootstrap  # type: ignore[attr-defined]

    @functools.wraps(plain_exit)
    def exit_now(status: int) -> NoReturn:
        try:
            at_exit(_uncaught or _by_code(status), is_urgent=True)
        finally:
            plain_exit(status)

    @functools.wraps(plain_bootstrap)
    def bootstrap(self: BaseProcess, *arguments: Any, **keywords: Any) -> Any:
        global _is_in_bootstrap
        if sys.version_info >= (3, 13):
            self.run = functools.partial(_run_observed, self.run)  # type: ignore[method-assign]
        before_worker(self)
        _is_in_bootstrap = True
        code = plain_bootstrap(self, *arguments, **keywords)
        _is_in_bootstrap = False
        if _exit_is_due:
            at_exit(_uncaught or _by_code(code))
        return code

    register()
    util.register_after_fork(finalize, register)
    os.register_at_fork(after_in_child=after_fork)
    # Pickling finds a function by its module.
    exit_now.__module__ = "os"
    os._exit = exit_now
    BaseProcess._bootstrap = bootstrap  # type: ignore[attr-defined]
    if sys.implementation.name == "cpython":
        _observe_system_exit()
    if sys.version_info < (3, 12):
        _make_exit_raise_an_instance()


def _observe_system_exit() -> None:
    """Python tells no exit handler the exit code, and a wrapped sys.exit could still be caught.

    But the interpreter reads `code` from the SystemExit that ends it, and only then is there no
    calling frame. A built-in class can be changed only through the dictionary behind its proxy.
    """
    (attributes,) = gc.get_referents(SystemExit.__dict__)
    plain = attributes["code"]

    def read(error: SystemExit) -> object:
        global _uncaught
        code = plain.__get__(error)
        if sys._getframe().f_back is None:
            _uncaught = _uncaught or _by_code(code)
        return code

    attributes["code"] = property(read, plain.__set__, plain.__delete__, plain.__doc__)
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()


def _make_exit_raise_an_instance() -> None:
    """Before Python 3.12, a sys.exit that meets no `try` makes no object to read the code from."""
    plain = sys.exit

    @functools.wraps(plain)
    def exit_with_instance(status: Any = None, /) -> NoReturn:
        try:
            plain(status)
        except SystemExit as error:
            raise error

    for module in (sys, sys.modules.get("__main__")):
        if module and vars(module).get("exit") is plain:
            vars(module)["exit"] = exit_with_instance


def _run_observed(run: Callable[[], None]) -> None:
    try:
        run()
    except BaseException as error:
        _note(error)
        # The traceback that is printed must not show this frame.
        error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
        raise


def _note(error: BaseException | None) -> None:
    global _uncaught
    if error is not None:
        _uncaught = _by_exception(error)


def _by_exception(error: BaseException) -> str | None:
    if isinstance(error, SystemExit):
        return _by_code(error.code)
    if isinstance(error, KeyboardInterrupt):
        return by_signal(signal.SIGINT)
    return _now(f"exception:{type(error).__name__}")


def _by_code(code: object) -> str | None:
    status = 0 if code is None else code & 0xFF if isinstance(code, int) else 1
    return _now(f"exit:{status}") if status else None


def _now(cause: str) -> str:
    return f"{cause} {time.time_ns() // 1_000_000}"
