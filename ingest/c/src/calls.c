/* MPI calls on the calling thread's tree. After its first, they take no lock. */
#include "polls.h"
#include "process.h"

/*
 * Two stacks can have a poll at the same return address and depth. Its site is therefore looked up
 * again after so many calls, which is a prime so as not to keep step with a loop.
 */
enum { POLL_SITE_USES = 61 };

int (*_Atomic rankgrove_internal_read_clock)(clockid_t, struct timespec *) = clock_gettime;

static rg_node *find_call(rg_tree *tree, rg_text label, rg_kind kind, void *frame) {
  rg_origin origin = {0};
  rg_call_site_finder *find_named;
  if (tree->sites) {
    origin.native = rg_site_here(tree->sites, rg_return_address_of(frame));
    origin.region_entry = origin.native ? RG_OWN(RG_OWN(tree->current)->entry) : NULL;
  } else if (RG_LOAD(tree->combined) && (find_named = rg_named_call_sites)) {
    origin.named = find_named(rg_return_address_of(frame), rg_tree_region(tree));
  }
  return rg_tree_call(tree, label, kind, origin);
}

bool rankgrove_internal_enter_call(const char *label, size_t bytes, void *frame,
                                   const rg_envelope *envelope) {
  rg_tree *tree = rg_own_tree ? rg_own_tree : rg_claim_tree();
  rg_node *call =
      tree && !RG_OWN(tree->call) ? find_call(tree, (rg_text){label, bytes}, RG_CALL, frame) : NULL;
  if (call) {
    rg_node_set_envelope(call, envelope);
    rg_tree_enter_call(tree, call);
  }
  return call != NULL;
}

/* The child of a fork inside the call has no tree. */
void rankgrove_internal_leave_call(int64_t bytes_sent, int64_t bytes_received) {
  rg_tree *tree = rg_own_tree;
  rg_node *call = tree ? RG_OWN(tree->call) : NULL;
  if (call) {
    rg_timer_add_bytes(&call->timer, bytes_sent, bytes_received);
    rg_tree_leave_call(tree);
  }
}

rg_tree *rankgrove_internal_claim_tree(void) {
  return rg_claim_tree();
}

bool rankgrove_internal_find_poll(const char *label, size_t bytes, void *frame,
                                  rg_poll_site *site) {
  rg_node *poll = find_call(rg_own_tree, (rg_text){label, bytes}, RG_POLL, frame);
  if (poll) {
    *site = (rg_poll_site){rg_return_address_of(frame), frame, label, poll, POLL_SITE_USES};
  }
  return poll != NULL;
}

/* The least of a few rounds, so that an interruption does not count. */
static int64_t coarse_reading_ns(void) {
  enum { ROUNDS = 8, READINGS = 128 };
  static _Atomic int64_t known_ns = -1;
  if (known_ns < 0) {
    int64_t least_ns = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
      int64_t start_ns = rg_now_ns();
      for (int i = 0; i < READINGS; i++) {
        rg_read_coarse_clock(&(struct timespec){0});
      }
      int64_t ns = (rg_now_ns() - start_ns) / READINGS;
      least_ns = ns < least_ns ? ns : least_ns;
    }
    known_ns = least_ns;
  }
  return known_ns;
}

/* Half of each of a poll's two readings lies outside of them, and is no work of the program's. */
void rankgrove_internal_add_tick(void) {
  rg_tree *tree = rg_own_tree;
  rg_node *poll = RG_OWN(tree->call);
  int64_t laps = RG_OWN(poll->timer.laps);
  int64_t now_ns = rg_ns_of(tree->poll_left);
  int64_t ns =
      now_ns - rg_ns_of(tree->poll_entered) + (laps - poll->laps_at_tick) * coarse_reading_ns();
  poll->laps_at_tick = laps;
  RG_ADD(poll->timer.abandoned_ns, ns);
  RG_ADD(tree->call_ns, ns);
  rg_tree_note_poll(tree, poll, ns);
  RG_STORE(tree->tick_ns, now_ns);
  RG_STORE(tree->ticked_poll, poll);
}

void rankgrove_internal_warn(const char *text) {
  rg_warn("%s", text);
}
