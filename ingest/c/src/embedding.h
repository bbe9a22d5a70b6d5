/* What the Python package needs to put its regions into these trees. It calls them by name. */
#ifndef RG_EMBEDDING_H
#define RG_EMBEDDING_H

#include <stdint.h>

#include "rankgrove.h"

/* Enters a region and returns its path, or the enclosing one if it is past a limit. */
RANKGROVE_API rankgrove_place rankgrove_internal_enter(const char *label, size_t bytes);

/* Gives the last label of a path and returns the path before it. NULL for the top of a tree. */
RANKGROVE_API rankgrove_place rankgrove_internal_split(rankgrove_place place, const char **label,
                                                       size_t *bytes);

/* Whether the process has begun to record, and has not finished. */
RANKGROVE_API bool rankgrove_internal_is_recording(void);

/*
 * Gives the rank, rank count, source, job and spool directory, a line each. They are settled by the
 * first flush; returns false before that.
 */
RANKGROVE_API bool rankgrove_internal_identity(char *out, size_t size);

/*
 * Finishes the rank if it is running, and begins a life as this job and, unless it is negative,
 * rank. Returns false, and changes nothing, while another thread records.
 */
RANKGROVE_API bool rankgrove_internal_restart(const char *job, int rank, int rank_count);

/*
 * Begins to record with the interpreter's samples. For the main thread, whose root then counts from
 * the start of the process. Returns false if the process has recorded without samples already.
 */
RANKGROVE_API bool rankgrove_internal_start_sampling(void);

/*
 * Adds a sample of the thread with this id of the kernel, from any thread. The labels are those of
 * the frames below the thread's innermost region, outermost first, each ended by a zero byte.
 *
 * Outside MPI calls, blocked_ns goes to a leaf (blocked), and running_ns is the stack's weight when
 * the rest of the region's time is divided. Inside a call, their sum is the stack's weight when the
 * call's exact time is divided.
 */
RANKGROVE_API void rankgrove_internal_add_stack(int thread_id, const char *labels, size_t bytes,
                                                int64_t running_ns, int64_t blocked_ns);

/* The time that the thread has spent in MPI calls so far, an open one included. */
RANKGROVE_API int64_t rankgrove_internal_call_ns(int thread_id);

/* Whether the thread is in an MPI call now. */
RANKGROVE_API bool rankgrove_internal_is_in_call(int thread_id);

/* Closes the root of a thread that has had samples and is gone. */
RANKGROVE_API void rankgrove_internal_end_thread(int thread_id);

#endif
