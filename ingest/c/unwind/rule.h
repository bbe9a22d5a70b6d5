/* How to get from the frame at one address to its caller's. */
#ifndef RG_RULE_H
#define RG_RULE_H

#include "registers.h"
#include "stack.h"

/* Bases beside the registers. An undefined return address marks the outermost frame. */
enum { RG_CFA = 250, RG_CONSTANT, RG_UNDEFINED, RG_UNSUPPORTED };

typedef enum {
  RG_SUM,         /* base + offset */
  RG_LOAD,        /* *(base + offset) + addend */
  RG_ALIGNED,     /* ((base + offset) & -alignment) + addend */
  RG_ALIGNED_LOAD /* *(((base + offset) & -alignment) + addend) */
} rg_shape;

/* The DWARF expressions of compilers and of hand-written tables all reduce to these shapes. */
typedef struct {
  int32_t offset;
  int16_t addend;
  uint8_t base;
  unsigned shape : 2, alignment_bits : 6;
} rg_formula;

typedef enum {
  RG_HAS_TABLE,
  RG_NO_TABLE,
  RG_SIGNAL_RETURN,
  RG_COROUTINE_START, /* A return address that was planted, and not left by a call. */
  RG_NOT_CODE,
  RG_UNDECIDED /* It may be in a module that is being loaded. */
} rg_code_kind;

typedef struct {
  rg_function function;
  rg_formula cfa, return_address, fp, bp;
  rg_code_kind kind;
} rg_rule;

static inline bool rg_is_sum_of(rg_formula formula, unsigned base) {
  return formula.shape == RG_SUM && formula.base == base;
}

/* Whether the value is saved at the offset from the CFA. */
static inline bool rg_is_saved(rg_formula formula) {
  return formula.shape == RG_LOAD && formula.base == RG_CFA && formula.addend == 0;
}

#endif
