/*
 * The time ranges of MPI calls, which are sent unasked: gives polls theirs, and keeps a tight loop
 * from filling the spool. The time that they cover stays right. For the flusher only.
 */
#ifndef RG_CALL_RANGES_H
#define RG_CALL_RANGES_H

#include "tree.h"

/* A thread sends this many exactly, and then its process so many a second, of 18 bytes each. */
enum { RG_EXACT_CALL_RANGES = 8192, RG_CALL_RANGES_PER_SECOND = 100 };

/* Its items are from malloc. */
typedef struct {
  rg_range *items;
  size_t count;
} rg_range_list;

/*
 * Takes a tree's ranges up to its reported_until_ns, and its nodes' polled_ns. May reorder, add
 * and join ranges, and move the list. Those of other regions stay as they are.
 */
void rg_settle_call_ranges(rg_tree *tree, rg_ring *ring, int64_t started_ns, rg_range_list *all);

#endif
