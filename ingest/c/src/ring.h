/* The time ranges on their way from a tree's owner to the flusher. Neither waits for the other. */
#ifndef RG_RING_H
#define RG_RING_H

#include "timer.h"

enum { RG_RING_CAPACITY = 16384 };

/* What the two share about one call path. */
typedef struct {
  /* The calls that found the ring full, joined: from when to when, and their time ever. */
  _Atomic int64_t joined_start_ns, joined_end_ns, joined_ns;

  /* The flusher writes these. */
  _Atomic int64_t sent_until_ns;
  int64_t sent_joined_ns;
} rg_path_ranges;

typedef struct {
  struct rankgrove_path *node;
  int64_t start_ns, end_ns;
} rg_range;

typedef struct {
  _Atomic uint64_t added, taken;
  rg_range ranges[RG_RING_CAPACITY];
} rg_ring;

static inline void rg_ring_add(rg_ring *ring, rg_range range, rg_path_ranges *path) {
  uint64_t added = RG_OWN(ring->added);
  if (added - RG_LOAD(ring->taken) < RG_RING_CAPACITY) {
    ring->ranges[added % RG_RING_CAPACITY] = range;
    RG_STORE(ring->added, added + 1);
    return;
  }
  if (RG_OWN(path->joined_end_ns) <= RG_LOAD(path->sent_until_ns)) {
    RG_STORE(path->joined_start_ns, range.start_ns);
  }
  RG_ADD(path->joined_ns, range.end_ns - range.start_ns);
  RG_STORE(path->joined_end_ns, range.end_ns);
}

#endif
