"""Rank 1 is slow. mpi4py loads its MPI late, and calls the large-count forms if it can."""

import array
import importlib
import time

world = importlib.import_module("mpi4py.MPI").COMM_WORLD
own, total = array.array("d", [1]), array.array("d", [0])
for _ in range(5):
    time.sleep(0.4 if world.rank == 1 else 0.1)
    world.Allreduce(own, total)
    assert total[0] == world.size
