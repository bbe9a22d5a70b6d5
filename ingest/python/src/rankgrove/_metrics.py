"""Numbers of the user's own, kept by call path beside the time."""

from __future__ import annotations

from typing import Literal, SupportsFloat

from . import _native, _place
from ._avro import COMBINES, Declaration
from ._log import warn_once
from ._recorder import own_tree
from ._timers import NO_SAMPLES

_OUTSIDE = "(no region)"
_MAX_METRICS = 256
_MAX_NAME_LENGTH = 200

# The sum of squares has to stay finite.
_MAX_VALUE = 1e140

_declared: dict[str, Declaration] = {}


class Metric:
    """A custom metric, made by `metric`. Thread-safe."""

    def __init__(self, declaration: Declaration) -> None:
        self._declaration = self._beside_sampler = declaration
        if declaration.name == "samples":
            # The sampler has a column of that name.
            self._beside_sampler = declaration._replace(name="own samples")

    def record(self, value: SupportsFloat) -> None:
        """Counts a value for the region that the thread or task is in."""
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = float("nan")
        if not abs(number) <= _MAX_VALUE:
            warn_once("ignores values of %r that are not finite numbers", self._declaration.name)
            return
        tree = own_tree()
        timer = _place.call_in(tree).recorded_timer()
        if timer is tree.top or timer is tree.root:
            timer = tree.stand_in([*_native.path(), _OUTSIDE])
        declaration = self._beside_sampler if tree.is_sampled else self._declaration
        count, total, squares, least, most = timer.samples.get(declaration, NO_SAMPLES)
        # The flusher may be going through the old dictionary.
        timer.samples = {
            **timer.samples,
            declaration: (
                count + 1,
                total + number,
                squares + number * number,
                min(least, number),
                max(most, number),
            ),
        }


def metric(name: str, unit: str = "", combine: Literal["sum", "min", "max"] = "sum") -> Metric:
    """Declares a metric, whose values merge by `combine` over calls, threads and ranks.

    Raises ValueError if the name is taken by the time or by a different declaration.
    """
    if not name.strip() or len(name) + len(unit) > _MAX_NAME_LENGTH:
        raise ValueError(
            f"a metric needs a name, of at most {_MAX_NAME_LENGTH} characters with its unit"
        )
    if name == "time" or name.endswith((" (inc)", " (exc)")):
        raise ValueError(f"the metric name {name!r} is reserved; choose another")
    if combine not in COMBINES:
        raise ValueError(f"metric {name!r} cannot combine by {combine!r}; give sum, min or max")
    if name not in _declared and len(_declared) >= _MAX_METRICS:
        raise ValueError(f"metric {name!r} is past the limit of {_MAX_METRICS}; declare fewer")
    declaration = Declaration(name, unit, False, combine)
    earlier = _declared.setdefault(name, declaration)
    if earlier != declaration:
        raise ValueError(
            f"metric {name!r} already has the unit {earlier.unit!r} and combines by"
            f" {earlier.combine}; declare it the same way or choose another name"
        )
    return Metric(earlier)
