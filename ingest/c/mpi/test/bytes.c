/*
 * For three ranks. Each case is a region whose label says what the calls in it must count on this
 * rank. Arguments that MPI ignores are given bad values, so that reading them would be an error.
 */
#include <mpi.h>
#include <rankgrove.h>
#include <stdbool.h>
#include <stdint.h>

#include "../../test/check.h"

#define WORLD MPI_COMM_WORLD
#define INTS(buffer, count) buffer, count, MPI_INT
#define IGNORED 99, MPI_DATATYPE_NULL
#define NO_STATUS MPI_STATUS_IGNORE

enum { MANY = 100 };

static int rank, left, right, out[MANY], in[MANY];
static MPI_Request request;
static MPI_Comm inter;

static const int counts[] = {1, 2, 3, 4}, places[] = {0, 10, 20, 30};

static void expect(const char *name, int ints_sent, int ints_received) {
  char label[100];
  snprintf(label, sizeof label, "%s: sends %d, receives %d", name, 4 * ints_sent,
           4 * ints_received);
  rankgrove_push(label);
}

#define CASE(name, sent, received, ...) \
  do {                                  \
    expect(name, sent, received);       \
    __VA_ARGS__;                        \
    rankgrove_pop();                    \
  } while (0)

static void wait_for_request(void) {
  MPI_Wait(&request, NO_STATUS);
}

static void start_twice(void) {
  for (int i = 0; i < 2; i++) {
    MPI_Start(&request);
    wait_for_request();
  }
  MPI_Request_free(&request);
}

#if MPI_VERSION >= 4
#define SINCE_MPI_4(...) __VA_ARGS__
#else
#define SINCE_MPI_4(...)
#endif

/* Blocking, nonblocking and persistent. */
#define FORMS(name, Name, Iname, sent, received, ...)                                            \
  CASE(#Name " " name, sent, received, MPI_##Name(__VA_ARGS__));                                 \
  CASE(#Iname " " name, sent, received, MPI_##Iname(__VA_ARGS__, &request), wait_for_request()); \
  SINCE_MPI_4(CASE(#Name "_init " name, 2 * (sent), 2 * (received),                              \
                   MPI_##Name##_init(__VA_ARGS__, MPI_INFO_NULL, &request), start_twice()))

static void messages(void) {
  MPI_Status status;
  MPI_Message message;
  CASE("Isend", 3, 0, MPI_Isend(INTS(out, 3), right, 0, WORLD, &request));
  CASE("short Recv", 0, 3, MPI_Recv(INTS(in, 10), left, 0, WORLD, NO_STATUS));
  CASE("Wait for a send", 0, 0, wait_for_request());
  CASE("Irecv", 0, 0, MPI_Irecv(INTS(in, 10), MPI_ANY_SOURCE, 1, WORLD, &request));
  CASE("Ssend", 2, 0, MPI_Ssend(INTS(out, 2), right, 1, WORLD));
  CASE("Wait for a receive", 0, 2, MPI_Wait(&request, &status));
  CHECK(status.MPI_SOURCE == left && status.MPI_TAG == 1 && in[0] == left);
  CASE("Sendrecv", rank + 1, left + 1,
       MPI_Sendrecv(INTS(out, rank + 1), right, 2, INTS(in, 10), left, 2, WORLD, NO_STATUS));
  CASE("Sendrecv_replace", 4, 4,
       MPI_Sendrecv_replace(INTS(in, 4), right, 3, left, 3, WORLD, &status));
  CASE("Sendrecv with nobody", 0, 0,
       MPI_Sendrecv(INTS(out, 5), MPI_PROC_NULL, 0, INTS(in, 5), MPI_PROC_NULL, 0, WORLD, &status));
  CASE("Irecv from nobody", 0, 0, MPI_Irecv(INTS(in, 5), MPI_PROC_NULL, 0, WORLD, &request),
       wait_for_request());
  CASE("cancelled", 0, 0, MPI_Irecv(INTS(in, 5), left, 99, WORLD, &request), MPI_Cancel(&request),
       wait_for_request());
  CASE("Mrecv", 6, 6, MPI_Isend(INTS(out, 6), right, 4, WORLD, &request),
       MPI_Mprobe(left, 4, WORLD, &message, &status), MPI_Mrecv(INTS(in, 10), &message, NO_STATUS),
       wait_for_request());

  MPI_Datatype strided;
  MPI_Type_vector(3, 1, 5, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  CASE("datatype with holes", 6, 6,
       MPI_Sendrecv(out, 2, strided, right, 5, in, 4, strided, left, 5, WORLD, NO_STATUS));
  CASE("datatype freed early", 4, 4, MPI_Irecv(in, 2, strided, left, 6, WORLD, &request),
       MPI_Type_free(&strided), MPI_Send(INTS(out, 4), right, 6, WORLD), wait_for_request());

  MPI_Request pair[2];
  MPI_Status statuses[2];
  CASE("Send_init", 0, 0, MPI_Send_init(INTS(out, 2), right, 7, WORLD, &pair[0]),
       MPI_Recv_init(INTS(in, 10), left, 7, WORLD, &pair[1]));
  for (int i = 0; i < 2; i++) {
    CASE(i ? "second Startall" : "Startall", 2, 0, MPI_Startall(2, pair));
    CASE(i ? "second Waitall" : "Waitall", 0, 2, MPI_Waitall(2, pair, statuses));
  }
  CASE("inactive", 0, 0, MPI_Waitall(2, pair, statuses));
  MPI_Request_free(&pair[0]);
  MPI_Request_free(&pair[1]);
/* MPICH 4.0 crashes by itself on MPI_INFO_NULL here. */
#if MPI_VERSION >= 4
  MPI_Info info;
  MPI_Info_create(&info);
  CASE("partitioned", 6, 6, MPI_Psend_init(out, 2, 3, MPI_INT, right, 8, WORLD, info, pair),
       MPI_Precv_init(in, 2, 3, MPI_INT, left, 8, WORLD, info, pair + 1), MPI_Startall(2, pair),
       MPI_Pready_range(0, 1, pair[0]), MPI_Waitall(2, pair, statuses));
  MPI_Request_free(&pair[0]);
  MPI_Request_free(&pair[1]);
  MPI_Info_free(&info);
  CASE("Isendrecv_replace", 2, 2,
       MPI_Isendrecv_replace(INTS(in, 2), right, 10, left, 10, WORLD, &request),
       wait_for_request());
  CASE("Isendrecv", 3, 3,
       MPI_Isendrecv(INTS(out, 3), right, 9, INTS(in, 3), left, 9, WORLD, &request),
       wait_for_request());
#endif
}

/* Returns how many requests the call has ended. */
static int complete(int way, int count, MPI_Request *requests) {
  MPI_Status *volatile no_statuses = MPI_STATUSES_IGNORE;
  int done = 0, index, indices[MANY];
  switch (way) {
    case 0:
      return MPI_Waitall(count, requests, no_statuses), count;
    case 1:
      return MPI_Waitany(count, requests, &index, NO_STATUS), 1;
    case 2:
      return MPI_Waitsome(count, requests, &done, indices, no_statuses), done;
    case 3:
      return MPI_Testall(count, requests, &done, no_statuses), done ? count : 0;
    case 4:
      return MPI_Testany(count, requests, &index, &done, NO_STATUS), done;
    case 5:
      return MPI_Testsome(count, requests, &done, indices, no_statuses), done;
    default:
      for (index = 0; requests[index] == MPI_REQUEST_NULL;) {
        index++;
      }
      return MPI_Test(&requests[index], &done, NO_STATUS), done;
  }
}

/* Sends and receives alternate in the array, and every other message is empty. */
static void completions(void) {
  const char *ways[] = {"Waitall", "Waitany", "Waitsome", "Testall", "Testany", "Testsome", "Test"};
  MPI_Request requests[MANY];
  for (int way = 0; way < 7; way++) {
    for (int count = 4; count <= MANY; count += MANY - 4) {
      for (int i = 0; i < count; i += 2) {
        MPI_Irecv(INTS(in + i, 2), 0, i, MPI_COMM_SELF, &requests[i + 1]);
        MPI_Isend(INTS(out, i / 2 % 2), 0, i, MPI_COMM_SELF, &requests[i]);
      }
      CASE(ways[way], 0, count / 4,
           for (int done = 0; done < count;) done += complete(way, count, requests));
    }
  }
}

static void collectives(void) {
  bool root = rank == 1;
  int own = counts[rank], owns[] = {own, own, own};
  int byte_places[] = {0, 40, 80};
  MPI_Datatype types[] = {MPI_INT, MPI_DOUBLE, MPI_INT};
  MPI_Datatype own_types[] = {types[rank], types[rank], types[rank]};
  const int *root_counts = root ? counts : NULL;
  MPI_Datatype root_type = root ? MPI_INT : MPI_DATATYPE_NULL;

  FORMS("", Bcast, Ibcast, root ? 5 : 0, root ? 0 : 5, INTS(in, 5), 1, WORLD);
  FORMS("", Gather, Igather, 2, root ? 6 : 0, INTS(out, 2), in, 2, root_type, 1, WORLD);
  FORMS("", Gatherv, Igatherv, own, root ? 6 : 0, INTS(out, own), in, root_counts, places,
        root_type, 1, WORLD);
  FORMS("", Scatter, Iscatter, root ? 6 : 0, 2, out, 2, root_type, INTS(in, 2), 1, WORLD);
  FORMS("", Scatterv, Iscatterv, root ? 6 : 0, own, out, root_counts, places, MPI_INT,
        INTS(in, own), 1, WORLD);
  FORMS("", Allgather, Iallgather, 2, 6, INTS(out, 2), INTS(in, 2), WORLD);
  FORMS("", Allgatherv, Iallgatherv, own, 6, INTS(out, own), in, counts, places, MPI_INT, WORLD);
  FORMS("", Alltoall, Ialltoall, 6, 6, INTS(out, 2), INTS(in, 2), WORLD);
  FORMS("", Alltoallv, Ialltoallv, 6, 3 * own, out, counts, places, MPI_INT, in, owns, places,
        MPI_INT, WORLD);
  FORMS("", Alltoallw, Ialltoallw, 8, 3 * own * (root ? 2 : 1), out, counts, byte_places, types, in,
        owns, byte_places, own_types, WORLD);
  FORMS("", Reduce, Ireduce, 4, root ? 4 : 0, out, INTS(in, 4), MPI_SUM, 1, WORLD);
  FORMS("", Allreduce, Iallreduce, 4, 4, out, INTS(in, 4), MPI_SUM, WORLD);
  CHECK(in[3] == 0 + 1 + 2);
  FORMS("", Scan, Iscan, 4, 4, out, INTS(in, 4), MPI_SUM, WORLD);
  FORMS("", Exscan, Iexscan, 4, rank ? 4 : 0, out, INTS(in, 4), MPI_SUM, WORLD);
  FORMS("", Reduce_scatter, Ireduce_scatter, 6, own, out, INTS(in, counts), MPI_SUM, WORLD);
  FORMS("", Reduce_scatter_block, Ireduce_scatter_block, 6, 2, out, INTS(in, 2), MPI_SUM, WORLD);

  CASE("Gatherv in place", own, root ? 6 : 0,
       root ? MPI_Gatherv(MPI_IN_PLACE, IGNORED, in, counts, places, MPI_INT, 1, WORLD)
            : MPI_Gatherv(INTS(out, own), NULL, NULL, NULL, MPI_DATATYPE_NULL, 1, WORLD));
  CASE("Scatter in place", root ? 6 : 0, 2,
       root ? MPI_Scatter(INTS(out, 2), MPI_IN_PLACE, IGNORED, 1, WORLD)
            : MPI_Scatter(NULL, IGNORED, INTS(in, 2), 1, WORLD));
  CASE("Allgatherv in place", own, 6,
       MPI_Allgatherv(MPI_IN_PLACE, IGNORED, in, counts, places, MPI_INT, WORLD));
  CASE("Alltoall in place", 6, 6, MPI_Alltoall(MPI_IN_PLACE, IGNORED, INTS(in, 2), WORLD));
  CASE("Alltoallv in place", 3, 3,
       MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, (int[]){1, 1, 1}, places,
                     MPI_INT, WORLD));
  CASE("Allreduce in place", 4, 4, MPI_Allreduce(MPI_IN_PLACE, INTS(in, 4), MPI_MAX, WORLD));
#if MPI_VERSION >= 4
  MPI_Count large_counts[] = {1, 2, 3};
  MPI_Aint large_places[] = {0, 10, 20};
  CASE("Allreduce_c", 4, 4, MPI_Allreduce_c(out, INTS(in, 4), MPI_SUM, WORLD));
  CASE("Allgatherv_c", own, 6,
       MPI_Allgatherv_c(INTS(out, own), in, large_counts, large_places, MPI_INT, WORLD));
#endif
}

/* Ranks 0 and 1 face rank 2, and rank 0 is the root. */
static void between_groups(void) {
  int root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0, far = rank == 2;
  CASE("Bcast across", rank == 0 ? 5 : 0, far ? 5 : 0, MPI_Bcast(INTS(in, 5), root, inter));
  CASE("Reduce across", far ? 4 : 0, rank == 0 ? 4 : 0,
       MPI_Reduce(out, INTS(in, 4), MPI_SUM, root, inter));
  CASE("Gather across", far ? 2 : 0, rank == 0 ? 2 : 0,
       MPI_Gather(INTS(out, 2), INTS(in, 2), root, inter));
  CASE("Scatter across", far ? 6 : 0, far ? 0 : 3,
       MPI_Scatter(INTS(out, 3), INTS(in, 3), far ? MPI_ROOT : 0, inter));
  CASE("Allgather across", 2, far ? 4 : 2, MPI_Allgather(INTS(out, 2), INTS(in, 2), inter));
  CASE("Alltoall across", far ? 4 : 2, far ? 4 : 2, MPI_Alltoall(INTS(out, 2), INTS(in, 2), inter));
  CASE("Reduce_scatter_block across", 4, far ? 4 : 2,
       MPI_Reduce_scatter_block(out, INTS(in, far ? 4 : 2), MPI_SUM, inter));
}

static void neighbors(void) {
  MPI_Comm line, star, triangle;
  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
  int near = rank == 1 ? 2 : 1;
  FORMS("", Neighbor_allgather, Ineighbor_allgather, 2, 2 * near, INTS(out, 2), INTS(in, 2), line);
  FORMS("", Neighbor_alltoall, Ineighbor_alltoall, 2 * near, 2 * near, INTS(out, 2), INTS(in, 2),
        line);
  CASE("Neighbor_alltoallv", (rank > 0) + 2 * (rank < 2), 2 * (rank > 0) + (rank < 2),
       MPI_Neighbor_alltoallv(out, counts, places, MPI_INT, in, (int[]){2, 1}, places, MPI_INT,
                              line));
  MPI_Dist_graph_create_adjacent(WORLD, rank ? 1 : 0, (int[]){0}, counts, rank ? 0 : 2,
                                 (int[]){1, 2}, counts, MPI_INFO_NULL, 0, &star);
  CASE("one way", rank ? 0 : 3, rank ? 3 : 0,
       MPI_Neighbor_allgather(INTS(out, 3), INTS(in, 3), star));
  MPI_Graph_create(WORLD, 3, (int[]){2, 4, 6}, (int[]){1, 2, 0, 2, 0, 1}, 0, &triangle);
  CASE("graph", 2, 2, MPI_Neighbor_alltoall(INTS(out, 1), INTS(in, 1), triangle));
  MPI_Comm_free(&line);
  MPI_Comm_free(&star);
  MPI_Comm_free(&triangle);
}

static void one_sided(void) {
  MPI_Win window;
  int *memory;
  MPI_Win_allocate(MANY * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
  MPI_Win_lock_all(0, window);
  CASE("Put", 3, 0, MPI_Put(INTS(out, 3), right, 0, 3, MPI_INT, window));
  CASE("Put to nobody", 0, 0, MPI_Put(INTS(out, 3), MPI_PROC_NULL, 0, 3, MPI_INT, window));
  CASE("Rget", 0, 2, MPI_Rget(INTS(in, 2), right, 10, 2, MPI_INT, window, &request),
       wait_for_request());
  CASE("Accumulate", 4, 0, MPI_Accumulate(INTS(out, 4), right, 20, 4, MPI_INT, MPI_SUM, window));
  CASE("Get_accumulate that only reads", 0, 2,
       MPI_Get_accumulate(INTS(out, 2), INTS(in, 2), right, 30, 2, MPI_INT, MPI_NO_OP, window));
  CASE("Fetch_and_op", 1, 1, MPI_Fetch_and_op(out, in + 5, MPI_INT, right, 40, MPI_SUM, window));
  CASE("Compare_and_swap", 2, 1,
       MPI_Compare_and_swap(out, out + 1, in + 6, MPI_INT, right, 50, window));
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static void files(void) {
  MPI_File file;
  char name[32];
  snprintf(name, sizeof name, "bytes.%d", rank);
  int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
  CHECK(MPI_File_open(MPI_COMM_SELF, name, mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
  CASE("write", 5, 0, MPI_File_write(file, INTS(out, 5), NO_STATUS));
  CASE("iwrite", 2, 0, MPI_File_iwrite(file, INTS(out, 2), &request), wait_for_request());
  CASE("read past the end", 0, 7, MPI_File_read_at(file, 0, INTS(in, 50), NO_STATUS));
  CASE("iread", 0, 3, MPI_File_iread_at(file, 0, INTS(in, 3), &request), wait_for_request());
  CASE("split read", 0, 4, MPI_File_read_at_all_begin(file, 0, INTS(in, 4)),
       MPI_File_read_at_all_end(file, in, NO_STATUS));
  MPI_File_close(&file);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  left = (rank + 2) % 3;
  right = (rank + 1) % 3;
  for (int i = 0; i < MANY; i++) {
    out[i] = rank;
  }
  MPI_Comm half;
  MPI_Comm_split(WORLD, rank / 2, rank, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 2 : 0, 0, &inter);
  messages();
  completions();
  collectives();
  between_groups();
  neighbors();
  one_sided();
  files();
  (void)start_twice;
  return MPI_Finalize();
}
