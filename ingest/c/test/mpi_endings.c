/* Knows nothing of Rankgrove. After some steps, rank 2 ends in the way that the argument names. */
#include <mpi.h>
#include <signal.h>
#include <string.h>

enum { STEPS = 20 };

static void end(const char *how) {
  if (strcmp(how, "abort") == 0) {
    MPI_Abort(MPI_COMM_WORLD, 42);
  } else if (strcmp(how, "segv") == 0) {
    int *volatile nowhere = NULL;
    *nowhere = 1;
  } else if (strcmp(how, "term") == 0) {
    raise(SIGTERM);
  } else {
    MPI_Send(how, -1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < STEPS; step++) {
    MPI_Allreduce(MPI_IN_PLACE, &(int){0}, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 2) {
    end(argv[1]);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
