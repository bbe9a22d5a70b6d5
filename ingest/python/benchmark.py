"""Prints what entering and leaving a region costs, beside two clock reads in the same run."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable

import rankgrove

LAPS = 20_000
ROUNDS = 25


def empty_loop() -> None:
    for _ in range(LAPS):
        pass


def clock_reads() -> None:
    clock = time.perf_counter_ns
    for _ in range(LAPS):
        clock()
        clock()


def blocks() -> None:
    for _ in range(LAPS):
        with rankgrove.region("block"):
            pass


@rankgrove.region
def decorated() -> None:
    pass


def decorated_calls() -> None:
    for _ in range(LAPS):
        decorated()


def ns_per_lap(loop: Callable[[], None]) -> float:
    began = time.thread_time_ns()
    loop()
    return (time.thread_time_ns() - began) / LAPS


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    loops = (empty_loop, clock_reads, blocks, decorated_calls)
    with tempfile.TemporaryDirectory() as spool:
        rankgrove.start("benchmark", spool=spool, ranges=[])
        with rankgrove.region("main"):
            # The loops take turns, so that a change in the machine's speed affects them alike.
            rounds = [[ns_per_lap(loop) for loop in loops] for _ in range(ROUNDS)]
        rankgrove.stop()
    empty, clocks, block, call = map(statistics.median, zip(*rounds))
    print(f"ns of thread CPU time a lap, the median of {ROUNDS} rounds of {LAPS:,} laps")
    print(f"two clock reads       {clocks - empty:6.0f}")
    print(f"with region(...)      {block - empty:6.0f}  ({block - clocks:.0f} more)")
    print(f"a decorated function  {call - empty:6.0f}  ({call - clocks:.0f} more, with the call)")


if __name__ == "__main__":
    main()
