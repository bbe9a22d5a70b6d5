/* What the Python package needs to put its regions into these trees. It calls them by name. */
#ifndef RG_EMBEDDING_H
#define RG_EMBEDDING_H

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

#endif
