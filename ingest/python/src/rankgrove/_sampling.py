"""Whether this interpreter can be sampled."""

from __future__ import annotations

import sys

from ._log import warn_once


def age_of_process_ns() -> int | None:
    """None, with a warning, if it cannot be sampled. Imports the sampler, which needs ctypes."""
    if sys.platform != "linux" or sys.implementation.name != "cpython":
        reason = "that needs CPython on Linux"
    elif not getattr(sys, "_is_gil_enabled", lambda: True)():
        reason = "that needs the GIL; set PYTHON_GIL=1"
    else:
        try:
            from . import _sampler, _targets, _tasks  # noqa: F401

            return _tasks.age_of_process_ns()
        except (ImportError, OSError, ValueError) as error:
            reason = str(error)
    warn_once("records regions but takes no samples: %s", reason)
    return None
