#include "deltas.h"

#include <stdlib.h>

/* Below the 1 MiB that Kafka's clients allow by default. */
enum { TARGET_PART_BYTES = 900000 };

enum { QUICK_READS = 100, PATIENT_READS = 1000, READ_PAUSE_NS = 200000 };

/* An owner that was stopped in mid-write, by a debugger or a handler, leaves its old reading. */
static void read_timer(rg_node *node) {
  node->progress.latest = node->progress.reported;
  for (int tries = 0; tries < PATIENT_READS; tries++) {
    if (rg_timer_read(&node->timer, &node->progress.latest)) {
      return;
    }
    if (tries >= QUICK_READS) {
      rg_sleep_ns(READ_PAUSE_NS);
    }
  }
}

/*
 * Links the nodes that ran, and their ancestors, under the top and returns how many they are.
 * Children are read before their parents, so that a parent's time covers theirs.
 */
static size_t read_changes(rg_node *newest, const rg_node **open) {
  for (rg_node *node = newest; node; node = node->previous) {
    node->progress.first_child = NULL;
    node->progress.children_ns = 0;
  }
  size_t count = 0;
  for (rg_node *node = newest; node->parent; node = node->previous) {
    read_timer(node);
    rg_progress *own = &node->progress;
    if (rg_ran(own) || own->first_child) {
      rg_progress *parent = &node->parent->progress;
      own->next_sibling = parent->first_child;
      parent->first_child = node;
      parent->children_ns += own->latest.total_ns - own->reported.total_ns;
      *open = !*open && own->latest.open ? node : *open;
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

static void encode_parts(const rg_sender *sender, rg_part *part, rg_buffer *frames) {
  rg_node *first = part->tree->top.progress.first_child;
  part->count = 1;
  for (rg_node *next = first; (next = fill_part(part, next));) {
    part->count++;
  }
  for (rg_node *next = first; part->number < part->count; part->number++) {
    next = fill_part(part, next);
    rg_fragment_encode(sender, part, frames);
  }
}

bool rg_delta_add(const rg_sender *sender, rg_tree *tree, rg_buffer *frames) {
  rg_part part = {.tree = tree, .end_ns = rg_now_ns()};
  size_t count = read_changes(RG_LOAD(tree->newest), &part.open);
  if (count > 0) {
    size_t size_before = frames->size;
    if (!(part.rows = calloc(count + 1, sizeof *part.rows))) {
      return false;
    }
    encode_parts(sender, &part, frames);
    free(part.rows);
    if (!rg_buffer_keep(frames, size_before)) {
      return false;
    }
    for (rg_node *node = &tree->top; (node = next_in_pre_order(node));) {
      node->progress.reported = node->progress.latest;
    }
    tree->sequence++;
  }
  tree->reported_until_ns = part.end_ns;
  return true;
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
