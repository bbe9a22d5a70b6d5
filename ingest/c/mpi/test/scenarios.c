/* The MPI programs of the scored suite: scenarios NAME SECONDS SEED, on 4 ranks.
 * Work is sleep, so that the ranks' speed does not depend on the machine's cores. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define APART __attribute__((noinline))

enum { STEP_MS = 100, FAULT_AT_SECONDS = 3 };

static const char *scenario;
static int rank, size;
static volatile int calls; /* Counted last, so that no function ends in a tail call. */

static int is(const char *name) {
  return strcmp(scenario, name) == 0;
}

/* Up to a tenth shorter or longer. */
static inline __attribute__((always_inline)) void spend(double ms) {
  long ns = (long)(1e6 * ms * (0.9 + 0.2 * drand48()));
  nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
  calls++;
}

APART void solve(double factor) {
  spend(factor * STEP_MS);
}

APART void write_output(void) {
  spend(0.7 * STEP_MS);
}

APART void write_checkpoint(void) {
  spend(120 * STEP_MS);
}

APART void converge(void) {
  for (;;) {
    spend(1);
  }
}

/* Rank 2 sends to all, which poll for its message. */
static void poll_for_rank_two(void) {
  int word = 0;
  for (int peer = 0; rank == 2 && peer < size; peer++) {
    if (peer != rank) {
      MPI_Send(&word, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
    }
  }
  for (int arrived = rank == 2; !arrived;) {
    MPI_Message message;
    MPI_Improbe(2, 0, MPI_COMM_WORLD, &arrived, &message, MPI_STATUS_IGNORE);
    if (arrived) {
      MPI_Mrecv(&word, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    }
  }
}

/* Rank 0 only deals out tasks, until the time is up. */
static void master_and_workers(double until) {
  int more = 1;
  for (int workers = size - 1; rank == 0 && workers > 0; workers -= !more) {
    MPI_Status asked;
    MPI_Recv(&more, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &asked);
    more = MPI_Wtime() < until;
    MPI_Send(&more, 1, MPI_INT, asked.MPI_SOURCE, 0, MPI_COMM_WORLD);
  }
  while (rank > 0 && more) {
    solve(0.5 + 3 * drand48());
    MPI_Sendrecv_replace(&more, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

/* Returns whether the rank goes on. */
static int meet_the_fault(void) {
  int word;
  if (is("deadlock") && rank < 2) {
    MPI_Recv(&word, 1, MPI_INT, 1 - rank, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (is("spin") && rank == 2) {
    converge();
  } else if (is("abort") && rank == 2) {
    MPI_Abort(MPI_COMM_WORLD, 42);
  } else if (is("checkpoint") && rank == 0) {
    write_checkpoint();
  }
  return !(is("skip") && rank == 1);
}

static void steps(double start, double seconds) {
  int met = 0;
  for (double elapsed = 0; elapsed < seconds;) {
    int slow = (is("constant") && rank == 1) || (is("polling") && rank == 2) ||
               (is("late") && rank == 3 && elapsed > seconds - 22);
    solve(slow ? 1.6 : 1);
    if (is("serial") && rank == 0) {
      write_output();
    } else if (is("polling")) {
      poll_for_rank_two();
    }
    if (elapsed > FAULT_AT_SECONDS && !met++ && !meet_the_fault()) {
      return;
    }
    double own = MPI_Wtime() - start;
    MPI_Allreduce(&own, &elapsed, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
}

int main(int count, char **words) {
  if (count != 4) {
    fprintf(stderr, "usage: scenarios NAME SECONDS SEED\n");
    return 2;
  }
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  scenario = words[1];
  srand48(1000 * atol(words[3]) + rank);
  if (is("master")) {
    master_and_workers(MPI_Wtime() + atof(words[2]));
  } else {
    steps(MPI_Wtime(), atof(words[2]));
  }
  return MPI_Finalize();
}
