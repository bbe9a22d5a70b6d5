/* The time ranges on their way from a tree's owner to the flusher. Neither waits for the other. */
#ifndef RG_RING_H
#define RG_RING_H

#include "timer.h"

/*
 * Once half the ring is in use, calls are joined until they have taken a least time, which doubles
 * as the ring fills further. It reaches hours before the ring is full.
 */
enum { RG_RING_CAPACITY = 16384, RG_FIRST_JOINED_NS = 8000, RG_RANGES_PER_DOUBLING = 256 };

typedef struct {
  struct rankgrove_path *node;
  int64_t start_ns, end_ns;
} rg_range;

/* More than the kernel's ticks in a flush of the usual length. */
enum { RG_POLL_NOTE_CAPACITY = 2048 };

/* How many ranges of MPI calls a thread may still send. Starts as zeros. For the flusher only. */
typedef struct {
  int64_t until_ns;
  double spent;
  bool is_exceeded;
} rg_range_budget;

typedef struct {
  _Atomic uint64_t added, taken;
  _Atomic uint64_t notes_added, notes_taken;
  rg_range_budget budget;
  rg_range ranges[RG_RING_CAPACITY];
  rg_range poll_notes[RG_POLL_NOTE_CAPACITY];
} rg_ring;

/* The time of a category's calls that is in no range yet. Only the tree's owner writes it. */
typedef struct {
  _Atomic int64_t ns, last_end_ns;
  struct rankgrove_path *_Atomic last_node;
} rg_owed;

/*
 * Adds a call, lengthened at its start by the time that its category is owed, or else adds it to
 * that time. The category's busy time stays right, and ranges that were apart do not overlap.
 */
static inline void rg_ring_add(rg_ring *ring, rg_range call, rg_owed *owed) {
  uint64_t added = RG_OWN(ring->added);
  int64_t past_half = (int64_t)(added - RG_LOAD(ring->taken)) - RG_RING_CAPACITY / 2;
  int64_t least_ns =
      past_half < 0 ? 0 : (int64_t)RG_FIRST_JOINED_NS << (past_half / RG_RANGES_PER_DOUBLING);
  int64_t owed_ns = RG_OWN(owed->ns) + call.end_ns - call.start_ns;
  if (owed_ns >= least_ns && past_half < RG_RING_CAPACITY / 2) {
    call.start_ns = call.end_ns - owed_ns;
    RG_STORE(owed->ns, 0);
    ring->ranges[added % RG_RING_CAPACITY] = call;
    RG_STORE(ring->added, added + 1);
  } else {
    RG_STORE(owed->last_node, call.node);
    RG_STORE(owed->last_end_ns, call.end_ns);
    RG_STORE(owed->ns, owed_ns);
  }
}

/*
 * Notes that a tick or a sample found the owner in a poll. Polls have no ranges of their own, and
 * the notes tell when their time was spent. Safe in the owner's signal handler.
 */
static inline void rg_ring_note_poll(rg_ring *ring, rg_range billed) {
  uint64_t added = RG_OWN(ring->notes_added);
  if (added - RG_LOAD(ring->notes_taken) < RG_POLL_NOTE_CAPACITY) {
    ring->poll_notes[added % RG_POLL_NOTE_CAPACITY] = billed;
    RG_STORE(ring->notes_added, added + 1);
  }
}

#endif
