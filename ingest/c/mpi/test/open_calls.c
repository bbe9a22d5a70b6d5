/*
 * For three ranks. Rank 0 waits in one call after another. Rank 2 lets it go on only when the spool
 * describes that call as expected, and prints the description.
 */
#define _GNU_SOURCE
#include <glob.h>
#include <mpi.h>
#include <stdbool.h>
#include <string.h>

#include "../../test/check.h"

#define WORLD MPI_COMM_WORLD
#define ONE_INT &value, 1, MPI_INT

static int rank, value;

static bool is_spooled(const char *text) {
  static char bytes[1 << 24];
  bool is_found = false;
  glob_t segments = {0};
  glob("rankgrove-spool/r0-*", 0, NULL, &segments);
  for (size_t i = 0; i < segments.gl_pathc; i++) {
    FILE *segment = fopen(segments.gl_pathv[i], "rb");
    CHECK(segment);
    is_found |= memmem(bytes, fread(bytes, 1, sizeof bytes, segment), text, strlen(text)) != NULL;
    fclose(segment);
  }
  globfree(&segments);
  return is_found;
}

static void await(const char *description) {
  for (int tries = 0; !is_spooled(description); tries++) {
    if (tries == 3000) {
      fprintf(stderr, "no open call has %s\n", description);
      MPI_Abort(WORLD, 1);
    }
    usleep(10000);
  }
  puts(description);
}

#define CASE(description, waiting, releasing) \
  if (rank == 0) {                            \
    waiting;                                  \
  } else if (rank == 2) {                     \
    await(description);                       \
    releasing;                                \
  }

static void wait_for_two(MPI_Comm comm) {
  int values[2];
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(&values[0], 1, MPI_INT, 0, 1, comm, &requests[0]);
  MPI_Irecv(&values[1], 1, MPI_INT, 0, 2, comm, &requests[1]);
  MPI_Waitall(2, requests, statuses);
}

static void receive_later(int tag, bool polls) {
  MPI_Request request;
  MPI_Irecv(ONE_INT, 2, tag, WORLD, &request);
  for (int done = !polls; !done;) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void send_later(int tag) {
  MPI_Request request;
  MPI_Issend(ONE_INT, 2, tag, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm reversed, half, inter; /* In the first, ranks 0 and 2 are 1 and 0. */
  MPI_Comm_split(WORLD, rank % 2, -rank, &reversed);
  MPI_Comm_split(WORLD, rank / 2, rank, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 0, &inter);

  CASE("peer=2;tag=7;communicator=MPI_COMM_WORLD",
       MPI_Recv(ONE_INT, 2, 7, WORLD, MPI_STATUS_IGNORE), MPI_Send(ONE_INT, 0, 7, WORLD))
  CASE("peer=any;tag=any;communicator=MPI_COMM_WORLD",
       MPI_Recv(ONE_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE),
       MPI_Send(ONE_INT, 0, 0, WORLD))
  CASE("peer=2;tag=8;communicator=MPI_Comm_split of size 2", MPI_Ssend(ONE_INT, 0, 8, reversed),
       MPI_Recv(ONE_INT, 1, 8, reversed, MPI_STATUS_IGNORE))
  CASE("peer=2;tag=9;communicator=MPI_Intercomm_create of size 3",
       MPI_Recv(ONE_INT, 0, 9, inter, MPI_STATUS_IGNORE), MPI_Send(ONE_INT, 0, 9, inter))
  CASE("pending=receive;peer=2;tag=10;communicator=MPI_COMM_WORLD", receive_later(10, false),
       MPI_Send(ONE_INT, 0, 10, WORLD))
  CASE("pending=receive;peer=2;tag=11;communicator=MPI_COMM_WORLD", receive_later(11, true),
       MPI_Send(ONE_INT, 0, 11, WORLD))
  CASE("pending=send;peer=2;tag=12;communicator=MPI_COMM_WORLD", send_later(12),
       MPI_Recv(ONE_INT, 0, 12, WORLD, MPI_STATUS_IGNORE))
  MPI_Comm_set_name(reversed, "rows;peer=5");
  CASE("communicator=rows_peer_5", MPI_Barrier(reversed), MPI_Barrier(reversed))
  CASE("pending=receive;peer=2;communicator=rows_peer_5", wait_for_two(reversed),
       (MPI_Send(ONE_INT, 1, 1, reversed), MPI_Send(ONE_INT, 1, 2, reversed)))
  return MPI_Finalize();
}
