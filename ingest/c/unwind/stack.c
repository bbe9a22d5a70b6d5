#include "stack.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

#include "frames.h"
#include "machine.h"
#include "scan.h"

/* Bounds the time of a walk over a stack that is garbage. A build with frame pointers needs one. */
enum { MAX_SCANS = 16 };

enum { MAX_DIRECT_STACK_BYTES = 64 << 20 };

static struct {
  _Atomic uintptr_t top;
  size_t size;
} main_stack;

static void start(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) == 0) {
    /* Arguments and environment may take a quarter. */
    rlim_t half = limit.rlim_cur / 2;
    main_stack.size = half < MAX_DIRECT_STACK_BYTES ? (size_t)half : MAX_DIRECT_STACK_BYTES;
    main_stack.top = getauxval(AT_RANDOM);
  }
  rg_modules_start();
}

void rg_unwind_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}

/* Adds the frames from the first whose pc is first_pc, or all if that is 0. */
static bool add_frames(rg_walk *walk, rg_cursor *cursor, uintptr_t first_pc, rg_stack *stack) {
  if (rg_arrive(walk, cursor) != RG_AT_CALLER) {
    return false;
  }
  for (int walked = 0, scans = 0; walked < RG_MAX_WALKED_FRAMES; walked++) {
    first_pc = cursor->registers.pc == first_pc ? 0 : first_pc;
    uintptr_t sp = cursor->registers.values[RG_SP];
    rg_frame frame = {cursor->rule.function, sp}, skipped = {0};
    rg_outcome outcome = rg_step(walk, cursor, &frame.stack_address);
    if (outcome != RG_AT_CALLER && outcome != RG_OUTERMOST) {
      frame.stack_address = outcome == RG_NULL_RETURN ? frame.stack_address : sp;
      if (scans++ < MAX_SCANS && !walk->modules.outdated &&
          rg_scan(walk, cursor, outcome, &frame.stack_address, &skipped)) {
        stack->scanned = true;
        outcome = RG_AT_CALLER;
      }
    }
    if (!first_pc) {
      rg_frames_add(stack, frame);
      if (skipped.function) {
        rg_frames_add(stack, skipped);
      }
    }
    if (outcome != RG_AT_CALLER) {
      return !first_pc && (outcome == RG_OUTERMOST || outcome == RG_NULL_RETURN);
    }
  }
  return false;
}

/*
 * The main thread's stack is read directly, since a sample's first system call can cost more than
 * all the rest. Its top holds the kernel's random bytes, and nothing else is mapped so close below.
 */
static void start_own_walk(rg_walk *walk, uintptr_t sp) {
  uintptr_t top = atomic_load_explicit(&main_stack.top, memory_order_acquire);
  bool is_main = sp < top && top - sp < main_stack.size;
  rg_walk_start(walk, sp, (const void *)sp, is_main ? top - sp : 0);
}

void rg_unwind_context(const void *context, rg_stack *stack) {
  rg_walk walk;
  rg_cursor cursor;
  rg_frames_begin(stack);
  if (rg_read_context((uintptr_t)context, true, &cursor.registers)) {
    start_own_walk(&walk, cursor.registers.values[RG_SP]);
    rg_frames_end(stack, add_frames(&walk, &cursor, 0, stack));
  }
}

__attribute__((noinline)) void rg_unwind_here(const void *return_address, rg_stack *stack) {
  rg_walk walk;
  rg_cursor cursor;
  const void *first = return_address ? return_address : __builtin_return_address(0);
  rg_registers_at(rg_this_position(), true, &cursor.registers);
  start_own_walk(&walk, cursor.registers.values[RG_SP]);
  rg_frames_begin(stack);
  rg_frames_end(stack, add_frames(&walk, &cursor, rg_plain_address((uintptr_t)first), stack));
}

void rg_unwind_blocked(uintptr_t pc, uintptr_t sp, const void *copy, size_t copy_size,
                       rg_stack *stack) {
  rg_walk walk;
  rg_cursor cursor;
  rg_walk_start(&walk, sp, copy, copy_size);
  rg_set_position(&cursor.registers, pc, sp, true);
  rg_frames_begin(stack);
  rg_frames_end(stack, add_frames(&walk, &cursor, 0, stack));
}

static bool is_startup(rg_function function) {
  unsigned number = rg_module_number(function);
  const rg_module *module = rg_module_numbered(number);
  uintptr_t bias;
  return module &&
         (module->is_c_library || (module->is_program && rg_find_bias(number, &bias) &&
                                   bias + rg_function_address(function) == getauxval(AT_ENTRY)));
}

void rg_stack_drop_startup(rg_stack *stack) {
  while (stack->complete && stack->count > 0 &&
         is_startup(stack->frames[stack->count - 1].function)) {
    stack->count--;
  }
}
