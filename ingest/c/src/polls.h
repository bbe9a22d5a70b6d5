/* For calls that return at once and are made in loops, such as MPI_Test. */
#ifndef RG_POLLS_H
#define RG_POLLS_H

#include "hooks.h"

static inline bool rg_enter_poll(const char *label, size_t bytes, void *frame,
                                 const rg_envelope *envelope) {
  return rankgrove_internal_enter_call(label, bytes, frame, envelope);
}

static inline void rg_leave_poll(int64_t bytes_sent, int64_t bytes_received) {
  rankgrove_internal_leave_call(bytes_sent, bytes_received);
}

#endif
