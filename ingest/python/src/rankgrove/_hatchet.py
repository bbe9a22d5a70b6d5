"""Mends the GraphFrame that Hatchet makes of our JSON, so that its methods work as they are."""

from __future__ import annotations

import functools
from typing import Any


def mended(frame: Any, *, keep_threads: bool) -> Any:
    # from_json leaves every depth at -1, which queries take for a leaf.
    frame.graph.enumerate_depth()
    # It also assumes a column called 'time', which most profilers do not have.
    metrics = [*frame.exc_metrics, *frame.inc_metrics]
    if metrics and frame.default_metric not in metrics:
        frame.default_metric = metrics[0]
    if not keep_threads and "thread" in frame.dataframe.index.names:
        frame.dataframe = _without_threads(frame.dataframe, metrics)
    return _with_filter_for_ranks(frame)


def _without_threads(table: Any, metrics: list[str]) -> Any:
    """The server's merge leaves the threads of a thread-scoped metric apart."""
    groups = table.groupby(level=[name for name in table.index.names if name != "thread"])
    merged = groups.first()
    merged[metrics] = groups[metrics].sum(min_count=1)
    for column in _statistics(table, metrics):
        kind, values = column.partition(".")[0], groups[column]
        if kind in ("laps", "count", "sum", "sqr", "numerator", "denominator"):
            merged[column] = values.sum(min_count=1)
        elif kind in ("min", "max"):
            merged[column] = values.agg(kind)
        else:
            merged[column] = merged[column].where(values.count() == 1)
    return merged


def _statistics(table: Any, metrics: list[str]) -> list[str]:
    """The columns such as `laps.time` and `max.time (inc)`."""
    measured = {metric.removesuffix(" (inc)") for metric in metrics}
    return [
        column
        for column in table.columns
        if column not in metrics and column.partition(".")[2].removesuffix(" (inc)") in measured
    ]


def _with_filter_for_ranks(frame: Any) -> Any:
    if frame.dataframe.index.nlevels > 1:
        frame.filter = functools.partial(_filter, frame)
    return frame


def _filter(
    frame: Any,
    filter_obj: Any,
    squash: bool = True,
    update_inc_cols: bool = True,
    *more: Any,
    **options: Any,
) -> Any:
    hatchet_filter = functools.partial(type(frame).filter, frame, filter_obj)
    # drop_index_levels takes the ranks away in place.
    if frame.dataframe.index.nlevels == 1:
        return hatchet_filter(squash, update_inc_cols, *more, **options)
    options.update(zip(("num_procs", "rec_limit", "multi_index_mode"), more))
    # Hatchet refuses a query on ranks unless told how to judge them. `show` takes any.
    options.setdefault("multi_index_mode", "any")
    filtered = hatchet_filter(squash=False, **options)
    if not squash:
        return _with_filter_for_ranks(filtered)
    # Its sums and trees need a node's row on every rank, so those that failed stay, as NaN.
    passed = filtered.dataframe.index
    nodes = frame.dataframe.index.get_level_values("node")
    table = frame.dataframe[nodes.isin(passed.get_level_values("node"))].copy()
    metrics = [*frame.exc_metrics, *frame.inc_metrics]
    for column in [*metrics, *_statistics(table, metrics)]:
        table[column] = table[column].where(table.index.isin(passed))
    filtered.dataframe = table
    return _with_filter_for_ranks(filtered.squash(update_inc_cols))
