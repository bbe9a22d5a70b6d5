/* What the MPI and Kokkos libraries need beyond the public API. It may change in any release. */
#ifndef RG_HOOKS_H
#define RG_HOOKS_H

#include <stdint.h>

#include "rankgrove.h"

/* Holds the first write back, for a while, since MPI_Init is about to tell the rank. */
RANKGROVE_API void rankgrove_internal_await_mpi(void);

/* Around MPI_Init and its like, on one thread. The threads that it starts are not sampled. */
RANKGROVE_API void rankgrove_internal_before_mpi_init(void);
RANKGROVE_API void rankgrove_internal_after_mpi_init(void);

/*
 * Takes the rank, unless the program has set one, and chooses the time ranges of MPI calls. A
 * negative rank says that MPI will tell none.
 */
RANKGROVE_API void rankgrove_internal_start_mpi(int rank, int rank_count);

/* Whether the trees have samples, native or Python's. Their root is then open before MPI_Init. */
RANKGROVE_API bool rankgrove_internal_is_sampling(void);

enum { RG_UNKNOWN = -1, RG_ANY = -2 };

/* Whom a call waits for. */
typedef struct {
  int peer, tag;            /* A rank of MPI_COMM_WORLD and a tag, or RG_UNKNOWN or RG_ANY. */
  const char *communicator; /* Never freed. NULL if unknown. */
} rg_envelope;

/*
 * Enters an exact call under its call site. The label is never freed, the frame is
 * __builtin_frame_address(0) of the function that the program called, and the envelope may be NULL.
 * Returns false if the thread is in a call already or does not record; the call is then not left.
 * polls.h has the same for calls that return at once.
 */
RANKGROVE_API bool rankgrove_internal_enter_call(const char *label, size_t bytes, void *frame,
                                                 const rg_envelope *envelope);
RANKGROVE_API void rankgrove_internal_leave_call(int64_t bytes_sent, int64_t bytes_received);

/* Tells whether the process has point-to-point requests under way, whenever that may have changed.
 */
RANKGROVE_API void rankgrove_internal_set_pending(bool sends, bool receives);

/* Prints one line on standard error. */
RANKGROVE_API void rankgrove_internal_warn(const char *text);

/*
 * Between these two, the calling thread is in the root region whenever it is not in a region that
 * it had entered before. They nest, so MPI and Kokkos share one root.
 */
RANKGROVE_API void rankgrove_internal_hold_root(void);
RANKGROVE_API void rankgrove_internal_release_root(void);

/* Reports an abort, by the program or by MPI itself, as the rank's failure, with its last interval.
 */
RANKGROVE_API void rankgrove_internal_report_abort(int code, bool is_by_library);

/* For interposed.c, and safe in a signal handler. The former action becomes the program's own. */
struct sigaction;
RANKGROVE_API void rankgrove_internal_after_sigaction(int number, bool changed,
                                                      struct sigaction *former);
RANKGROVE_API void rankgrove_internal_before_abort(void);
RANKGROVE_API void rankgrove_internal_before_exit(int status);

#endif
