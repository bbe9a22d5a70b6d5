/* Never calls MPI_Init. A second session ends before the first is used. */
#include <mpi.h>

int main(void) {
  MPI_Session session, brief;
  MPI_Group world;
  MPI_Comm comm;
  int rank, value = 0;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
  MPI_Comm_create_from_group(world, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &brief);
  MPI_Session_finalize(&brief);
  MPI_Comm_rank(comm, &rank);
  MPI_Sendrecv_replace(&value, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  MPI_Group_free(&world);
  return MPI_Session_finalize(&session);
}
