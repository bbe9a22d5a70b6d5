#include "blocked.h"

#include <stdlib.h>
#include <string.h>

#include "cpu_clock.h"
#include "task_files.h"
#include "thread_table.h"
#include "unwind/memory.h"
#include "unwind/stack.h"

/* The inner frames, which change first when the thread wakes. The outer ones are read in place. */
enum { COPIED_STACK_BYTES = 8192 };

/* Time that looks have missed, or billed too early, is made up for later, but not much later. */
enum { MAX_OWED_LOOKS = 20 };

/*
 * The looks tell where a thread blocks, but not how much: when this thread shares its CPU, it runs
 * just when the other does not. So the amount comes from the kernel's accounts, as the time in
 * which the thread neither had a CPU nor waited for one.
 */
typedef struct {
  uint64_t serial;
  int64_t looked_ns, cpu_ns;
  bool is_blocked;
  int64_t accounted_ns; /* The wall clock less the CPU and queue times, when last read. */
  int64_t owed_ns;      /* Blocked by the accounts, less what was handed over. */
  rg_stack stack;       /* Where it is blocked. The frames are on the heap. */
} watched_thread;

static watched_thread watched[RG_MAX_SAMPLED_THREADS];

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
  return value < low ? low : value > high ? high : value;
}

static void keep_stack(watched_thread *thread, rg_stack stack) {
  size_t bytes = stack.count * sizeof *stack.frames;
  free(thread->stack.frames);
  thread->stack = stack;
  thread->stack.capacity = stack.count;
  if (bytes > 0 && (thread->stack.frames = malloc(bytes))) {
    memcpy(thread->stack.frames, stack.frames, bytes);
  } else {
    thread->stack = (rg_stack){0};
  }
}

/* A thread's accounts start at zero with the thread. Those of the main thread began earlier. */
static void start_watching(watched_thread *thread, const rg_sampled_thread *sampled, int64_t now_ns,
                           int64_t cpu_ns) {
  free(thread->stack.frames);
  *thread = (watched_thread){.serial = sampled->serial,
                             .looked_ns = sampled->started_ns,
                             .accounted_ns = sampled->started_ns};
  if (sampled->id == getpid()) {
    thread->accounted_ns = now_ns - cpu_ns - rg_task_queued_ns(sampled->id);
  }
}

/* False unless the thread was blocked all the while that its stack was read. */
static bool find_stack(watched_thread *thread, const rg_sampled_thread *sampled) {
  rg_blocked_at place;
  if (!rg_task_is_blocked(sampled->id, &place)) {
    return false;
  }
  unsigned char copy[COPIED_STACK_BYTES];
  bool has_stack = place.sp != 0 && rg_wants_stack(sampled->tree);
  size_t copied = has_stack ? rg_read_some(place.sp, copy, sizeof copy) : 0;
  if (rg_cpu_clock_ns(rg_cpu_clock_of(sampled->id, RG_USER_AND_SYSTEM_TIME)) != thread->cpu_ns) {
    return false;
  }
  rg_frame frames[RG_STACK_FRAMES];
  rg_stack stack = {.frames = frames, .capacity = RG_STACK_FRAMES};
  if (has_stack) {
    rg_unwind_blocked(place.pc, place.sp, copy, copied, &stack);
  }
  keep_stack(thread, stack);
  return true;
}

/* For a thread that is found blocked anew, when its queue time is up to date. */
static int64_t settle_accounts(watched_thread *thread, pid_t id, int64_t elapsed_ns) {
  int64_t queued_ns = rg_task_queued_ns(id);
  if (queued_ns < 0) {
    return elapsed_ns;
  }
  int64_t accounted_ns = thread->looked_ns - thread->cpu_ns - queued_ns;
  int64_t limit_ns = MAX_OWED_LOOKS * elapsed_ns;
  thread->owed_ns =
      clamp(thread->owed_ns + accounted_ns - thread->accounted_ns, -limit_ns, limit_ns);
  thread->accounted_ns = accounted_ns;
  return clamp(thread->owed_ns, 0, 2 * elapsed_ns);
}

static bool look_at(watched_thread *thread, const rg_sampled_thread *sampled) {
  int64_t cpu_ns = rg_cpu_clock_ns(rg_cpu_clock_of(sampled->id, RG_USER_AND_SYSTEM_TIME));
  int64_t now_ns = rg_now_ns();
  if (cpu_ns < 0) {
    return false;
  }
  if (thread->serial != sampled->serial) {
    start_watching(thread, sampled, now_ns, cpu_ns);
  }
  int64_t elapsed_ns = now_ns - thread->looked_ns, ran_ns = cpu_ns - thread->cpu_ns;
  bool was_blocked = thread->is_blocked, is_unmoved = was_blocked && ran_ns == 0;
  thread->looked_ns = now_ns;
  thread->cpu_ns = cpu_ns;
  /* A thread that has run nearly all the time costs no more than reading its clock. */
  thread->is_blocked =
      is_unmoved || (llabs(elapsed_ns - ran_ns) > elapsed_ns / 16 && find_stack(thread, sampled));
  if (thread->is_blocked) {
    int64_t blocked_ns = is_unmoved ? elapsed_ns : settle_accounts(thread, sampled->id, elapsed_ns);
    thread->owed_ns -= blocked_ns;
    if (blocked_ns > 0) {
      rg_add_blocked_sample(sampled->tree, &thread->stack, blocked_ns);
    }
  }
  return !is_unmoved && (was_blocked || thread->is_blocked);
}

bool rg_sample_blocked_threads(void) {
  bool has_changed = false;
  for (int slot = 0; slot < rg_thread_table_end(); slot++) {
    rg_sampled_thread sampled;
    if (rg_thread_table_read(slot, &sampled)) {
      has_changed |= look_at(&watched[slot], &sampled);
    }
  }
  return has_changed;
}
