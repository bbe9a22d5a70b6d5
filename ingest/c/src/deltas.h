/*
 * Turns what a tree has gained since the last time into frames. For the flusher only. Each function
 * returns false if memory ran out; nothing has changed then, and the next call makes up for it.
 */
#ifndef RG_DELTAS_H
#define RG_DELTAS_H

#include "fragment.h"

/* Adds the next delta, unless it would say nothing. */
bool rg_delta_add(const rg_sender *sender, rg_tree *tree, rg_buffer *frames);

/* Adds the empty fragment that announces the source, or ends it. */
bool rg_delta_add_empty(const rg_sender *sender, rg_tree *tree, bool last, rg_buffer *frames);

#endif
