#ifndef RG_EXPRESSION_H
#define RG_EXPRESSION_H

#include "dwarf.h"
#include "rule.h"

typedef enum { RG_GIVES_CFA, RG_GIVES_VALUE, RG_GIVES_ADDRESS } rg_expression_use;

/*
 * Reads the block of a DWARF expression, and reduces it to a formula for one program counter. That
 * makes the expression of a procedure linkage table a plain sum.
 */
rg_formula rg_read_expression(rg_dwarf *in, rg_expression_use use, uintptr_t pc);

/* RG_UNSUPPORTED if the numbers do not fit. */
rg_formula rg_formula_of(rg_shape shape, uint64_t base, uint64_t offset);

#endif
