/*
 * Turns what a tree has gained since the last time into frames. For the flusher only. Each function
 * returns false if memory ran out; nothing has changed then, and the next call makes up for it.
 */
#ifndef RG_DELTAS_H
#define RG_DELTAS_H

#include "fragment.h"

/* Adds the next delta, unless it would say nothing. Thread 0's first one announces the rank. */
bool rg_delta_add(const rg_sender *sender, rg_tree *tree, rg_buffer *frames);

/* Adds the empty fragment that ends the source. */
bool rg_delta_add_last(const rg_sender *sender, rg_tree *tree, rg_buffer *frames);

#endif
