/* Reads a module's call frame information. Safe in a signal handler, and on damaged tables. */
#ifndef RG_EH_FRAME_H
#define RG_EH_FRAME_H

#include "rule.h"

typedef enum { RG_FOUND, RG_NOT_FOUND, RG_UNREADABLE } rg_lookup;

typedef struct {
  uintptr_t index; /* .eh_frame_hdr */
  size_t index_size;
  uintptr_t mapped_start, mapped_end; /* Memory that is sure to stay readable, or zeros. */
} rg_eh_frame;

/*
 * Searches for the instruction at pc. If it is found, this sets the
 * rule's formulas and the start of the function.
 */
rg_lookup rg_read_eh_frame(const rg_eh_frame *tables, uintptr_t pc, rg_rule *rule,
                           uintptr_t *function_start);

#endif
