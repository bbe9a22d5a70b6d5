"""Keeps the package's wrappers out of the program's tracebacks."""

from __future__ import annotations

from types import TracebackType


class _Unseen:
    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is not None and traceback:
            error.with_traceback(traceback.tb_next)


unseen = _Unseen()
"""An exception that leaves a `with unseen:` does not show that function, from Python 3.11 on."""
