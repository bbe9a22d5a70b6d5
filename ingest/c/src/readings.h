/* How the flusher reads a node's timer. */
#ifndef RG_READINGS_H
#define RG_READINGS_H

#include "tree.h"

enum { RG_QUICK_READS = 100, RG_PATIENT_READS = 1000, RG_READ_PAUSE_NS = 200000 };

/* An owner that was stopped in mid-write, by a debugger or a handler, leaves its old reading. */
static inline void rg_node_read(rg_node *node) {
  node->progress.latest = node->progress.reported;
  for (int tries = 0; tries < RG_PATIENT_READS; tries++) {
    if (rg_timer_read(&node->timer, &node->progress.latest)) {
      return;
    }
    if (tries >= RG_QUICK_READS) {
      rg_sleep_ns(RG_READ_PAUSE_NS);
    }
  }
}

#endif
