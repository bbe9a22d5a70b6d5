/* Turns timers and samples into the time of a combined tree. For the flusher, with its lock. */
#ifndef RG_DIVISION_H
#define RG_DIVISION_H

#include "combined.h"

/*
 * Adds what the exact tree has gained. A region's time, less that of its exact children and less
 * its blocked time, is divided among its running samples by their weight, or stays in the region if
 * it has none. No node's own time ever falls, and a root's total is that of its timer.
 */
void rg_divide(rg_tree *exact);

#endif
