/*
 * Prints what the MPI library adds to a call, in nanoseconds of the thread's CPU time. Each call is
 * made through the library and, by its address in the MPI itself, past it; the best rounds count.
 *
 *   mpicc -O2 -o poll_cost poll_cost.c -ldl && LD_PRELOAD=librankgrove_mpi.so ./poll_cost
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 25, CALLS = 100000, REQUEST_COUNT = 8 };

static MPI_Request requests[REQUEST_COUNT];
static int flag, which;

static double cpu_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#define MEASURE(name, ...)                                                             \
  do {                                                                                 \
    __typeof__(name) *volatile ways[] = {(__typeof__(name) *)dlsym(mpi, #name), name}; \
    double best_ns[] = {1e18, 1e18};                                                   \
    for (int round = 0; round < 2 * ROUNDS; round++) {                                 \
      __typeof__(name) *way = ways[round % 2];                                         \
      double start_ns = cpu_ns();                                                      \
      for (int call = 0; call < CALLS; call++) {                                       \
        way(__VA_ARGS__);                                                              \
      }                                                                                \
      double ns = (cpu_ns() - start_ns) / CALLS;                                       \
      best_ns[round % 2] = ns < best_ns[round % 2] ? ns : best_ns[round % 2];          \
    }                                                                                  \
    printf("%-12s %6.1f %6.1f\n", #name, best_ns[0], best_ns[1] - best_ns[0]);         \
  } while (0)

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Dl_info found;
  void *mpi = dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &found)
                  ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                  : NULL;
  if (!mpi || dlsym(mpi, "MPI_Test") == dlsym(RTLD_DEFAULT, "MPI_Test")) {
    fprintf(stderr, "Run this with a shared MPI, and with librankgrove_mpi.so in LD_PRELOAD.\n");
    MPI_Finalize();
    return 2;
  }
  char never[REQUEST_COUNT];
  for (int i = 0; i < REQUEST_COUNT; i++) {
    MPI_Irecv(&never[i], 1, MPI_CHAR, 0, i, MPI_COMM_SELF, &requests[i]);
  }
  printf("%-12s %6s %6s\n", "ns a call", "bare", "added");
  MEASURE(MPI_Iprobe, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
  MEASURE(MPI_Test, requests, &flag, MPI_STATUS_IGNORE);
  MEASURE(MPI_Testany, REQUEST_COUNT, requests, &which, &flag, MPI_STATUS_IGNORE);
  MEASURE(MPI_Send, never, 1, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  for (int i = 0; i < REQUEST_COUNT; i++) {
    MPI_Cancel(&requests[i]);
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
