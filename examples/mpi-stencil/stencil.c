/*
 * Heat flow on a plate that is cut into strips, one for each rank. Rank 2 is slow: it repeats each
 * sweep. The argument is the number of steps.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef WITH_REGIONS
#include <rankgrove.h>
#else
#define rankgrove_push(label)
#define rankgrove_pop()
#endif

enum { ROWS = 512, COLUMNS = 1024, SLOW_RANK = 2, SLOW_REPEATS = 8 };

/* Rows 0 and ROWS + 1 are copies of the neighbours' edges. */
typedef double row[COLUMNS];
static row strips[2][ROWS + 2];

static void exchange(row *strip, int rank, int size) {
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int below = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(strip[1], COLUMNS, MPI_DOUBLE, above, 0, strip[ROWS + 1], COLUMNS, MPI_DOUBLE, below,
               0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(strip[ROWS], COLUMNS, MPI_DOUBLE, below, 1, strip[0], COLUMNS, MPI_DOUBLE, above, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Returns how much the strip has changed. */
static double sweep(row *from, row *to) {
  double change = 0;
  for (int y = 1; y <= ROWS; y++) {
    for (int x = 1; x < COLUMNS - 1; x++) {
      to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
      change += fabs(to[y][x] - from[y][x]);
    }
  }
  return change;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int steps = argc > 1 ? atoi(argv[1]) : 5000;
  for (int y = 0; y < ROWS + 2; y++) {
    for (int x = 0; x < COLUMNS; x++) {
      strips[0][y][x] = strips[1][y][x] = x == 0 ? 100 : 20;
    }
  }

  double change = 0;
  for (int step = 0; step < steps; step++) {
    rankgrove_push("step");

    rankgrove_push("exchange");
    exchange(strips[step % 2], rank, size);
    rankgrove_pop();

    rankgrove_push("sweep");
    for (int repeat = 0; repeat < (rank == SLOW_RANK ? SLOW_REPEATS : 1); repeat++) {
      change = sweep(strips[step % 2], strips[1 - step % 2]);
    }
    rankgrove_pop();

    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    rankgrove_pop();
  }

  if (rank == 0) {
    printf("%d steps on %d ranks, last change %.6g\n", steps, size, change);
  }
  MPI_Finalize();
  return 0;
}
