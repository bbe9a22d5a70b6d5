/* Ways to wait, chosen by the first argument. Where one rank is slow, it is rank 2. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "../../test/check.h"

#define WORLD MPI_COMM_WORLD

enum { STEPS = 10, SLOW_RANK = 2 };

static int rank, rank_count;
static double value;

static void work(void) {
  usleep(rank == SLOW_RANK ? 200000 : 10000);
}

static void wait_in_windows(void) {
  for (int step = 0; step < STEPS; step++) {
    double *memory;
    MPI_Win window;
    work();
    MPI_Win_allocate(sizeof *memory, sizeof *memory, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_free(&window);
  }
}

static void wait_in_probes(void) {
  for (int step = 0; step < STEPS; step++) {
    work();
    for (int other = 0; rank == SLOW_RANK && other < rank_count; other++) {
      MPI_Send(&value, 1, MPI_DOUBLE, other == rank ? MPI_PROC_NULL : other, 0, WORLD);
    }
    if (rank != SLOW_RANK) {
      MPI_Message message;
      for (int found = 0; !found;) {
        MPI_Improbe(SLOW_RANK, 0, WORLD, &found, &message, MPI_STATUS_IGNORE);
      }
      MPI_Mrecv(&value, 1, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    }
  }
}

/* Prints the number of calls. */
static void loop(int polls, double seconds) {
  long count = 0;
  for (double end = MPI_Wtime() + seconds; MPI_Wtime() < end;) {
    for (int i = 0, found; i < 10000; i++, count++) {
      polls ? MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, MPI_STATUS_IGNORE)
            : MPI_Barrier(MPI_COMM_SELF);
    }
  }
  printf("%ld\n", count);
}

static void spawn(char *program) {
  MPI_Comm others;
  MPI_Comm_get_parent(&others);
  if (others == MPI_COMM_NULL) {
    MPI_Comm_spawn(program, (char *[]){"spawn", NULL}, 2, MPI_INFO_NULL, 0, WORLD, &others,
                   MPI_ERRCODES_IGNORE);
  }
  MPI_Barrier(others);
  MPI_Comm_disconnect(&others);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &rank_count);
  if (strcmp(argv[1], "windows") == 0) {
    wait_in_windows();
  } else if (strcmp(argv[1], "probes") == 0) {
    wait_in_probes();
  } else if (strcmp(argv[1], "polls") == 0 || strcmp(argv[1], "barriers") == 0) {
    loop(argv[1][0] == 'p', atof(argv[2]));
  } else if (strcmp(argv[1], "spawn") == 0) {
    spawn(argv[0]);
  } else {
    CHECK(strcmp(argv[1], "deadlock") == 0);
    if (rank < 2) {
      MPI_Recv(&value, 1, MPI_DOUBLE, 1 - rank, 7, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
  }
  return MPI_Finalize();
}
