/*
 * A stack is full of return addresses that earlier calls have left in variables that were never
 * written. So a word counts only if the call before it can have led to the frame's function, and
 * the rules lead on from it through frames that do not contradict this.
 */
#include "scan.h"

#include "machine.h"

enum {
  WORD = sizeof(uintptr_t),
  MAX_BLIND_BYTES = 64 << 10, /* Above code without a table, which is searched at every sample. */
  MAX_FRAME_BYTES = 16 << 20, /* Fortran keeps whole arrays on the stack. */
  SAVED_REGISTER_BYTES = 64,
  TRIAL_FRAMES = 16,
};

typedef struct {
  rg_walk *walk;
  const rg_cursor *frame;
  bool lacks_register; /* The table is good, but the register that gives the CFA is not known. */
  bool lacks_link;     /* The return address is in a register that is not known. */
  bool needs_proof;    /* The stack may well end here, and another follow. */
  uintptr_t entry;     /* Where calls enter the function, or 0 if that is not known. */
  uintptr_t start;     /* Of the search. */
} search;

/* A function's cold part has a table of its own, but begins inside the function's frame. */
static uintptr_t entry_of(rg_walk *walk, const rg_cursor *frame) {
  rg_mapping mapping;
  if (frame->rule.kind != RG_HAS_TABLE ||
      !rg_find_mapping(&walk->modules, frame->registers.pc - !frame->registers.interrupted,
                       &mapping)) {
    return 0;
  }
  uintptr_t start = mapping.bias + rg_function_address(frame->rule.function);
  rg_rule first = rg_rule_at(&walk->modules, start, true);
  return rg_is_sum_of(first.cfa, RG_SP) && first.cfa.offset <= WORD ? start : 0;
}

/* The function that the call before a return address names, or 0. */
static uintptr_t callee_at(uintptr_t return_address) {
  uintptr_t target;
  return rg_follows_call(return_address, &target) && target ? rg_skip_stub(target) : 0;
}

/* Whether a caller has called the frame's function, although the frame below it is another's. */
static bool contradicts(const search *from, const rg_cursor *caller, rg_function below) {
  uintptr_t callee = callee_at(caller->registers.pc);
  return callee && rg_rule_at(&from->walk->modules, callee, true).function != below &&
         (callee == from->entry || rg_jumps_to(callee, from->entry));
}

/*
 * Whether the rules lead on from a caller. If it is in doubt, they must not meet the frame's
 * function or a call of it either: its true return address would then be further out.
 */
static bool leads_on(const search *from, rg_cursor caller, bool in_doubt) {
  for (int frames = 0; frames < (in_doubt ? RG_STACK_FRAMES : TRIAL_FRAMES); frames++) {
    rg_function below = caller.rule.function;
    if (in_doubt && below == from->frame->rule.function) {
      return false;
    }
    uintptr_t cfa;
    rg_outcome outcome = rg_step(from->walk, &caller, &cfa);
    if (outcome != RG_AT_CALLER) {
      return outcome == RG_OUTERMOST || outcome == RG_LOST;
    }
    if (in_doubt && contradicts(from, &caller, below)) {
      return false;
    }
  }
  return true;
}

static bool is_caller(const search *from, const rg_cursor *caller, uintptr_t slot) {
  uintptr_t callee = callee_at(caller->registers.pc);
  if (from->entry && callee == from->entry) {
    return leads_on(from, *caller, false);
  }
  if (from->needs_proof) {
    return false;
  }
  if (!from->entry) {
    /* Code without a table is entered by an indirect call, or by a call of such code. */
    return (!callee || from->frame->rule.kind == RG_HAS_TABLE || slot == from->start ||
            rg_rule_at(&from->walk->modules, callee, true).kind != RG_HAS_TABLE) &&
           leads_on(from, *caller, false);
  }
  /* In a frame of fixed size, only saved registers lie between its variables and this slot. */
  bool is_expected = from->lacks_register && slot - from->start < SAVED_REGISTER_BYTES;
  return (is_expected || !callee || rg_jumps_to(callee, from->entry)) &&
         leads_on(from, *caller, true);
}

/* Gives the unknown register the value that puts the return address in the slot. */
static bool step_through_slot(const search *from, uintptr_t slot, uintptr_t pc, rg_cursor *caller) {
  const rg_rule *rule = &from->frame->rule;
  /* In a realigned frame, GCC keeps a copy of the return address above the saved frame pointer. */
  uintptr_t base = rule->cfa.shape == RG_SUM
                       ? slot - (uintptr_t)rule->return_address.offset - (uintptr_t)rule->cfa.offset
                       : slot - WORD;
  *caller = *from->frame;
  rg_set_register(&caller->registers, rule->cfa.base, base);
  uintptr_t cfa;
  return rg_step(from->walk, caller, &cfa) == RG_AT_CALLER && caller->registers.pc == pc;
}

#ifdef __aarch64__
static bool is_caller_at(const search *from, uintptr_t sp, rg_cursor *caller) {
  rg_set_register(&caller->registers, RG_SP, sp);
  rg_cursor next = *caller;
  uintptr_t cfa;
  return caller->rule.return_address.base == RG_UNDEFINED ||
         (rg_step(from->walk, &next, &cfa) == RG_AT_CALLER && next.rule.kind == RG_HAS_TABLE &&
          leads_on(from, next, false));
}

/*
 * A return address may lie anywhere in a frame, and so does not tell the caller's stack pointer.
 * The caller's frame pointer does. In code without one, each stack pointer is tried.
 */
static bool place_caller(const search *from, uintptr_t pc, uintptr_t fp, uintptr_t lowest_sp,
                         rg_cursor *caller) {
  const rg_rule *rule = &caller->rule;
  caller->rule = rg_rule_at(&from->walk->modules, pc, false);
  if (rule->kind != RG_HAS_TABLE) {
    return false;
  }
  bool needs_sp = rg_is_sum_of(rule->cfa, RG_SP);
  uintptr_t sp =
      needs_sp ? fp - (uintptr_t)rule->fp.offset - (uintptr_t)rule->cfa.offset : lowest_sp;
  rg_set_position(&caller->registers, pc, sp, false);
  rg_set_register(&caller->registers, RG_FP, fp);
  if (rg_is_saved(rule->fp) && sp >= lowest_sp && fp >= sp && is_caller_at(from, sp, caller)) {
    return true;
  }
  rg_set_position(&caller->registers, pc, lowest_sp, false);
  for (sp = (lowest_sp + 15) / 16 * 16; needs_sp && sp - lowest_sp < MAX_BLIND_BYTES; sp += 16) {
    if (is_caller_at(from, sp, caller)) {
      return true;
    }
  }
  return !needs_sp;
}

static bool return_through_slot(const search *from, uintptr_t slot, uintptr_t pc,
                                rg_cursor *caller) {
  uintptr_t fp;
  return rg_read_word(from->walk, slot - WORD, &fp) &&
         place_caller(from, pc, fp, slot + WORD, caller);
}

/* A leaf without a table: a stub that has no frame, or assembly that has one. */
static bool return_through_link(const search *from, rg_cursor *caller) {
  const rg_registers *registers = &from->frame->registers;
  if (!rg_is_known(registers, RG_LR) || from->frame->rule.kind == RG_HAS_TABLE) {
    return false;
  }
  uintptr_t pc = rg_plain_address(registers->values[RG_LR]), sp = registers->values[RG_SP];
  uintptr_t fp = registers->values[RG_FP];
  /* It may have made a frame record, which then holds the caller's frame pointer. */
  uintptr_t saved_link;
  if (rg_read_word(from->walk, fp + WORD, &saved_link) && rg_plain_address(saved_link) == pc) {
    sp = fp + 2 * WORD;
    rg_read_word(from->walk, fp, &fp);
  }
  return place_caller(from, pc, fp, sp, caller);
}
#else
static bool return_through_slot(const search *from, uintptr_t slot, uintptr_t pc,
                                rg_cursor *caller) {
  rg_set_position(&caller->registers, pc, slot + WORD, false);
  /* Stacks are aligned to 16 bytes at a call. */
  return slot % 16 == WORD && rg_arrive(from->walk, caller) == RG_AT_CALLER &&
         caller->rule.kind == RG_HAS_TABLE;
}

static bool return_through_link(const search *from, rg_cursor *caller) {
  (void)from, (void)caller;
  return false;
}
#endif

static search plan(rg_walk *walk, const rg_cursor *frame, rg_outcome failure) {
  const rg_rule *rule = &frame->rule;
  search from = {walk, frame, .needs_proof = failure == RG_NULL_RETURN,
                 .start = frame->registers.values[RG_SP]};
  if (rule->kind == RG_HAS_TABLE && failure == RG_LOST) {
    from.lacks_link = rule->return_address.base < RG_REGISTERS;
    from.lacks_register = rule->cfa.base < RG_REGISTERS && rg_is_saved(rule->return_address) &&
                          !rg_is_known(&frame->registers, rule->cfa.base);
  }
  if (from.lacks_link) {
    from.start += rg_is_sum_of(rule->cfa, RG_SP) ? (uintptr_t)rule->cfa.offset : 0;
  } else {
    from.entry = entry_of(walk, frame);
  }
  if (from.lacks_register && from.entry) {
    from.start += rg_local_bytes(from.entry, frame->registers.pc);
  }
  return from;
}

/* Only the call that entered it tells which function a frame without a known pc belongs to. */
static rg_frame frame_called_by(rg_walk *walk, const rg_cursor *caller, uintptr_t cfa) {
  uintptr_t callee = callee_at(caller->registers.pc);
  return (rg_frame){callee ? rg_rule_at(&walk->modules, callee, true).function : 0, cfa};
}

bool rg_scan(rg_walk *walk, rg_cursor *cursor, rg_outcome failure, uintptr_t *cfa,
             rg_frame *skipped) {
  search from = plan(walk, cursor, failure);
  rg_cursor caller;
  *skipped = (rg_frame){0};
  if (return_through_link(&from, &caller)) {
    *cfa = caller.registers.values[RG_SP];
    *cursor = caller;
    return true;
  }
  size_t limit = from.lacks_register ? MAX_FRAME_BYTES : MAX_BLIND_BYTES;
  uintptr_t word;
  for (uintptr_t slot = from.start; slot - from.start < limit && rg_read_word(walk, slot, &word);
       slot += WORD) {
    uintptr_t pc = rg_plain_address(word);
    rg_mapping mapping;
    if (pc < RG_PAGE_BYTES || !rg_find_mapping(&walk->modules, pc - 1, &mapping)) {
      continue;
    }
    if ((from.lacks_register ? step_through_slot(&from, slot, pc, &caller)
                             : return_through_slot(&from, slot, pc, &caller)) &&
        is_caller(&from, &caller, slot)) {
      *cfa = caller.registers.values[RG_SP];
      if (from.lacks_link) {
        *skipped = frame_called_by(walk, &caller, *cfa);
        *cfa = from.start;
      }
      *cursor = caller;
      return true;
    }
  }
  return false;
}
