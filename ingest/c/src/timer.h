/*
 * The running totals of one call path on one thread. Only that thread writes them. A reader tries
 * again while the version is odd or has moved, so the writer never waits for it.
 */
#ifndef RG_TIMER_H
#define RG_TIMER_H

#include <stdatomic.h>
#include <stdbool.h>

#include "clock.h"

#define RG_LOAD(field) atomic_load_explicit(&(field), memory_order_acquire)
#define RG_STORE(field, value) atomic_store_explicit(&(field), value, memory_order_release)

/* For a field that only the calling thread writes, which needs no locked instruction. */
#define RG_OWN(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define RG_ADD(field, amount) RG_STORE(field, RG_OWN(field) + (amount))

typedef struct {
  _Atomic uint64_t version;
  _Atomic int64_t entered_ns; /* 0 while closed. */
  _Atomic int64_t laps, laps_ns, abandoned_ns, shortest_ns, longest_ns;
  _Atomic double squares_ns;
  _Atomic int64_t bytes_sent, bytes_received;
} rg_timer;

/* The totals at one moment. Only total_ns includes a call that is still open. */
typedef struct {
  bool open;
  int64_t total_ns, laps, laps_ns, shortest_ns, longest_ns;
  double squares_ns;
  int64_t bytes_sent, bytes_received;
  int64_t samples;             /* Only in a combined tree. */
  int64_t entered_ns, read_ns; /* Of the open call. */
} rg_reading;

static inline void rg_timer_start(rg_timer *timer, int64_t now_ns) {
  RG_STORE(timer->entered_ns, now_ns);
}

static inline void rg_timer_stop(rg_timer *timer, int64_t now_ns) {
  int64_t ns = now_ns - RG_OWN(timer->entered_ns);
  RG_ADD(timer->version, 1);
  RG_STORE(timer->entered_ns, 0);
  if (ns < RG_OWN(timer->shortest_ns) || RG_OWN(timer->laps) == 0) {
    RG_STORE(timer->shortest_ns, ns);
  }
  if (ns > RG_OWN(timer->longest_ns)) {
    RG_STORE(timer->longest_ns, ns);
  }
  RG_ADD(timer->laps, 1);
  RG_ADD(timer->laps_ns, ns);
  RG_ADD(timer->squares_ns, (double)ns * (double)ns);
  RG_ADD(timer->version, 1);
}

/* Keeps the time of a call that will never finish, without counting a lap. */
static inline void rg_timer_abandon(rg_timer *timer, int64_t now_ns) {
  RG_ADD(timer->version, 1);
  RG_ADD(timer->abandoned_ns, now_ns - RG_OWN(timer->entered_ns));
  RG_STORE(timer->entered_ns, 0);
  RG_ADD(timer->version, 1);
}

static inline void rg_timer_add_bytes(rg_timer *timer, int64_t sent, int64_t received) {
  if (sent | received) {
    RG_ADD(timer->bytes_sent, sent);
    RG_ADD(timer->bytes_received, received);
  }
}

/* From any thread. Fails if the writer got in the way. */
static inline bool rg_timer_read(rg_timer *timer, rg_reading *reading) {
  uint64_t version = RG_LOAD(timer->version);
  int64_t entered_ns = RG_LOAD(timer->entered_ns);
  rg_reading seen = {.open = entered_ns != 0,
                     .laps = RG_LOAD(timer->laps),
                     .laps_ns = RG_LOAD(timer->laps_ns),
                     .shortest_ns = RG_LOAD(timer->shortest_ns),
                     .longest_ns = RG_LOAD(timer->longest_ns),
                     .squares_ns = RG_LOAD(timer->squares_ns),
                     .bytes_sent = RG_LOAD(timer->bytes_sent),
                     .bytes_received = RG_LOAD(timer->bytes_received)};
  seen.total_ns = seen.laps_ns + RG_LOAD(timer->abandoned_ns);
  if (seen.open) {
    seen.entered_ns = entered_ns;
    seen.read_ns = rg_now_ns();
    seen.total_ns += seen.read_ns - entered_ns;
  }
  if (version % 2 != 0 || version != RG_LOAD(timer->version)) {
    return false;
  }
  *reading = seen;
  return true;
}

#endif
