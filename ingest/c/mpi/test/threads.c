/* For one rank. Threads send to themselves at once, so that MPI hands their handles around. */
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>

#include "../../test/check.h"

enum { THREADS = 4, ROUNDS = 5000 };

/* Thread N receives N integers a round. */
static void *exchange(void *argument) {
  int count = (int)(intptr_t)argument, out[THREADS] = {0}, in[THREADS];
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(in, THREADS, MPI_INT, 0, count, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, count, MPI_INT, 0, count, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
  }
  return NULL;
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  CHECK(provided == MPI_THREAD_MULTIPLE);
  pthread_t threads[THREADS];
  for (intptr_t i = 0; i < THREADS; i++) {
    CHECK(pthread_create(&threads[i], NULL, exchange, (void *)(i + 1)) == 0);
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
  }
  return MPI_Finalize();
}
