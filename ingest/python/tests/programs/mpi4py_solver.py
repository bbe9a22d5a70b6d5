"""Rank 1 is slow in `relax`. It imports mpi4py late, and has a thread that calls MPI too."""

import array
import threading
import time


def relax(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        sum(range(100))


def exchange(world):
    own, total = array.array("d", [1]), array.array("d", [0])
    world.Allreduce(own, total)
    assert total[0] == world.size


def monitor(world):
    world.Barrier()


def main():
    relax(0.1)
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    thread = threading.Thread(target=monitor, args=[world.Dup()])
    thread.start()
    for _ in range(10):
        relax(0.3 if world.rank == 1 else 0.05)
        exchange(world)
    thread.join()


main()
