/* Turns a tree's time ranges into frames of Ranges.avsc. For the flusher only. */
#ifndef RG_RANGES_H
#define RG_RANGES_H

#include "sender.h"
#include "tree.h"

/*
 * Adds the ranges since the last time, right after the tree's delta, whose readings tell what is
 * open. Thread 0 sends its window even without ranges. At the end, unfinished joins go too.
 */
void rg_ranges_add(const rg_sender *sender, rg_tree *tree, bool at_end, rg_buffer *frames);

#endif
