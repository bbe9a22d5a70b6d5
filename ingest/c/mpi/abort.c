/* Reports an abort before MPI tells the launcher, which then ends this rank with all the others. */
#include <dlfcn.h>
#include <mpi.h>

#include "hooks.h"

RANKGROVE_API int MPI_Abort(MPI_Comm communicator, int code) {
  rankgrove_internal_report_abort(code);
  return PMPI_Abort(communicator, code);
}

#ifdef OPEN_MPI
/* MPI_ERRORS_ARE_FATAL comes here without passing MPI_Abort. */
RANKGROVE_API int ompi_mpi_abort(MPI_Comm communicator, int code) {
  rankgrove_internal_report_abort(code);
  return ((int (*)(MPI_Comm, int))dlsym(RTLD_NEXT, "ompi_mpi_abort"))(communicator, code);
}
#endif
