/* Names its job, and swaps its two ranks, between MPI_Init and its first region. */
#include <mpi.h>
#include <rankgrove.h>

#include "check.h"

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  usleep(50000);
  rankgrove_set_job(argv[1]);
  rankgrove_set_rank(1 - rank, 2);
  rankgrove_push(rank == 0 ? "first" : "second");
  rankgrove_pop();
  MPI_Finalize();
}
