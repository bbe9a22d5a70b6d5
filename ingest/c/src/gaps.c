#include "gaps.h"

/* A shorter gap may well have no sample, and so those that have one must stand for it too. */
#define LEAST_TIMED_NS (100 * RG_NS_PER_MS)

/* Where a thread blocks is only sampled, and would leave the rest of such a gap uncertain. */
enum { MOST_BLOCKED_PERCENT = 10 };

/*
 * A division pays all of a region's time, whatever the weights. So a pause of the process is paid
 * at once, and only as much may stay owed as the chance of sampling explains.
 */
#define MOST_OWED_NS RG_NS_PER_SEC

/* What lies beyond these is made up for later. */
static const double LEAST_FACTOR = 0.125, GREATEST_FACTOR = 32;

/* If the owner ends the gap meanwhile, that part is left for the next reading. */
static int64_t read_gap_ns(const rg_tree *exact, const rg_node *call) {
  int64_t ended_ns = RG_LOAD(call->gap_ns);
  int64_t started_ns = RG_LOAD(exact->gap_after) == call ? RG_LOAD(exact->gap_started_ns) : 0;
  return ended_ns + (started_ns ? rg_now_ns() - started_ns : 0);
}

static bool can_be_timed(const rg_gap *gap, int64_t total_ns) {
  return total_ns >= LEAST_TIMED_NS && gap->blocked_ns <= total_ns / 100 * MOST_BLOCKED_PERCENT;
}

rg_node *rg_gap_add_sample(const rg_tree *exact, rg_node *call, int64_t running_ns,
                           int64_t blocked_ns) {
  if (!call) {
    return NULL;
  }
  rg_gap *gap = &call->progress.gap;
  gap->blocked_ns += blocked_ns;
  if (gap->is_timed) {
    gap->running_ns += running_ns;
    return call;
  }
  int64_t total_ns = read_gap_ns(exact, call);
  gap->is_timed = can_be_timed(gap, total_ns);
  gap->given_ns = total_ns - gap->blocked_ns;
  return NULL;
}

void rg_gap_settle(const rg_tree *exact, rg_node *call) {
  rg_gap *gap = &call->progress.gap;
  if (gap->running_ns > 0) {
    int64_t total_ns = read_gap_ns(exact, call);
    gap->is_timed = can_be_timed(gap, total_ns);
    int64_t owed_ns = total_ns - gap->blocked_ns - gap->given_ns;
    double factor = gap->is_timed ? (double)owed_ns / (double)gap->running_ns : 1;
    gap->factor = factor < LEAST_FACTOR      ? LEAST_FACTOR
                  : factor > GREATEST_FACTOR ? GREATEST_FACTOR
                                             : factor;
    gap->given_ns += (int64_t)(gap->factor * (double)gap->running_ns);
    gap->given_ns = rg_max(gap->given_ns, total_ns - gap->blocked_ns - MOST_OWED_NS);
    gap->running_ns = 0;
  }
}
