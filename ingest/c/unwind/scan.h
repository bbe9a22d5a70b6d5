/*
 * Finds a caller where the rules cannot: above code without a table or with a wrong one, and in a
 * blocked thread, whose frame pointer and link register the kernel does not tell. Signal-safe.
 */
#ifndef RG_SCAN_H
#define RG_SCAN_H

#include "step.h"

/*
 * Moves the cursor to the caller and sets the frame's CFA, or returns false. If the link register
 * is not known, the cursor moves to the caller's caller, and skipped is the frame between them.
 * Otherwise the function of skipped is 0.
 */
bool rg_scan(rg_walk *walk, rg_cursor *cursor, rg_outcome failure, uintptr_t *cfa,
             rg_frame *skipped);

#endif
