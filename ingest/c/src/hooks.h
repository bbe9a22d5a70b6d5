/* What the MPI and Kokkos libraries need beyond the public API. It may change in any release. */
#ifndef RG_HOOKS_H
#define RG_HOOKS_H

#include "rankgrove.h"

/* Holds the first write back, for a while, since MPI_Init is about to tell the rank. */
RANKGROVE_API void rankgrove_internal_await_mpi(void);

/* Takes the rank, unless the program has set one, and chooses the time ranges of MPI calls. */
RANKGROVE_API void rankgrove_internal_start_mpi(int rank, int rank_count);

/*
 * Between these two, the calling thread is in the root region whenever it is not in a region that
 * it had entered before. They nest, so MPI and Kokkos share one root.
 */
RANKGROVE_API void rankgrove_internal_hold_root(void);
RANKGROVE_API void rankgrove_internal_release_root(void);

/* Reports the call as the rank's failure, with its last interval. */
RANKGROVE_API void rankgrove_internal_report_abort(int code);

/* For interposed.c, and safe in a signal handler. The former action becomes the program's own. */
struct sigaction;
RANKGROVE_API void rankgrove_internal_after_sigaction(int number, bool changed,
                                                      struct sigaction *former);
RANKGROVE_API void rankgrove_internal_before_abort(void);
RANKGROVE_API void rankgrove_internal_before_exit(int status);

#endif
