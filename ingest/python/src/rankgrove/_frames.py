"""Reads a job back from the server, as `rankgrove show` does."""

from __future__ import annotations

import importlib
import json
import math
import os
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from . import _hatchet
from ._http import Connection, Reply, ServerError

if TYPE_CHECKING:
    import pandas

_TIMEOUT_SECONDS = 600
_BUSY_SECONDS = 20

Step = tuple[str, object]


def rows(
    job: str, *steps: Step, server: str | None = None, token: str | None = None, **more: object
) -> list[dict[str, Any]]:
    """A dictionary per call path, rank and thread: `path`, `name`, `rank`, `thread`, the columns.

    The steps are those of `rankgrove show`, in the order given: `collapse="all"`,
    `where="time > 5"`, `no_squash=True`, `minus="job:base"`. A list repeats a step, and pairs such
    as `("where", "time > 5")` before the keywords allow any order.

    Raises ServerError if the server is away, has no such job or refuses a step.
    """
    return list(_rows(_json_frame(job, [*steps, *more.items()], server, token)))


def dataframe(
    job: str, *steps: Step, server: str | None = None, token: str | None = None, **more: object
) -> pandas.DataFrame:
    """The `rows` as a pandas DataFrame, with `units`, `parameters` and `metadata` in its attrs."""
    library = require("pandas", "dataframe", "pandas")
    frame = _json_frame(job, [*steps, *more.items()], server, token)
    table = table_of(frame, library)
    table.attrs.update({name: frame[name] for name in ("units", "parameters", "metadata")})
    return table


def graphframe(
    job: str,
    *steps: Step,
    server: str | None = None,
    token: str | None = None,
    threads: bool = False,
    **more: object,
) -> Any:
    """The job as a Hatchet GraphFrame. It takes the arguments of `rows`.

    A rank's threads are merged unless `threads` is true, because Hatchet cannot filter a table
    that has both.
    """
    hatchet = require("hatchet", "graphframe", "llnl-hatchet")
    ordered = [*steps, *more.items()]
    reply = get(job, ordered if threads else _merging_threads(ordered), "hatchet", server, token)
    for warning in reply.warnings:
        warnings.warn(warning, stacklevel=2)
    if not json.loads(reply.content)["dataframe"]:
        raise ServerError(f"job {job!r} has no regions yet, and a GraphFrame cannot be empty")
    frame = hatchet.GraphFrame.from_json(reply.content.decode())
    return _hatchet.mended(frame, keep_threads=threads)


def table_of(frame: Any, library: Any) -> pandas.DataFrame:
    table: pandas.DataFrame = library.DataFrame(_rows(frame, absent=math.nan))
    if table.empty:
        table = library.DataFrame(columns=["path", "name", *frame["index"][1:], *frame["units"]])
    return table


def _merging_threads(steps: list[Step]) -> list[Step]:
    """Ratios and products do not add up, so the merge precedes them if threads would remain."""
    merging: list[Step] = [*_parameters(steps)]
    names = [name for name, _ in merging]
    at = next((i for i, name in enumerate(names) if name in ("over", "times")), len(names))
    if "thread" in names[at:] or "reduce" in names[at:]:
        at = len(names)
    merging.insert(at, ("collapse", "threads"))
    return merging


def require(module: str, function: str, package: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"rankgrove.{function} needs {module} ({error}); run 'pip install {package}', or use"
            " rankgrove.rows, which needs nothing"
        ) from error


def _json_frame(job: str, steps: list[Step], server: str | None, token: str | None) -> Any:
    frame = json.loads(get(job, steps, "json", server, token).content)
    for warning in frame["warnings"]:
        warnings.warn(warning, stacklevel=3)
    return frame


def get(job: str, steps: list[Step], kind: str, server: str | None, token: str | None) -> Reply:
    query = urlencode([*_parameters(steps), ("format", kind)])
    return ask(f"jobs/{quote(job.removeprefix('job:'), safe='')}/frame?{query}", server, token)


def ask(target: str, server: str | None, token: str | None) -> Reply:
    address = server or os.environ.get("RANKGROVE_SERVER", "")
    connection = Connection(address, token, _TIMEOUT_SECONDS)
    try:
        return connection.request(target, patience=_BUSY_SECONDS)
    finally:
        connection.close()


def _parameters(steps: list[Step]) -> Iterator[tuple[str, str]]:
    for step in steps:
        if not isinstance(step, tuple):
            raise TypeError(f"{step!r} is no step; give a keyword, or a pair like ('rank', 3)")
        name, value = step[0].replace("_", "-"), step[1]
        if name in ("format", "list-metrics"):
            raise TypeError(f"{step[0]!r} is not a step; the function decides the format")
        values = list(value) if isinstance(value, (list, tuple)) else [value]
        if name == "columns" and value is not None:
            values = [",".join(map(str, values))]
        elif name == "query" and not all(isinstance(item, (str, type(None))) for item in values):
            values = [json.dumps(value)]
        for item in values:
            if item is not None and item is not False:
                yield name, "" if item is True else str(item)


def _rows(frame: Any, absent: float | None = None) -> Iterator[dict[str, Any]]:
    for row in frame["rows"]:
        flat = {"path": tuple(row["path"]), "name": row["path"][-1]} if "path" in row else {}
        flat.update((key, row[key]) for key in ("name", "rank", "thread") if key in row)
        for column, value in row["values"].items():
            if value is None:
                value = absent
            elif column in frame["units"] and isinstance(value, str):
                value = float(value)
            flat[column] = value
        yield flat
