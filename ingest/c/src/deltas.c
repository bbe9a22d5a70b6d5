#include "deltas.h"

#include <stdlib.h>

#include "division.h"
#include "readings.h"
#include "sample_queue.h"

/* Below the 1 MiB that Kafka's clients allow by default. */
enum { TARGET_PART_BYTES = 900000 };

static int64_t gain_ns(const rg_node *node) {
  return node->progress.latest.total_ns - node->progress.reported.total_ns;
}

/* Children are read before their parents, so that a parent's time covers theirs. */
static void read_timers(rg_node *newest) {
  for (rg_node *node = newest; node->parent; node = node->previous) {
    rg_node_read(node);
  }
}

/* A tick can be longer than the region that it fell into. The rest waits for the next flush. */
static void fit_polls_into(rg_node *region) {
  rg_progress *own = &region->progress;
  for (rg_node *poll = own->first_child; poll; poll = poll->progress.next_sibling) {
    int64_t excess_ns = own->children_ns - gain_ns(region);
    if (poll->kind == RG_POLL && excess_ns > 0) {
      int64_t cut_ns = excess_ns < gain_ns(poll) ? excess_ns : gain_ns(poll);
      poll->progress.latest.total_ns -= cut_ns;
      own->children_ns -= cut_ns;
    }
  }
}

/* Links the nodes that ran, and their ancestors, under the top and returns how many they are. */
static size_t link_changes(rg_node *newest) {
  for (rg_node *node = newest; node; node = node->previous) {
    node->progress.first_child = NULL;
    node->progress.children_ns = 0;
  }
  size_t count = 0;
  for (rg_node *node = newest; node->parent; node = node->previous) {
    rg_progress *own = &node->progress;
    if (rg_ran(own) || own->first_child) {
      if (node->kind == RG_REGION) {
        fit_polls_into(node);
      }
      rg_progress *parent = &node->parent->progress;
      own->next_sibling = parent->first_child;
      parent->first_child = node;
      parent->children_ns += gain_ns(node);
      count++;
    }
  }
  return count;
}

static rg_node *next_in_pre_order(rg_node *node) {
  if (node->progress.first_child) {
    return node->progress.first_child;
  }
  while (node && !node->progress.next_sibling) {
    node = node->parent;
  }
  return node ? node->progress.next_sibling : NULL;
}

/*
 * Fills a part from this node on and returns the first one left. A run of nodes in pre-order needs
 * no ancestors but those of its first. The part is large enough that they are at most half of it.
 */
static rg_node *fill_part(rg_part *part, rg_node *node) {
  part->row_count = part->borrowed_count = node ? (size_t)node->level - 1 : 0;
  if (!node) {
    return NULL;
  }
  for (rg_node *ancestor = node->parent; ancestor->parent; ancestor = ancestor->parent) {
    part->rows[ancestor->level - 1] = ancestor;
  }
  size_t bytes = node->parent->path_bytes;
  size_t room = 2 * bytes > TARGET_PART_BYTES ? 2 * bytes : TARGET_PART_BYTES;
  for (; node && bytes < room; node = next_in_pre_order(node)) {
    part->rows[part->row_count++] = node;
    bytes += node->path_bytes - node->parent->path_bytes;
  }
  return node;
}

static void encode_parts(const rg_sender *sender, rg_part *part, rg_node *first,
                         rg_buffer *frames) {
  part->count = 1;
  for (rg_node *next = first; (next = fill_part(part, next));) {
    part->count++;
  }
  for (rg_node *next = first; part->number < part->count; part->number++) {
    next = fill_part(part, next);
    rg_fragment_encode(sender, part, frames);
  }
}

/* Returns the newest node of the tree that is sent, whose readings are then up to date. */
static rg_node *read_tree(rg_tree *tree, rg_open_node *open) {
  rg_combined *combined = RG_LOAD(tree->combined);
  rg_node *newest = RG_LOAD(tree->newest);
  if (combined) {
    rg_sample_queue_drain(tree);
    rg_divide(tree);
    rg_open_node_find(tree, combined->newest_known, open);
    newest = RG_OWN(combined->tree->newest);
  } else {
    read_timers(newest);
    rg_open_node_find(tree, newest, open);
  }
  if (open->node) {
    open->node->progress.latest.open = true;
  }
  return newest;
}

static bool add_delta(const rg_sender *sender, rg_tree *tree, rg_buffer *frames) {
  rg_combined *combined = RG_LOAD(tree->combined);
  rg_node *top = combined ? &combined->tree->top : &tree->top;
  rg_open_node open;
  rg_part part = {.tree = tree, .end_ns = rg_now_ns(), .open = &open, .has_samples = combined};
  size_t count = link_changes(read_tree(tree, &open));
  if (count > 0) {
    size_t size_before = frames->size;
    if (!(part.rows = calloc(count + 1, sizeof *part.rows))) {
      return false;
    }
    encode_parts(sender, &part, top->progress.first_child, frames);
    free(part.rows);
    if (!rg_buffer_keep(frames, size_before)) {
      return false;
    }
    for (rg_node *node = top; (node = next_in_pre_order(node));) {
      if (node->kind == RG_POLL && !combined) {
        node->progress.polled_ns += gain_ns(node);
        node->progress.latest.open = false; /* It has no start for a time range. */
      }
      node->progress.reported = node->progress.latest;
    }
    tree->sequence++;
  }
  tree->reported_until_ns = part.end_ns;
  return true;
}

bool rg_delta_add(const rg_sender *sender, rg_tree *tree, rg_buffer *frames) {
  rg_combined_lock();
  bool added = add_delta(sender, tree, frames);
  rg_combined_unlock();
  return added;
}

bool rg_delta_add_empty(const rg_sender *sender, rg_tree *tree, bool last, rg_buffer *frames) {
  size_t size_before = frames->size;
  rg_part part = {.tree = tree,
                  .end_ns = last ? rg_now_ns() : tree->reported_until_ns,
                  .count = 1,
                  .last = last};
  rg_fragment_encode(sender, &part, frames);
  bool added = rg_buffer_keep(frames, size_before);
  tree->sequence += added;
  return added;
}
