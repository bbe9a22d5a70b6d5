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

#endif
