#include "division.h"

#include "gaps.h"
#include "readings.h"

/* A program that keeps making paths must not keep the flusher reading. */
enum { MAX_READING_ROUNDS = 4 };

/* A thread that was blocked at its latest sample is taken to stay so for at most this long. */
#define MAX_ADVANCE_NS (100 * RG_NS_PER_MS)

/*
 * Parents first. A child then has at least the time that it had within its parent's reading, so a
 * region's own time can come out too small for now, but never too large.
 */
static void read_timers(rg_tree *exact) {
  rg_node *read = &exact->top;
  for (int round = 0; round < MAX_READING_ROUNDS; round++) {
    if (!rg_combined_catch_up(exact) && round > 0) {
      return;
    }
    while (read->progress.next_made) {
      read = read->progress.next_made;
      rg_node_read(read);
      read->progress.children_ns = 0;
      read->progress.first_child = NULL;
    }
  }
}

/* Or else the time between the sampler's last look and the flush would pass for running time. */
static void advance_blocked_time(const rg_tree *exact, rg_combined *combined) {
  rg_share *share = combined->latest;
  if (share && combined->blocked_at_ns != 0 && share->region == rg_tree_region(exact) &&
      combined->call_ns == rg_call_ns(exact)) {
    int64_t since_ns = rg_min(rg_now_ns() - combined->blocked_at_ns, MAX_ADVANCE_NS);
    if (since_ns > combined->advanced_ns) {
      rg_share_list(share);
      share->blocked_ns += since_ns - combined->advanced_ns;
      combined->advanced_ns = since_ns;
    }
  }
}

/* Until sum_up, a combined node's balance is what it and its descendants have gained. */
static void give(rg_node *target, int64_t ns) {
  target->progress.balance_ns += ns;
}

static void add_counts(const rg_progress *exact, rg_reading *sum) {
  const rg_reading *before = &exact->reported;
  const rg_reading *after = &exact->latest;
  if (after->laps > before->laps) {
    sum->shortest_ns =
        sum->laps ? rg_min(sum->shortest_ns, after->shortest_ns) : after->shortest_ns;
    sum->longest_ns = sum->longest_ns > after->longest_ns ? sum->longest_ns : after->longest_ns;
    sum->laps += after->laps - before->laps;
    sum->laps_ns += after->laps_ns - before->laps_ns;
    sum->squares_ns += after->squares_ns - before->squares_ns;
  }
  sum->bytes_sent += after->bytes_sent - before->bytes_sent;
  sum->bytes_received += after->bytes_received - before->bytes_received;
}

/* A tick can be longer than the region that it fell into. The rest waits for the next division. */
static int64_t pay_poll(rg_node *poll, int64_t available_ns) {
  int64_t ns = rg_min(poll->progress.balance_ns, available_ns);
  poll->progress.balance_ns -= ns;
  poll->progress.polled_ns += ns;
  give(poll->progress.combined, ns);
  return ns;
}

/* Cuts an amount into parts by weight, so that they add up to it exactly. */
typedef struct {
  int64_t amount_ns, weight_ns;
} pool;

static int64_t draw(pool *from, int64_t weight_ns) {
  int64_t ns =
      weight_ns == 0 ? 0
      : weight_ns == from->weight_ns
          ? from->amount_ns
          : (int64_t)((double)from->amount_ns * (double)weight_ns / (double)from->weight_ns);
  ns = rg_min(ns, from->amount_ns);
  from->amount_ns -= ns;
  from->weight_ns -= weight_ns;
  return ns;
}

/* Returns what no sample has claimed. */
static int64_t pay_shares(rg_node *region, int64_t ns) {
  pool blocked = {0}, running = {0};
  for (rg_share *share = region->progress.shares; share; share = share->next_of_region) {
    if (share->gap_after) {
      double factor = share->gap_after->progress.gap.factor;
      share->running_ns = (int64_t)(factor * (double)share->running_ns + 0.5);
    }
    blocked.weight_ns += share->blocked_ns;
    running.weight_ns += share->running_ns;
  }
  blocked.amount_ns = rg_min(blocked.weight_ns, ns);
  running.amount_ns = ns - blocked.amount_ns;
  for (rg_share *share = region->progress.shares; share; share = share->next_of_region) {
    int64_t paid_ns = draw(&blocked, share->blocked_ns) + draw(&running, share->running_ns);
    give(share->target, paid_ns);
    if (share->poll) {
      share->poll->progress.polled_ns += paid_ns;
    }
    share->blocked_ns = share->running_ns = 0;
    share->is_listed = false;
  }
  region->progress.shares = NULL;
  return running.amount_ns;
}

/* Returns what the node has handed on, with its descendants. Its first_child lists its polls. */
static int64_t divide_own_time(rg_tree *exact, rg_node *node) {
  rg_progress *progress = &node->progress;
  progress->balance_ns -= progress->children_ns;
  int64_t own_ns = progress->balance_ns > 0 ? progress->balance_ns : 0;
  progress->balance_ns -= own_ns;

  rg_combined *combined = RG_OWN(exact->combined);
  int64_t kept_ns = node == RG_LOAD(combined->root) ? rg_min(combined->unsampled_ns, own_ns) : 0;
  combined->unsampled_ns -= kept_ns;
  int64_t left_ns = own_ns - kept_ns;
  for (rg_node *poll = progress->first_child; poll; poll = poll->progress.next_sibling) {
    left_ns -= pay_poll(poll, left_ns);
  }
  give(progress->combined, kept_ns + pay_shares(node, left_ns));
  return own_ns + progress->children_ns;
}

static void sum_up(rg_tree *combined) {
  for (rg_node *node = RG_OWN(combined->newest); node->parent; node = node->previous) {
    rg_progress *progress = &node->progress;
    if (node->kind != RG_STAND_IN) {
      progress->latest.total_ns += progress->balance_ns;
      give(node->parent, progress->balance_ns);
    }
    progress->balance_ns = 0;
    progress->latest.open = false;
  }
}

void rg_divide(rg_tree *exact) {
  rg_combined *combined = RG_OWN(exact->combined);
  read_timers(exact);
  advance_blocked_time(exact, combined);
  for (rg_node *node = combined->newest_known; node->parent; node = node->previous) {
    if (node->kind == RG_CALL) {
      rg_gap_settle(exact, node);
    }
  }
  for (rg_node *node = combined->newest_known; node->parent; node = node->previous) {
    if (node->kind == RG_STAND_IN) {
      continue;
    }
    rg_progress *progress = &node->progress;
    progress->balance_ns += progress->latest.total_ns - progress->reported.total_ns;
    add_counts(progress, &progress->combined->progress.latest);
    progress->reported = progress->latest;
    rg_node *region = rg_enclosing_region(exact, node);
    if (node->kind != RG_POLL) {
      int64_t ns = divide_own_time(exact, node);
      if (region) {
        region->progress.children_ns += ns;
      }
    } else if (region) {
      progress->next_sibling = region->progress.first_child;
      region->progress.first_child = node;
    } else {
      pay_poll(node, INT64_MAX);
    }
  }
  sum_up(combined->tree);
}
