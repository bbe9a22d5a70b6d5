/*
 * A gap is the time from the end of an exact MPI call to the start of the next, and is known by the
 * first of the two. It is timed exactly, so its samples only have to say how it divides. That takes
 * chance out of the totals, and leaves a wait for a CPU in the gap in which it happened.
 *
 * All of this needs the lock of combined.h.
 */
#ifndef RG_GAPS_H
#define RG_GAPS_H

#include "tree.h"

/* Notes a sample in the gap after a call, or NULL. Returns the call if the gap's time weighs it. */
rg_node *rg_gap_add_sample(const rg_tree *exact, rg_node *call, int64_t running_ns,
                           int64_t blocked_ns);

/* Before a division: sets the factor for the weights of the samples since the last one. */
void rg_gap_settle(const rg_tree *exact, rg_node *call);

#endif
