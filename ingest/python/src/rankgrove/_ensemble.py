"""Reads many jobs into one table, with what was varied between them."""

from __future__ import annotations

import json
import math
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from . import _frames
from ._frames import Step
from ._http import ServerError

if TYPE_CHECKING:
    import pandas

_OF_THE_JOB = ("job", "state", "started", "ranks")


def ensemble(
    jobs: str | Sequence[str],
    *steps: Step,
    metadata: str | Sequence[str] = (),
    server: str | None = None,
    token: str | None = None,
    **more: object,
) -> pandas.DataFrame:
    """The `dataframe`s of many jobs as one, the earliest job first.

    `jobs` is a name, which stands for all its runs, a pattern such as `"solver*#compiler=gcc"`, or
    a list of those. Each row also has `job`, `state`, `started`, `ranks`, the job's parameters, and
    the entries that `metadata` names. Values are converted to the unit of the first job.

    Raises ServerError if the server is away, nothing matches or it refuses a step, and ValueError
    if units do not convert.
    """
    library = _frames.require("pandas", "ensemble", "pandas")
    found: list[dict[str, Any]] = []
    tables = []
    units = _Units(server, token)
    for job in _listed([jobs] if isinstance(jobs, str) else jobs, server, token):
        # Without a run, a name would stand for its latest.
        name = job["job"] if "@" in job["job"] else job["job"] + "@"
        reply = _frames.get(name, [*steps, *more.items()], "json", server, token)
        frame = json.loads(reply.content)
        unfinished = [] if job["state"] == "complete" else [f"its state is {job['state']}"]
        for warning in [*unfinished, *frame["warnings"]]:
            warnings.warn(f"{job['job']}: {warning}", stacklevel=2)
        found.append(job)
        tables.append(units.converted(name, _frames.table_of(frame, library), frame["units"]))
    sizes = [len(table) for table in tables]
    rows = library.concat([t for t in tables if len(t)] or tables[:1], ignore_index=True)
    about = _about(found, [metadata] if isinstance(metadata, str) else metadata, rows, library)
    about = about.loc[about.index.repeat(sizes)].reset_index(drop=True)
    whole: pandas.DataFrame = library.concat([about, rows], axis=1)
    whole.attrs = {"units": units.by_column, "parameters": [*about.columns[len(_OF_THE_JOB) :]]}
    return whole


def _listed(patterns: Sequence[str], server: str | None, token: str | None) -> list[Any]:
    if not patterns:
        raise ValueError("name at least one job")
    by_name = {}
    for pattern in patterns:
        query = urlencode({"job": pattern.removeprefix("job:")})
        jobs = json.loads(_frames.ask(f"jobs?{query}", server, token).content)["jobs"]
        if not jobs:
            raise ServerError(f"no job matches {pattern!r}; 'rankgrove jobs' lists them")
        by_name.update({job["job"]: job for job in jobs})
    return sorted(by_name.values(), key=lambda job: (job["startedMs"], job["job"]))


def _about(jobs: list[Any], metadata: Sequence[str], rows: Any, library: Any) -> Any:
    """A row for each job. A key that is also a column's name gets `param.` before it."""
    columns = {
        "job": [job["job"] for job in jobs],
        "state": [job["state"] for job in jobs],
        "started": library.to_datetime([job["startedMs"] for job in jobs], unit="ms", utc=True),
        "ranks": [job["rankCount"] for job in jobs],
    }
    for key in dict.fromkeys([*sorted({k for job in jobs for k in job["parameters"]}), *metadata]):
        texts = [job["parameters"].get(key, job["metadata"].get(key)) for job in jobs]
        if all(text is None for text in texts):
            known = ", ".join(sorted({name for job in jobs for name in job["metadata"]}))
            raise ValueError(f"no job has the metadata {key!r}; they have: {known}")
        taken = key in _OF_THE_JOB or key in rows.columns
        columns[f"param.{key}" if taken else key] = _typed(texts)
    return library.DataFrame(columns)


def _typed(texts: list[str | None]) -> Sequence[object]:
    """Numbers if all are, unless that loses something, as of the version 1.10 or the id 007."""
    numbers: list[object] = []
    for text in texts:
        try:
            number = math.nan if text is None else json.loads(text)
        except ValueError:
            return texts
        is_padded = text is not None and "." in text and text.endswith("0") and text[-2] != "."
        if type(number) not in (int, float) or (is_padded and "e" not in str(text).lower()):
            return texts
        numbers.append(number)
    return numbers


class _Units:
    """The unit of each column in the first job that has it."""

    def __init__(self, server: str | None, token: str | None) -> None:
        self.by_column: dict[str, str] = {}
        self._access = (server, token)
        self._jobs_by_unit: dict[str, str] = {}
        self._sizes: dict[str, dict[str, float]] = {}

    def converted(self, job: str, table: Any, units: dict[str, str]) -> Any:
        for column, unit in units.items():
            self._jobs_by_unit.setdefault(unit, job)
            wanted = self.by_column[column] = self.by_column.get(column) or unit
            if unit and unit != wanted and column in table:
                have, want = self._size(unit), self._size(wanted)
                if not have or have.keys() != want.keys():
                    raise ValueError(
                        f"{column!r} is in {unit} in {job} and in {wanted} in"
                        f" {self._jobs_by_unit[wanted]}; leave it out with columns=[...]"
                    )
                table[column] *= sum(have.values()) / sum(want.values())
        return table

    def _size(self, unit: str) -> dict[str, float]:
        """Such as `{"s": 0.001}`, which only the compact form of a frame tells."""
        if unit not in self._sizes:
            reply = _frames.get(self._jobs_by_unit[unit], [], "compact", *self._access)
            self._sizes[unit] = json.loads(reply.content)["unitScales"].get(unit, {})
        return self._sizes[unit]
