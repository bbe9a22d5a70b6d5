/*
 * Records a call of the families POLL and TEST, inside its wrapper. The slow paths take a copy of
 * the call, so that the compiler can keep the arguments of the fast one in registers.
 */
#ifndef RG_MPI_POLLING_H
#define RG_MPI_POLLING_H

#include "completion.h"
#include "lifetime.h"
#include "polls.h"
#include "recording.h"

/* An envelope costs more than a poll may, so it is made only for a poll that is repeated. */
enum { RG_REPEATS_BEFORE_ENVELOPE = 64 };

typedef struct {
  rg_word key;
  int count; /* Any other call resets it, since handles may then have another meaning. */
  rg_envelope envelope;
} rg_repeated_poll;

extern RG_THREAD_LOCAL rg_repeated_poll rg_repeats;

void rg_describe_repeated_poll(rg_call call);

/* The same for polls that ask the same. */
RG_INLINE rg_word rg_poll_key(const rg_call *call) {
  if (rg_has(call, REQUESTS)) {
    size_t count = rg_abi.is_known ? rg_request_count(call) : 0;
    return count > 0 ? rg_handle_at(rg_pointer_argument(call, REQUESTS), 0) * 31 + count : 0;
  }
  rg_word source_and_tag =
      rg_argument(call, SOURCE) << 32 | (uint32_t)rg_argument(call, RECEIVE_TAG);
  return source_and_tag * 31 + (uint32_t)(rg_argument(call, COMM) + rg_argument(call, WINDOW));
}

RG_INLINE const rg_envelope *rg_poll_envelope(const rg_call *call) {
  rg_word key = rg_poll_key(call);
  if (key != rg_repeats.key) {
    rg_repeats.key = key;
    rg_repeats.count = 0;
  } else if (rg_repeats.count == RG_REPEATS_BEFORE_ENVELOPE) {
    return &rg_repeats.envelope;
  } else if (++rg_repeats.count == RG_REPEATS_BEFORE_ENVELOPE) {
    rg_describe_repeated_poll(*call);
  }
  return NULL;
}

RG_INLINE int rg_record_poll(rg_call *call, rg_real_function *real) {
  const rg_mpi_function *function = call->function;
  if (!rg_enter_poll(function->name, function->name_size, call->frame, rg_poll_envelope(call))) {
    return rg_pass_on(call, real);
  }
  rg_completion completion = function->family == TEST
                                 ? rg_complete(call, real)
                                 : (rg_completion){.result = rg_pass_on(call, real)};
  if (completion.has_completed) {
    rg_repeats.count = 0;
  }
  rg_leave_poll(0, completion.bytes_received);
  return completion.result;
}

RG_INLINE int rg_poll(rg_call call, rg_symbol *symbol, uintptr_t caller) {
  const rg_target *target = rg_known_target(symbol, caller);
  if (__builtin_expect(target && rg_is_recorded(target), true)) {
    return rg_record_poll(&call, target->real);
  }
  rg_call copy = call;
  return rg_record_call(&copy, symbol, caller);
}

#endif
