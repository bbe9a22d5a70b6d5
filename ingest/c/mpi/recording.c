#include "recording.h"

#include <stdio.h>

#include "polling.h"

/* Any code but 0 is an error. This one is MPI_ERR_OTHER in Open MPI and in the standard ABI. */
enum { NO_SUCH_FUNCTION = 16 };

RG_THREAD_LOCAL rg_repeated_poll rg_repeats;

static rg_envelope envelope_of(const rg_call *call, const rg_communicator *communicator) {
  rg_envelope envelope = {RG_UNKNOWN, RG_UNKNOWN, communicator->name};
  bool receives = rg_has(call, SOURCE) && rg_int_argument(call, SOURCE) != rg_abi.proc_null;
  rg_role peer_role = receives ? SOURCE : DESTINATION, tag_role = receives ? RECEIVE_TAG : SEND_TAG;
  if (rg_has(call, peer_role)) {
    int peer = rg_int_argument(call, peer_role), tag = rg_int_argument(call, tag_role);
    envelope.peer =
        receives && peer == rg_abi.any_source ? RG_ANY : rg_world_rank(call, communicator, peer);
    envelope.tag = receives && tag == rg_abi.any_tag    ? RG_ANY
                   : rg_has(call, tag_role) && tag >= 0 ? tag
                                                        : RG_UNKNOWN;
  }
  return envelope;
}

static bool enter(const rg_call *call, const rg_envelope *envelope) {
  rg_repeats.count = 0;
  return rankgrove_internal_enter_call(call->function->name, call->function->name_size, call->frame,
                                       envelope);
}

static int record_time_only(const rg_call *call, rg_real_function *real) {
  rg_family family = call->function->family;
  bool entered = family != RENAME && family != FREE_REQUEST && enter(call, NULL);
  int result = rg_pass_on(call, real);
  if (entered) {
    rankgrove_internal_leave_call(0, 0);
  }
  return result;
}

static int record_wait(rg_call *call, rg_real_function *real) {
  rg_envelope envelope = rg_requests_envelope(call);
  if (!enter(call, &envelope)) {
    return rg_pass_on(call, real);
  }
  rg_completion completion = rg_complete(call, real);
  rankgrove_internal_leave_call(0, completion.bytes_received);
  return completion.result;
}

/* After a call that has succeeded. Returns the bytes that count for it. */
static rg_bytes account_for(const rg_call *call, rg_communicator *communicator,
                            const rg_envelope *envelope) {
  if (call->function->family == START) {
    return rg_requests_started(call);
  }
  rg_communicators_learn(call, communicator);
  rg_bytes bytes = rg_bytes_of_call(call, communicator);
  if (rg_argument(call, STATUS)) {
    bytes.received = rg_bytes_of_status(rg_pointer_argument(call, STATUS));
  }
  bool is_persistent = rg_has(call, NEW_PERSISTENT_REQUEST);
  if (is_persistent || rg_has(call, NEW_REQUEST)) {
    rg_request_add(call, envelope, bytes);
  }
  return is_persistent ? (rg_bytes){0} : bytes;
}

static int record_operation(rg_call *call, rg_real_function *real) {
  rg_communicator communicator = rg_communicator_of(call);
  rg_envelope envelope = envelope_of(call, &communicator);
  if (!enter(call, &envelope)) {
    return rg_pass_on(call, real);
  }
  rg_status lent = {0};
  if (rg_has(call, STATUS) && rg_argument(call, STATUS) == rg_abi.status_ignore) {
    rg_replace_argument(call, STATUS, &lent);
  }
  rg_outcome outcome = rg_try(call, real);
  rg_bytes bytes =
      outcome.has_succeeded ? account_for(call, &communicator, &envelope) : (rg_bytes){0};
  rankgrove_internal_leave_call(bytes.sent, bytes.received);
  return outcome.result;
}

void rg_describe_repeated_poll(rg_call call) {
  if (!rg_abi.is_known) {
    rg_repeats.envelope = (rg_envelope){RG_UNKNOWN, RG_UNKNOWN, NULL};
  } else if (rg_has(&call, REQUESTS)) {
    rg_repeats.envelope = rg_requests_envelope(&call);
  } else {
    rg_communicator communicator = rg_communicator_of(&call);
    rg_repeats.envelope = envelope_of(&call, &communicator);
  }
}

static int record(rg_call *call, const rg_target *target) {
  rg_family family = call->function->family;
  if (family == INITIALIZE) {
    return rg_initialize(call, target);
  }
  if (family == ABORT || family == FATAL_ERROR) {
    /* Before MPI tells the launcher, which then ends this rank with all the others. */
    if (target->library) {
      rankgrove_internal_report_abort(rg_int_argument(call, EXIT_CODE), family == FATAL_ERROR);
    }
    return rg_pass_on(call, target->real);
  }
  if (family == MAKE_HANDLER && target->library) {
    rg_watch_error_handler(call);
  }
  if (family == MAKE_HANDLER || !rg_is_recorded(target)) {
    return rg_pass_on(call, target->real);
  }
  if (family == FINALIZE) {
    return rg_finalize(call, target);
  }
  if (family == POLL || family == TEST) {
    return rg_record_poll(call, target->real);
  }
  if (!rg_abi.is_known) {
    return record_time_only(call, target->real);
  }
  if (family == FREE_REQUEST) {
    rg_request_forget(call);
    return rg_pass_on(call, target->real);
  }
  if (family == RENAME) {
    int result = rg_pass_on(call, target->real);
    rg_communicator_renamed(call);
    return result;
  }
  return family == WAIT ? record_wait(call, target->real) : record_operation(call, target->real);
}

int rg_record_call(rg_call *call, rg_symbol *symbol, uintptr_t caller) {
  const rg_target *known = rg_known_target(symbol, caller);
  if (known) {
    return record(call, known);
  }
  rg_target found = rg_find_target(symbol, caller);
  if (!found.real) {
    char text[200];
    snprintf(text, sizeof text,
             "the program calls %s, which none of its libraries has; link it with an MPI that does",
             symbol->name);
    rankgrove_internal_warn(text);
    return NO_SUCH_FUNCTION;
  }
  return record(call, &found);
}
