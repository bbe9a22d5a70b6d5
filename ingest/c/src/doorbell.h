/* Wakes one thread. Unlike a condition variable, it may be rung from a signal handler. */
#ifndef RG_DOORBELL_H
#define RG_DOORBELL_H

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

typedef _Atomic uint32_t rg_doorbell;

static inline void rg_doorbell_ring(rg_doorbell *bell) {
  *bell = 1;
  syscall(SYS_futex, bell, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

/* Returns at once if it has rung since the last wait. */
static inline void rg_doorbell_await(rg_doorbell *bell, int64_t until_ns) {
  struct timespec until = rg_timespec(until_ns);
  syscall(SYS_futex, bell, FUTEX_WAIT_BITSET_PRIVATE, 0, &until, NULL, FUTEX_BITSET_MATCH_ANY);
  *bell = 0;
}

#endif
