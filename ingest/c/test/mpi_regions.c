/* Links the region library only, and has regions that cross MPI_Init and MPI_Finalize. */
#include <mpi.h>
#include <rankgrove.h>

#include "check.h"

int main(int argc, char **argv) {
  int provided, rank, other;
  rankgrove_push("setup");
  usleep(50000);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  rankgrove_pop();
  rankgrove_pop();

  rankgrove_push("exchange");
  MPI_Request requests[2];
  MPI_Irecv(&other, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECK(other == 1 - rank);
  rankgrove_pop();

  MPI_File file;
  int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY;
  CHECK(MPI_File_open(MPI_COMM_WORLD, "no/such", mode, MPI_INFO_NULL, &file) != MPI_SUCCESS);
  CHECK(MPI_File_open(MPI_COMM_WORLD, "out.bin", mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
  MPI_File_write_at_all(file, 4 * rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);

  rankgrove_push("teardown");
  MPI_Finalize();
  rankgrove_pop();
  rankgrove_push("report");
  rankgrove_pop();
  return 0;
}
