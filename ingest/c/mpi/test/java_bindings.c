/* Stands in for Open MPI's libmpi_java, whose classes Debian does not ship. */
#include <mpi.h>

void Java_mpi_Comm_init(void) {
  MPI_Init(NULL, NULL);
}

void Java_mpi_Comm_barrier(void) {
  MPI_Barrier(MPI_COMM_WORLD);
}

void Java_mpi_Comm_finish(void) {
  MPI_Finalize();
}
