#include "combined.h"

#include <pthread.h>
#include <stdlib.h>

#include "frame_labels.h"
#include "gaps.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t process_frame_count;

void rg_combined_lock(void) {
  pthread_mutex_lock(&lock);
}

void rg_combined_unlock(void) {
  pthread_mutex_unlock(&lock);
}

void rg_combined_reset_lock_in_child(void) {
  pthread_mutex_init(&lock, NULL);
}

bool rg_combined_add_to(rg_tree *exact) {
  if (RG_LOAD(exact->combined)) {
    return true;
  }
  rg_combined *combined = calloc(1, sizeof *combined);
  if (!combined || !(combined->tree = rg_tree_new(exact->number))) {
    free(combined);
    return false;
  }
  combined->tree->row_bytes = RG_COMBINED_ROW_BYTES;
  combined->newest_known = &exact->top;
  exact->top.progress.combined = &combined->tree->top;
  RG_STORE(exact->combined, combined);
  return true;
}

rg_node *rg_combined_frame(rg_combined *combined, rg_node *parent, rg_text label) {
  bool has_room =
      combined->frame_count < RG_MAX_FRAMES && process_frame_count < RG_MAX_PROCESS_FRAMES;
  size_t count_before = combined->tree->node_count;
  rg_node *frame = rg_tree_child(combined->tree, parent, label, RG_FRAME, has_room);
  size_t added = combined->tree->node_count - count_before;
  combined->frame_count += added;
  process_frame_count += added;
  return frame;
}

/* Not held to the bound on frames: waiting must not turn into work when that is reached. */
static rg_node *leaf_or_parent(rg_combined *combined, rg_node *parent, rg_text label,
                               rg_kind kind) {
  rg_node *leaf = rg_tree_child(combined->tree, parent, label,
                                kind == RG_STAND_IN ? RG_STAND_IN : RG_FRAME, true);
  if (leaf && leaf->kind == RG_FRAME) {
    leaf->kind = kind;
  }
  return leaf ? leaf : parent;
}

static rg_node *call_site_of(rg_combined *combined, const rg_node *exact) {
  const rg_origin *origin = &exact->origin;
  rg_frame_labels native;
  if (origin->native) {
    rg_label_call_site(origin->native, origin->region_entry, &native);
  }
  size_t count = origin->native ? native.count : origin->named ? origin->named->count : 0;
  rg_node *deepest = exact->parent->progress.combined;
  rg_node *frame = deepest;
  for (size_t i = 0; frame && i < count; i++) {
    frame = rg_combined_frame(combined, deepest,
                              origin->native ? native.labels[i] : *origin->named->labels[i]);
    deepest = frame ? frame : deepest;
  }
  return deepest;
}

bool rg_combined_catch_up(rg_tree *exact) {
  rg_combined *combined = RG_OWN(exact->combined);
  rg_node *known = combined->newest_known;
  combined->newest_known = RG_LOAD(exact->newest);
  for (rg_node *node = combined->newest_known; node != known; node = node->previous) {
    node->previous->progress.next_made = node;
  }
  for (rg_node *node = known; (node = node->progress.next_made);) {
    node->progress.combined =
        leaf_or_parent(combined, call_site_of(combined, node), node->label, node->kind);
  }
  return known != combined->newest_known;
}

rg_node *rg_enclosing_region(const rg_tree *exact, const rg_node *node) {
  if (node->parent->kind != RG_STAND_IN) {
    return node->parent;
  }
  /* What a sampled worker does while it is attached is taken from its root. */
  const rg_combined *combined = RG_LOAD(exact->combined);
  return combined && node->level > 1 ? RG_LOAD(combined->root) : NULL;
}

void rg_share_list(rg_share *share) {
  if (!share->is_listed) {
    share->is_listed = true;
    share->next_of_region = share->region->progress.shares;
    share->region->progress.shares = share;
  }
}

void rg_combined_count_latest(rg_combined *combined) {
  if (combined->latest) {
    combined->latest->target->progress.latest.samples++;
  }
}

void rg_combined_forget_latest(rg_combined *combined) {
  combined->latest = NULL;
  combined->blocked_at_ns = combined->advanced_ns = 0;
}

/* Two regions can claim one node, such as a region and a function of the same name. */
static rg_share *share_of(rg_node *region, rg_node *gap_after, rg_node *target) {
  rg_share *share = target->progress.shares;
  while (share && (share->region != region || share->gap_after != gap_after)) {
    share = share->next_of_target;
  }
  if (!share && (share = malloc(sizeof *share))) {
    *share = (rg_share){.region = region,
                        .target = target,
                        .gap_after = gap_after,
                        .next_of_target = target->progress.shares};
    target->progress.shares = share;
  }
  return share;
}

static rg_share *add_sample(rg_tree *exact, rg_sampled_at at, rg_node *target, int64_t weight_ns,
                            int64_t blocked_ns) {
  rg_combined *combined = RG_OWN(exact->combined);
  rg_node *gap_after = rg_gap_add_sample(exact, at.gap_after, weight_ns, blocked_ns);
  rg_share *share = at.region ? share_of(at.region, gap_after, target) : NULL;
  int64_t advanced_ns = blocked_ns < combined->advanced_ns ? blocked_ns : combined->advanced_ns;
  int64_t still_advanced_ns = combined->advanced_ns - advanced_ns;
  rg_combined_forget_latest(combined);
  if (share) {
    rg_share_list(share);
    share->running_ns += weight_ns > 0 ? weight_ns : 0;
    combined->latest = share;
    if (blocked_ns > 0) {
      share->blocked_ns += blocked_ns - advanced_ns;
      combined->advanced_ns = still_advanced_ns;
      combined->blocked_at_ns = rg_now_ns();
      combined->call_ns = rg_call_ns(exact);
    }
  }
  return share;
}

void rg_combined_add_running(rg_tree *exact, rg_sampled_at at, rg_node *frame, int64_t weight_ns) {
  add_sample(exact, at, frame, weight_ns, 0);
}

void rg_combined_add_blocked(rg_tree *exact, rg_sampled_at at, rg_node *frame, int64_t blocked_ns) {
  rg_combined *combined = RG_OWN(exact->combined);
  add_sample(exact, at, leaf_or_parent(combined, frame, rg_text_of("(blocked)"), RG_FRAME), 0,
             blocked_ns);
}

void rg_combined_add_polling(rg_tree *exact, rg_node *poll, rg_node *gap_after, int64_t weight_ns,
                             int64_t blocked_ns) {
  rg_sampled_at at = {rg_enclosing_region(exact, poll), gap_after};
  rg_share *share = add_sample(exact, at, poll->progress.combined, weight_ns, blocked_ns);
  if (share) {
    share->poll = poll;
  }
}
