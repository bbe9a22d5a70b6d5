#include "open_node.h"

#include <stdio.h>

#include "combined.h"

/* A few ticks of any kernel: a thread in a polling loop is between two polls now and then. */
#define STILL_POLLING_NS (30 * RG_NS_PER_MS)

/* Beside a call, such a request may be the other end of what a peer waits for. */
static _Atomic(const char *) pending = "";

void rankgrove_internal_set_pending(bool sends, bool receives) {
  RG_STORE(pending, sends      ? receives ? "pending=send,receive;" : "pending=send;"
                    : receives ? "pending=receive;"
                               : "");
}

static size_t add_number(char *out, size_t size, const char *name, int number) {
  return number == RG_ANY ? size + (size_t)sprintf(out + size, "%s=any;", name)
         : number >= 0    ? size + (size_t)sprintf(out + size, "%s=%d;", name, number)
                          : size;
}

static void describe(const rg_node *call, char out[RG_MAX_OPEN_CALL_BYTES]) {
  rg_envelope envelope = rg_node_envelope(call);
  size_t size = envelope.peer >= 0 ? (size_t)sprintf(out, "%s", RG_LOAD(pending)) : 0;
  size = add_number(out, size, "peer", envelope.peer);
  size = add_number(out, size, "tag", envelope.tag);
  if (envelope.communicator && envelope.communicator[0]) {
    snprintf(out + size, RG_MAX_OPEN_CALL_BYTES - size, "communicator=%s", envelope.communicator);
    for (char *separator = out + size; (separator = strchr(separator, ';'));) {
      *separator = ',';
    }
  } else if (size > 0) {
    out[size - 1] = '\0';
  }
}

static rg_node *poll_in(const rg_tree *exact, const rg_node *region) {
  rg_node *poll = RG_LOAD(exact->call);
  if (!poll && rg_clock_ns(CLOCK_MONOTONIC_COARSE) - RG_LOAD(exact->tick_ns) <= STILL_POLLING_NS) {
    poll = RG_LOAD(exact->ticked_poll);
  }
  /* One that has no lap yet may be newer than the readings. */
  return poll && poll->kind == RG_POLL && rg_enclosing_region(exact, poll) == region &&
                 (poll->progress.latest.laps > 0 || poll->progress.combined)
             ? poll
             : NULL;
}

void rg_open_node_find(const rg_tree *exact, rg_node *newest, rg_open_node *out) {
  rg_node *open = newest;
  while (open && !open->progress.latest.open) {
    open = open->previous;
  }
  const rg_combined *combined = RG_LOAD(exact->combined);
  const rg_share *sampled =
      combined && combined->latest && combined->latest->region == open ? combined->latest : NULL;
  rg_node *poll = poll_in(exact, open);
  poll = poll || !sampled ? poll : sampled->poll;
  open = poll ? poll : open;

  out->node = !open || !combined ? open
              : poll || !sampled ? open->progress.combined
                                 : sampled->target;
  out->call[0] = '\0';
  if (open && (open->kind == RG_CALL || open->kind == RG_POLL)) {
    describe(open, out->call);
  }
}
