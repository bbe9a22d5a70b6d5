/*
 * Passes a wait or a test on, and finds what its requests have received. MPI overwrites the handles
 * of those that end, so they are copied first; and it is lent statuses if the program wants none.
 * Inline, as a test that finds nothing should cost next to nothing.
 */
#ifndef RG_MPI_COMPLETION_H
#define RG_MPI_COMPLETION_H

#include <stdatomic.h>
#include <stdlib.h>

#include "errors.h"
#include "requests.h"

enum { RG_REQUESTS_ON_STACK = 64 };

/* Requests that a call has completed. Without indices, they are the first ones. */
typedef struct {
  int count;
  const int *indices;
} rg_completed;

RG_INLINE rg_completed rg_completed_by(const rg_call *call, size_t request_count) {
  const int *flag = rg_pointer_argument(call, DONE_FLAG);
  if (flag && !*flag) {
    return (rg_completed){0};
  }
  if (rg_has(call, DONE_COUNT)) {
    return (rg_completed){*(const int *)rg_pointer_argument(call, DONE_COUNT),
                          rg_pointer_argument(call, DONE_INDICES)};
  }
  const int *index = rg_pointer_argument(call, DONE_INDEX);
  return (rg_completed){index ? *index >= 0 : (int)request_count, index};
}

/* For a few handles, this is faster than a call of memcpy. The size is a multiple of 4. */
RG_INLINE void rg_copy_handles(void *to, const void *from, size_t size) {
  if (size > 16) {
    memcpy(to, from, size);
    return;
  }
  for (size_t at = 0; at < size; at += 4) {
    memcpy((char *)to + at, (const char *)from + at, 4);
  }
}

typedef struct {
  int result;
  bool has_completed;
  int64_t bytes_received;
} rg_completion;

RG_INLINE rg_completion rg_complete(rg_call *call, rg_real_function *real) {
  rg_word few_handles[RG_REQUESTS_ON_STACK];
  rg_status few_statuses[RG_REQUESTS_ON_STACK];
  size_t count = rg_abi.is_known ? rg_request_count(call) : 0;
  bool are_few = count <= RG_REQUESTS_ON_STACK;
  rg_word *handles = are_few ? few_handles : malloc(count * (sizeof(rg_word) + sizeof(rg_status)));
  if (count == 0 || !handles) {
    return (rg_completion){.result = rg_pass_on(call, real)};
  }
  rg_copy_handles(handles, rg_pointer_argument(call, REQUESTS), count * rg_abi.handle_size);
  rg_role status_role = rg_has(call, STATUS) ? STATUS : STATUSES;
  if (rg_argument(call, status_role) == rg_abi.status_ignore) {
    rg_replace_argument(call, status_role, are_few ? (void *)few_statuses : handles + count);
  }
  uint64_t made_before = atomic_load_explicit(&rg_requests_made, memory_order_relaxed);
  rg_outcome outcome = rg_try(call, real);
  rg_completion completion = {.result = outcome.result};
  if (outcome.has_succeeded) {
    rg_completed done = rg_completed_by(call, count);
    const char *status = rg_pointer_argument(call, status_role);
    for (int i = 0; i < done.count; i++, status += rg_abi.status_size) {
      rg_word handle = rg_handle_at(handles, (size_t)(done.indices ? done.indices[i] : i));
      completion.bytes_received += rg_request_completed(handle, made_before, status);
      completion.has_completed = true;
    }
  }
  if (!are_few) {
    free(handles);
  }
  return completion;
}

#endif
