/* One step from a frame to its caller's, by the frame's rule. Safe in a signal handler. */
#ifndef RG_STEP_H
#define RG_STEP_H

#include "memory.h"
#include "rules.h"

/* What one walk has read so far. */
typedef struct {
  rg_module_view modules;
  /* This part of the stack is read from the copy, which may be the stack itself. */
  uintptr_t copy_start;
  size_t copy_size;
  const void *copy;
  rg_window window;
} rg_walk;

static inline void rg_walk_start(rg_walk *walk, uintptr_t copy_start, const void *copy,
                                 size_t copy_size) {
  walk->modules = (rg_module_view){0};
  walk->copy_start = copy_start;
  walk->copy_size = copy_size;
  walk->copy = copy;
  rg_window_clear(&walk->window);
}

/* Sanitizers would object to a word between the variables of a frame. */
__attribute__((no_sanitize("address", "thread"))) static inline uintptr_t rg_stack_word(
    uintptr_t address) {
  typedef uintptr_t __attribute__((aligned(1), may_alias)) any_word;
  return *(const any_word *)address;
}

bool rg_read_word(rg_walk *walk, uintptr_t address, uintptr_t *out);

typedef struct {
  rg_registers registers;
  rg_rule rule;
} rg_cursor;

typedef enum {
  RG_AT_CALLER,
  RG_OUTERMOST,
  RG_NULL_RETURN, /* How some coroutines end. It is no proof that the walk was right. */
  RG_LOST,        /* There is no table, or it needs a register that is not known. */
  RG_MISLED       /* The table leads to something that is not a return address. */
} rg_outcome;

/* Sets the caller's registers, and the frame's CFA if that can be found. */
rg_outcome rg_apply_rule(rg_walk *walk, const rg_rule *rule, const rg_registers *registers,
                         rg_registers *caller, uintptr_t *cfa);

/* Finds the rule for the cursor's registers, passing any signal frame. */
rg_outcome rg_arrive(rg_walk *walk, rg_cursor *cursor);

/* Does both. The cursor moves only with RG_AT_CALLER. */
rg_outcome rg_step(rg_walk *walk, rg_cursor *cursor, uintptr_t *cfa);

#endif
