#include "expression.h"

#include "machine.h"

/* DW_OP_* */
enum {
  DEREF = 0x06,
  CONST1U = 0x08,
  CONST8S = 0x0F,
  CONSTU = 0x10,
  CONSTS = 0x11,
  DUP = 0x12,
  DROP = 0x13,
  AND = 0x1A,
  MINUS = 0x1C,
  MUL = 0x1E,
  PLUS = 0x22,
  PLUS_UCONST = 0x23,
  SHL = 0x24,
  GE = 0x2A,
  LIT0 = 0x30,
  BREG0 = 0x70,
  BREGX = 0x92,
  NOP = 0x96,
};

enum { MAX_TERMS = 6, NUMBERED_OPERATIONS = 32 };

/* A formula with room for any number. A constant is its offset. */
typedef struct {
  uint64_t offset, addend;
  uint8_t base, shape, alignment_bits;
} term;

static const term unsupported = {.base = RG_UNSUPPORTED};

rg_formula rg_formula_of(rg_shape shape, uint64_t base, uint64_t offset) {
  if ((base >= RG_REGISTERS && base != RG_CFA) || (int64_t)offset != (int32_t)offset) {
    return (rg_formula){.base = RG_UNSUPPORTED};
  }
  return (rg_formula){.offset = (int32_t)offset, .base = (uint8_t)base, .shape = shape};
}

static term constant(uint64_t value) {
  return (term){.offset = value, .base = RG_CONSTANT};
}

static term plus(term value, uint64_t amount) {
  *(value.shape == RG_SUM ? &value.offset : &value.addend) += amount;
  return value.shape == RG_ALIGNED_LOAD ? unsupported : value;
}

static term loaded(term address) {
  if (address.base == RG_CONSTANT || (address.shape != RG_SUM && address.shape != RG_ALIGNED)) {
    return unsupported;
  }
  address.shape = address.shape == RG_SUM ? RG_LOAD : RG_ALIGNED_LOAD;
  return address;
}

static term combined(unsigned operation, term left, term right) {
  if (operation == PLUS && left.base == RG_CONSTANT) {
    return plus(right, left.offset);
  }
  if (right.base != RG_CONSTANT) {
    return unsupported;
  }
  uint64_t a = left.offset, b = right.offset;
  if (operation == PLUS || operation == MINUS) {
    return plus(left, operation == PLUS ? b : -b);
  }
  if (left.base != RG_CONSTANT) {
    bool aligns = operation == AND && left.shape == RG_SUM && b != 0 && (-b & (-b - 1)) == 0;
    return aligns ? (term){a, 0, left.base, RG_ALIGNED, (uint8_t)__builtin_ctzll(b)} : unsupported;
  }
  switch (operation) {
    case AND:
      return constant(a & b);
    case MUL:
      return constant(a * b);
    case SHL:
      return constant(b < 64 ? a << b : 0);
    case GE:
      return constant((int64_t)a >= (int64_t)b);
    default:
      return unsupported;
  }
}

static term register_plus(uint64_t number, uint64_t offset, uintptr_t pc) {
  if (number < RG_REGISTERS) {
    return (term){.offset = offset, .base = (uint8_t)number};
  }
  uint64_t value = rg_constant_register(number, pc);
  return value ? constant(value + offset) : unsupported;
}

/* False unless the operation only pushes a term. */
static bool read_operand(rg_dwarf *in, unsigned operation, uintptr_t pc, term *out) {
  if (operation - LIT0 < NUMBERED_OPERATIONS) {
    *out = constant(operation - LIT0);
  } else if (operation - BREG0 < NUMBERED_OPERATIONS || operation == BREGX) {
    uint64_t number = operation == BREGX ? rg_dwarf_uleb(in) : operation - BREG0;
    *out = register_plus(number, rg_dwarf_sleb(in), pc);
  } else if (operation >= CONST1U && operation <= CONST8S) {
    size_t size = (size_t)1 << (operation - CONST1U) / 2;
    *out = constant(operation % 2 ? rg_dwarf_signed(in, size) : rg_dwarf_unsigned(in, size));
  } else if (operation == CONSTU || operation == CONSTS) {
    *out = constant(operation == CONSTU ? rg_dwarf_uleb(in) : rg_dwarf_sleb(in));
  } else {
    return false;
  }
  return true;
}

static term evaluate(rg_dwarf *in, uintptr_t end, bool starts_with_cfa, uintptr_t pc) {
  term terms[MAX_TERMS + 1] = {{.base = RG_CFA}};
  size_t count = starts_with_cfa;
  while (!in->failed && in->at < end && count < MAX_TERMS) {
    unsigned operation = (unsigned)rg_dwarf_unsigned(in, 1);
    if (read_operand(in, operation, pc, &terms[count])) {
      count++;
      continue;
    }
    if (count == 0) {
      return unsupported;
    }
    term *top = &terms[count - 1];
    if (operation == DEREF) {
      *top = loaded(*top);
    } else if (operation == PLUS_UCONST) {
      *top = plus(*top, rg_dwarf_uleb(in));
    } else if (operation == DUP) {
      terms[count++] = *top;
    } else if (operation == DROP) {
      count--;
    } else if (operation != NOP) {
      if (count < 2 || (top[-1] = combined(operation, top[-1], *top)).base == RG_UNSUPPORTED) {
        return unsupported;
      }
      count--;
    }
  }
  return count > 0 && in->at == end ? terms[count - 1] : unsupported;
}

rg_formula rg_read_expression(rg_dwarf *in, rg_expression_use use, uintptr_t pc) {
  uintptr_t end = rg_dwarf_block(in);
  term result = evaluate(in, end, use != RG_GIVES_CFA, pc);
  in->at = end;
  if (use == RG_GIVES_ADDRESS) {
    result = loaded(result);
  }
  if ((int64_t)result.addend != (int16_t)result.addend) {
    result = unsupported;
  }
  rg_formula formula = rg_formula_of(result.shape, result.base, result.offset);
  formula.addend = (int16_t)result.addend;
  formula.alignment_bits = result.alignment_bits;
  return formula;
}
