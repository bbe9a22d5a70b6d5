/* Running samples on their way from a thread's signal handler to its combined tree. */
#ifndef RG_SAMPLE_QUEUE_H
#define RG_SAMPLE_QUEUE_H

#include "tree.h"

/* Gives the tree a queue, unless it has one. False if memory has run out. */
bool rg_sample_queue_add_to(rg_tree *tree);

/* With the lock of combined.h. A tree need not have a queue. */
void rg_sample_queue_drain(rg_tree *tree);

#endif
