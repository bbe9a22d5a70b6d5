/*
 * Takes back the wrappers of functions that the program's MPI lacks. Programs that are built for
 * several versions of MPI, as mpi4py is, ask by a weak reference or dlsym whether there is an
 * MPI_Send_c, and would otherwise be told yes by a wrapper that has nothing to call.
 */
#ifndef RG_MPI_ABSENT_H
#define RG_MPI_ABSENT_H

/* The library is a dlopen handle of the MPI. */
void rg_withdraw_absent_functions(void *library);

#endif
