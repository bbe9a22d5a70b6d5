#include "requests.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "handles.h"

typedef struct {
  rg_entry entry;
  uint64_t number;
  rg_envelope envelope;
  bool is_persistent, is_send, is_receive;
  bool is_of_file; /* Open MPI leaves it undefined whether such a request was cancelled. */
  rg_bytes bytes;
} request;

/* A loop of MPI_Waitany would otherwise look up each of its requests for each of them. */
enum { MAX_DESCRIBED_REQUESTS = 64 };

_Atomic uint64_t rg_requests_made;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static rg_handles requests;

/* A persistent request counts until it is freed. */
static int sends, receives;

static void count_pending(const request *one, int change) {
  if (!one->is_of_file) {
    sends += one->is_send * change;
    receives += one->is_receive * change;
    rankgrove_internal_set_pending(sends > 0, receives > 0);
  }
}

static void drop(request *old) {
  if (old) {
    count_pending(old, -1);
    rg_handles_remove(&requests, &old->entry);
    free(old);
  }
}

void rg_request_add(const rg_call *call, const rg_envelope *envelope, rg_bytes bytes) {
  bool is_persistent = rg_has(call, NEW_PERSISTENT_REQUEST);
  const void *made =
      rg_pointer_argument(call, is_persistent ? NEW_PERSISTENT_REQUEST : NEW_REQUEST);
  request *added = made ? malloc(sizeof *added) : NULL;
  if (!added) {
    return;
  }
  *added =
      (request){.entry.handle = rg_handle_at(made, 0),
                .envelope = *envelope,
                .is_persistent = is_persistent,
                .is_send = call->function->family == MESSAGE && rg_has(call, DESTINATION),
                .is_receive = call->function->family == MESSAGE && rg_has(call, RECEIVE_BUFFER),
                .is_of_file = rg_has(call, OPEN_FILE),
                .bytes = is_persistent ? bytes : (rg_bytes){0}};
  pthread_mutex_lock(&lock);
  /* A handle keeps two entries at most: requests that fail are never seen to end. */
  request *previous = rg_handles_find(&requests, added->entry.handle);
  drop(previous ? rg_handles_older(&previous->entry) : NULL);
  added->number = atomic_load_explicit(&rg_requests_made, memory_order_relaxed);
  atomic_store_explicit(&rg_requests_made, added->number + 1, memory_order_relaxed);
  if (rg_handles_add(&requests, &added->entry)) {
    count_pending(added, 1);
  } else {
    free(added);
  }
  pthread_mutex_unlock(&lock);
}

void rg_request_forget(const rg_call *call) {
  const void *freed = rg_pointer_argument(call, FREED_REQUEST);
  if (freed) {
    pthread_mutex_lock(&lock);
    drop(rg_handles_find(&requests, rg_handle_at(freed, 0)));
    pthread_mutex_unlock(&lock);
  }
}

static const request *request_at(const rg_call *call, size_t index) {
  return rg_handles_find(&requests, rg_handle_at(rg_pointer_argument(call, REQUESTS), index));
}

rg_envelope rg_requests_envelope(const rg_call *call) {
  rg_envelope common = {RG_UNKNOWN, RG_UNKNOWN, NULL};
  bool is_first = true;
  size_t count = rg_request_count(call);
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < count && count <= MAX_DESCRIBED_REQUESTS; i++) {
    const request *next = request_at(call, i);
    if (next) {
      const rg_envelope *own = &next->envelope;
      common.peer = is_first || common.peer == own->peer ? own->peer : RG_UNKNOWN;
      common.tag = is_first || common.tag == own->tag ? own->tag : RG_UNKNOWN;
      common.communicator =
          is_first || common.communicator == own->communicator ? own->communicator : NULL;
      is_first = false;
    }
  }
  pthread_mutex_unlock(&lock);
  return common;
}

rg_bytes rg_requests_started(const rg_call *call) {
  rg_bytes sum = {0};
  pthread_mutex_lock(&lock);
  for (size_t i = 0, count = rg_request_count(call); i < count; i++) {
    const request *next = request_at(call, i);
    if (next) {
      sum.sent += next->bytes.sent;
      sum.received += next->bytes.received;
    }
  }
  pthread_mutex_unlock(&lock);
  return sum;
}

int64_t rg_request_completed(rg_word handle, uint64_t made_before, const void *status) {
  pthread_mutex_lock(&lock);
  request *ended = rg_handles_find(&requests, handle);
  while (ended && ended->number >= made_before) {
    ended = rg_handles_older(&ended->entry);
  }
  bool is_receive = ended && ended->is_receive, is_of_file = ended && ended->is_of_file;
  drop(ended && !ended->is_persistent ? ended : NULL);
  pthread_mutex_unlock(&lock);
  int is_cancelled;
  return is_receive &&
                 (is_of_file || (RG_ASK(Test_cancelled, status, &is_cancelled) && !is_cancelled))
             ? rg_bytes_of_status(status)
             : 0;
}
