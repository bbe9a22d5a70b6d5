#include "observer.h"

#include <stdlib.h>

#include "blocked.h"
#include "cpu_clock.h"
#include "samples.h"
#include "task_files.h"
#include "unwind/stack.h"

/*
 * Waking costs more than anything else in sampling. So while no thread blocks or wakes, the pauses
 * grow to a small part of the time for which that has been so.
 */
enum { QUIET_TIME_PER_PAUSE = 16, LONGEST_PAUSE_MS = 40 };

/* However many threads there are, looking at them takes no more than this share of one CPU. */
enum { CPU_PERCENT = 2 };

enum { COLLECT_MS = 50 };

static int64_t sample_period_ns;

/* It varies by a quarter, or a program with a period of its own might always be seen in one phase.
 */
static int64_t pause_ns(int64_t quiet_ns, int64_t cost_ns, unsigned *seed) {
  int64_t wanted_ns = rg_min(rg_max(sample_period_ns, quiet_ns / QUIET_TIME_PER_PAUSE),
                             LONGEST_PAUSE_MS * RG_NS_PER_MS);
  return rg_max(wanted_ns, cost_ns * 100 / CPU_PERCENT) * (75 + rand_r(seed) % 51) / 100;
}

static void observe(rg_background *self) {
  rg_leave_shared_descriptors();
  unsigned seed = (unsigned)self->id;
  int64_t changed_ns = rg_now_ns(), collect_ns = changed_ns, look_ns = changed_ns, cost_ns = 0;
  while (!self->must_stop) {
    if (rg_now_ns() >= look_ns) {
      int64_t cpu_ns = rg_cpu_clock_ns(CLOCK_THREAD_CPUTIME_ID);
      changed_ns = rg_sample_blocked_threads() ? rg_now_ns() : changed_ns;
      /* The first sight of a library costs much more than the next. A mean spreads that. */
      cost_ns += (rg_cpu_clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns - cost_ns) / 8;
      look_ns = rg_now_ns() + pause_ns(rg_now_ns() - changed_ns, cost_ns, &seed);
    }
    if (rg_now_ns() >= collect_ns) {
      rg_unwind_refresh();
      rg_collect_samples();
      collect_ns = rg_now_ns() + COLLECT_MS * RG_NS_PER_MS;
    }
    rg_doorbell_await(&self->doorbell, rg_min(look_ns, collect_ns + COLLECT_MS * RG_NS_PER_MS));
  }
}

rg_background *rg_observer_new(int64_t period_ns) {
  static rg_background observer = {.name = "rankgrove-look", .run = observe};
  sample_period_ns = period_ns;
  return &observer;
}
