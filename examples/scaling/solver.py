"""A solver on several ranks, one of whose steps has a cost that grows with the square of the ranks.

Sleeping stands for work and messages, so the times hold on a machine with fewer cores than ranks.
"""

import argparse
import math
import time
from multiprocessing import get_context

import rankgrove

STEPS = 4
COMPUTE_SECONDS = 0.5
HOP_SECONDS = 0.03
PAIR_SECONDS = 0.001


def run_rank(rank: int, rank_count: int) -> None:
    rankgrove.start(f"solver-{rank_count}", rank=rank, rank_count=rank_count)
    with rankgrove.region("main"):
        for _ in range(STEPS):
            with rankgrove.region("compute"):
                time.sleep(COMPUTE_SECONDS)
            with rankgrove.region("allreduce"):
                time.sleep(HOP_SECONDS * math.log2(rank_count))
            with rankgrove.region("repartition"):
                # Every rank weighs every pair of ranks.
                time.sleep(PAIR_SECONDS * rank_count**2)
    rankgrove.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranks", type=int)
    rank_count = parser.parse_args().ranks

    processes = [
        get_context("spawn").Process(target=run_rank, args=(rank, rank_count))
        for rank in range(rank_count)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join()


if __name__ == "__main__":
    main()
