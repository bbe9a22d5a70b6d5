/* Where a thread is at a flush. For the flusher, right after it has read the thread's timers. */
#ifndef RG_OPEN_NODE_H
#define RG_OPEN_NODE_H

#include "tree.h"

enum { RG_MAX_OPEN_CALL_BYTES = 256 };

typedef struct {
  rg_node *node; /* Of the combined tree, if there is one. NULL if nothing is open. */
  char call[RG_MAX_OPEN_CALL_BYTES]; /* Such as "peer=1;tag=7", or empty. */
} rg_open_node;

/* The newest node is that of the exact tree which was read. */
void rg_open_node_find(const rg_tree *exact, rg_node *newest, rg_open_node *out);

#endif
