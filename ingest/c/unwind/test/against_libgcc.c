/*
 * Preloaded into a program, this samples it and compares each stack with libgcc's. It also walks
 * each as if the thread were blocked, from the program counter and the stack pointer alone.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unwind.h>

#include "unwind/machine.h"
#include "unwind/modules.h"

typedef struct {
  uintptr_t pc;
  size_t count;
  uintptr_t starts[RG_STACK_FRAMES], stack_pointers[RG_STACK_FRAMES];
} reference;

static _Atomic long samples, complete, compared, equal, blocked_equal, scans, equal_scans, walk_ns;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *argument) {
  reference *stack = argument;
  uintptr_t pc = _Unwind_GetIP(context);
  if (pc && (stack->count > 0 || pc == stack->pc) && stack->count < RG_STACK_FRAMES) {
    stack->starts[stack->count] = _Unwind_GetRegionStart(context);
    stack->stack_pointers[stack->count++] = _Unwind_GetCFA(context);
  }
  return _URC_NO_REASON;
}

static bool is_equal(const rg_stack *stack, const reference *expected, bool by_address) {
  bool same = stack->complete && stack->count == expected->count;
  for (size_t i = 0; same && i < stack->count; i++) {
    const rg_frame *frame = &stack->frames[i];
    uintptr_t bias;
    same = rg_find_bias(rg_module_number(frame->function), &bias) &&
           bias + rg_function_address(frame->function) == expected->starts[i] &&
           (!by_address || i + 1 == stack->count ||
            frame->stack_address == expected->stack_pointers[i + 1]);
  }
  return same;
}

static long now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void sample(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  rg_frame frames[RG_STACK_FRAMES];
  rg_stack stack = {.frames = frames, .capacity = RG_STACK_FRAMES};
  long start_ns = now_ns();
  rg_unwind_context(context, &stack);
  walk_ns += now_ns() - start_ns;
  samples++;
  complete += stack.complete;

  rg_registers registers;
  rg_read_context((uintptr_t)context, true, &registers);
  reference expected = {.pc = registers.pc};
  _Unwind_Backtrace(note_frame, &expected);
  if (expected.count < 2) {
    return; /* libgcc stops in code without a table. */
  }
  compared++;
  equal += is_equal(&stack, &expected, true);
  rg_unwind_blocked(registers.pc, registers.values[RG_SP], NULL, 0, &stack);
  bool same = is_equal(&stack, &expected, false);
  blocked_equal += same;
  scans += stack.scanned;
  equal_scans += stack.scanned && same;
}

__attribute__((constructor)) static void start(void) {
  struct sigaction action = {.sa_sigaction = sample, .sa_flags = SA_SIGINFO | SA_RESTART};
  unsetenv("LD_PRELOAD");
  rg_unwind_start();
  _Unwind_Backtrace(note_frame, &(reference){0}); /* The first call initialises it. */
  sigaction(SIGPROF, &action, NULL);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

__attribute__((destructor)) static void report(void) {
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
  fprintf(stderr,
          "samples=%ld complete=%ld compared=%ld equal=%ld blocked_equal=%ld scans=%ld "
          "equal_scans=%ld mean_ns=%ld\n",
          samples, complete, compared, equal, blocked_equal, scans, equal_scans,
          samples ? walk_ns / samples : 0);
}
