#include "step.h"

#include "machine.h"

enum { MAX_NESTED_SIGNALS = 64 };

bool rg_read_word(rg_walk *walk, uintptr_t address, uintptr_t *out) {
  uintptr_t offset = address - walk->copy_start;
  if (offset < walk->copy_size && walk->copy_size - offset >= sizeof *out) {
    *out = rg_stack_word((uintptr_t)walk->copy + offset);
    return true;
  }
  return rg_window_read(&walk->window, address, out, sizeof *out);
}

static rg_outcome evaluate(rg_walk *walk, rg_formula formula, const rg_registers *registers,
                           uintptr_t cfa, uintptr_t *out) {
  if (formula.base != RG_CFA && !rg_is_known(registers, formula.base)) {
    return RG_LOST;
  }
  uintptr_t value = formula.base == RG_CFA ? cfa : registers->values[formula.base];
  value += (uintptr_t)formula.offset;
  if (formula.shape == RG_ALIGNED || formula.shape == RG_ALIGNED_LOAD) {
    value = (value >> formula.alignment_bits << formula.alignment_bits) + (uintptr_t)formula.addend;
  }
  if ((formula.shape == RG_LOAD || formula.shape == RG_ALIGNED_LOAD) &&
      !rg_read_word(walk, value, &value)) {
    return RG_MISLED;
  }
  *out = formula.shape == RG_LOAD ? value + (uintptr_t)formula.addend : value;
  return RG_AT_CALLER;
}

rg_outcome rg_apply_rule(rg_walk *walk, const rg_rule *rule, const rg_registers *registers,
                         rg_registers *caller, uintptr_t *cfa) {
  if (rule->kind != RG_HAS_TABLE) {
    return RG_LOST;
  }
  rg_outcome outcome = evaluate(walk, rule->cfa, registers, 0, cfa);
  if (rule->return_address.base == RG_UNDEFINED) {
    return RG_OUTERMOST;
  }
  if (outcome != RG_AT_CALLER) {
    return outcome;
  }
  /* Only a leaf has no frame, and only through a saved pointer can a walk get to another stack. */
  uintptr_t sp = registers->values[RG_SP], value;
  if (*cfa == sp ? !registers->interrupted : *cfa < sp && rg_is_sum_of(rule->cfa, RG_SP)) {
    return RG_MISLED;
  }
  outcome = evaluate(walk, rule->return_address, registers, *cfa, &value);
  if (outcome != RG_AT_CALLER) {
    return outcome;
  }
  rg_set_position(caller, rg_plain_address(value), *cfa, false);
  if (evaluate(walk, rule->fp, registers, *cfa, &value) == RG_AT_CALLER) {
    rg_set_register(caller, RG_FP, value);
  }
  if (evaluate(walk, rule->bp, registers, *cfa, &value) == RG_AT_CALLER) {
    rg_set_register(caller, RG_BP, value);
  }
  if (caller->pc) {
    return RG_AT_CALLER;
  }
  /* A wrong table mostly says that its function has no frame, and such a function is a leaf. */
  return registers->interrupted || *cfa - sp <= sizeof sp ? RG_MISLED : RG_NULL_RETURN;
}

rg_outcome rg_arrive(rg_walk *walk, rg_cursor *cursor) {
  rg_registers *registers = &cursor->registers;
  for (int signals = 0; signals < MAX_NESTED_SIGNALS; signals++) {
    cursor->rule = rg_rule_at(&walk->modules, registers->pc, registers->interrupted);
    switch (cursor->rule.kind) {
      case RG_HAS_TABLE:
      case RG_NO_TABLE:
        return RG_AT_CALLER;
      case RG_COROUTINE_START:
        return RG_OUTERMOST;
      case RG_UNDECIDED:
        return RG_LOST;
      case RG_NOT_CODE:
        return RG_MISLED;
      case RG_SIGNAL_RETURN:
        if (!rg_read_context(rg_signal_context(registers->values[RG_SP]), false, registers)) {
          return RG_MISLED;
        }
    }
  }
  return RG_MISLED;
}

rg_outcome rg_step(rg_walk *walk, rg_cursor *cursor, uintptr_t *cfa) {
  rg_cursor caller;
  rg_outcome outcome =
      rg_apply_rule(walk, &cursor->rule, &cursor->registers, &caller.registers, cfa);
  if (outcome == RG_AT_CALLER && (outcome = rg_arrive(walk, &caller)) == RG_AT_CALLER) {
    *cursor = caller;
  }
  return outcome;
}
