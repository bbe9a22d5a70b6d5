"""Lays a delta out as the self-contained parts of a fragment."""

from __future__ import annotations

from collections.abc import Iterator
from math import nan

from ._avro import Column, Declaration, Part
from ._deltas import EXCLUSIVE_TIME, INCLUSIVE_TIME, Cells, Delta
from ._timers import Timer

TARGET_BYTES = 900_000
"""Below the 1 MiB that Kafka's clients and HTTP proxies allow by default."""

_BYTES_OF_A_CELL = 7 * 8
_BYTES_AROUND_A_LABEL = 8
_BYTES_OF_AN_ANNOTATION = 16

NO_NODES = Part([], [], [], -1)


def split(delta: Delta) -> list[Part]:
    """Each value is in one part, which repeats its ancestors without theirs."""
    if sum(_size(timer, len(delta.cells)) for timer in delta.timers) <= TARGET_BYTES:
        return [_part([], delta.timers, delta.cells, delta.open_timer)]
    # With all metrics together, a single deep path could be too large for a record.
    times = [INCLUSIVE_TIME, EXCLUSIVE_TIME]
    groups = [times] + [[metric] for metric in delta.cells if metric not in times]
    parts = []
    for metrics in groups:
        cells = {metric: delta.cells[metric] for metric in metrics}
        for ancestors, run in _runs(_pre_order(cells[metrics[0]]), len(cells)):
            parts.append(_part(ancestors, run, cells, delta.open_timer))
    return parts


def _size(timer: Timer, metrics: int) -> int:
    label = len(timer.label) * (1 if timer.label.isascii() else 4)
    label += _BYTES_OF_AN_ANNOTATION * timer.is_sampled
    return label + _BYTES_AROUND_A_LABEL + metrics * _BYTES_OF_A_CELL


def _pre_order(cells: Cells) -> Iterator[Timer]:
    """The timers that have cells, and their ancestors."""
    children: dict[Timer, list[Timer]] = {}
    pending: list[Timer] = []
    seen = set()
    for timer in cells:
        while timer.parent and timer not in seen:
            seen.add(timer)
            (children.setdefault(timer.parent, []) if timer.level > 1 else pending).append(timer)
            timer = timer.parent
    while pending:
        timer = pending.pop()
        pending.extend(children.get(timer, ()))
        yield timer


def _runs(timers: Iterator[Timer], metrics: int) -> Iterator[tuple[list[Timer], list[Timer]]]:
    """A run of nodes in pre-order needs no ancestors but those of its first node."""
    ancestors: list[Timer] = []
    run: list[Timer] = []
    room = TARGET_BYTES
    for timer in timers:
        size = _size(timer, metrics)
        if run and size > room:
            yield ancestors, run
            ancestors, run = _ancestors(timer), []
            repeated = sum(_size(ancestor, metrics) for ancestor in ancestors)
            room = max(TARGET_BYTES - repeated, TARGET_BYTES // 2)
        run.append(timer)
        room -= size
    if run:
        yield ancestors, run


def _ancestors(timer: Timer) -> list[Timer]:
    found = []
    while timer.parent and timer.level > 1:
        timer = timer.parent
        found.append(timer)
    return found[::-1]


def _part(
    ancestors: list[Timer],
    timers: list[Timer],
    cells: dict[Declaration, Cells],
    open_timer: Timer | None,
) -> Part:
    nodes = ancestors + timers
    positions: dict[Timer | None, int] = {timer: at for at, timer in enumerate(nodes)}
    columns = []
    for metric, by_timer in cells.items():
        if by_timer:
            absent = (nan,) * len(next(iter(by_timer.values())))
            rows = [absent] * len(ancestors) + [by_timer.get(timer, absent) for timer in timers]
            values, *statistics = zip(*rows)
            denominators = ()
            columns.append(Column(metric, [values, denominators, *statistics]))
    return Part(
        [timer.label for timer in nodes],
        [positions.get(timer.parent, -1) for timer in nodes],
        columns,
        positions.get(open_timer, -1),
        [at for at, timer in enumerate(nodes) if timer.is_sampled],
    )
