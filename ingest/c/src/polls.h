/*
 * For calls that return at once and are made in loops, such as MPI_Test. Two readings of the clock
 * would cost more than such a call, so its laps are counted and its time is estimated: from the
 * native samples that fall into it, or else from the ticks of the kernel's coarse clock that do.
 */
#ifndef RG_POLLS_H
#define RG_POLLS_H

#include "own_tree.h"

/* NULL if the process does not record. */
RANKGROVE_API rg_tree *rankgrove_internal_claim_tree(void);

/* Finds the poll's node and fills the site. Returns false past a limit. */
RANKGROVE_API bool rankgrove_internal_find_poll(const char *label, size_t bytes, void *frame,
                                                rg_poll_site *site);

/* Gives the open poll the time by which the coarse clock has moved. */
RANKGROVE_API void rankgrove_internal_add_tick(void);

/* clock_gettime, or the kernel's function behind it. The way there costs as much as the reading. */
RANKGROVE_API extern int (*_Atomic rankgrove_internal_read_clock)(clockid_t, struct timespec *);

static inline const void *rg_return_address_of(void *frame) {
  uintptr_t address = ((const uintptr_t *)frame)[1];
#ifdef __aarch64__
  address &= (UINT64_C(1) << 48) - 1; /* Above are the bits of pointer authentication. */
#endif
  return (const void *)address;
}

#define RG_POLL_INLINE __attribute__((always_inline)) static inline

RG_POLL_INLINE void rg_read_coarse_clock(struct timespec *now) {
  RG_OWN(rankgrove_internal_read_clock)(CLOCK_MONOTONIC_COARSE, now);
}

/* As rankgrove_internal_enter_call. */
RG_POLL_INLINE bool rg_enter_poll(const char *label, size_t bytes, void *frame,
                                  const rg_envelope *envelope) {
  rg_tree *tree = rg_own_tree ? rg_own_tree : rankgrove_internal_claim_tree();
  if (!tree || RG_OWN(tree->call)) {
    return false;
  }
  /* First, so that our own time counts as polling too. */
  if (!tree->sites) {
    rg_read_coarse_clock(&tree->poll_entered);
  }
  const void *return_address = rg_return_address_of(frame);
  uint64_t key = (uintptr_t)return_address + (uintptr_t)frame + (uintptr_t)label;
  rg_poll_site *site =
      &tree->poll_sites[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RG_POLL_SITE_BITS)];
  bool is_known = site->return_address == return_address && site->frame == frame &&
                  site->label == label && site->node->parent == RG_OWN(tree->current) &&
                  site->uses_left > 0;
  if (!is_known && !rankgrove_internal_find_poll(label, bytes, frame, site)) {
    return false;
  }
  site->uses_left--;
  rg_node *poll = site->node;
  rg_node_set_envelope(poll, envelope);
  RG_STORE(tree->latest_call, poll);
  RG_STORE(tree->call, poll);
  return true;
}

RG_POLL_INLINE void rg_leave_poll(int64_t bytes_sent, int64_t bytes_received) {
  rg_tree *tree = rg_own_tree;
  rg_node *poll = tree ? RG_OWN(tree->call) : NULL;
  if (poll) {
    RG_ADD(poll->timer.laps, 1);
    rg_timer_add_bytes(&poll->timer, bytes_sent, bytes_received);
    if (!tree->sites) {
      rg_read_coarse_clock(&tree->poll_left);
      if (memcmp(&tree->poll_left, &tree->poll_entered, sizeof tree->poll_left) != 0) {
        rankgrove_internal_add_tick();
      }
    }
    RG_STORE(tree->call, NULL);
  }
}

#endif
