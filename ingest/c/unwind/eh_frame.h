/* Reads a module's call frame information. Safe in a signal handler, and on damaged tables. */
#ifndef RG_EH_FRAME_H
#define RG_EH_FRAME_H

#include "rule.h"

typedef enum { RG_FOUND, RG_NOT_FOUND, RG_UNREADABLE } rg_lookup;

/*
 * Searches the .eh_frame_hdr at index for the instruction at pc. If it is found, this sets the
 * rule's formulas and the start of the function.
 */
rg_lookup rg_read_eh_frame(uintptr_t index, size_t index_size, uintptr_t pc, rg_rule *rule,
                           uintptr_t *function_start);

#endif
