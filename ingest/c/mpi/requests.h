/* What is known of the requests that are under way. Any thread may call. */
#ifndef RG_MPI_REQUESTS_H
#define RG_MPI_REQUESTS_H

#include "abi.h"
#include "bytes.h"
#include "hooks.h"

/* After a call that has made a request. A persistent one has these bytes at each start. */
void rg_request_add(const rg_call *call, const rg_envelope *envelope, rg_bytes bytes);

/* Before MPI_Request_free. */
void rg_request_forget(const rg_call *call);

/* Before a call with REQUESTS: the parts in which their envelopes agree. */
rg_envelope rg_requests_envelope(const rg_call *call);

/* After MPI_Start or MPI_Startall. */
rg_bytes rg_requests_started(const rg_call *call);

/* Of a call with REQUESTS. 0 if its arguments are bad. */
RG_INLINE size_t rg_request_count(const rg_call *call) {
  int count = rg_has(call, REQUEST_COUNT) ? rg_int_argument(call, REQUEST_COUNT) : 1;
  return count > 0 && rg_argument(call, REQUESTS) ? (size_t)count : 0;
}

/*
 * Counts the requests made so far. MPI may give a completed request's handle to another thread
 * before the wait returns, so a wait reads this first, and takes no request that is younger.
 */
extern _Atomic uint64_t rg_requests_made;

/* Ends a request, and returns the bytes that it has received. */
int64_t rg_request_completed(rg_word handle, uint64_t made_before, const void *status);

#endif
