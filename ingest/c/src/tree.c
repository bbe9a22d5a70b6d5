#include "tree.h"

#include <errno.h>
#include <stdlib.h>

#include "patterns.h"

enum { FIRST_BUCKET_COUNT = 64 };

static _Atomic size_t process_bytes;

rg_tree *rg_tree_new(int number) {
  rg_tree *tree = calloc(1, sizeof *tree);
  rg_node **buckets = calloc(FIRST_BUCKET_COUNT, sizeof *buckets);
  if (!tree || !buckets) {
    free(tree);
    free(buckets);
    return NULL;
  }
  tree->number = number;
  tree->buckets = buckets;
  tree->bucket_count = FIRST_BUCKET_COUNT;
  tree->current = &tree->top;
  tree->newest = &tree->top;
  return tree;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ (hash >> 32);
}

/* By content, since a program may write one label after another into the same buffer. */
static uint64_t hash_of(const rg_node *parent, rg_text label) {
  uint64_t hash = (uintptr_t)parent;
  uint64_t word;
  size_t at = 0;
  for (; at + sizeof word <= label.size; at += sizeof word) {
    memcpy(&word, label.bytes + at, sizeof word);
    hash = mix(hash, word);
  }
  for (word = 0; at < label.size; at++) {
    word = word << 8 | (unsigned char)label.bytes[at];
  }
  return mix(mix(hash, word), label.size);
}

static rg_node **bucket_of(const rg_tree *tree, uint64_t hash) {
  return &tree->buckets[hash & (tree->bucket_count - 1)];
}

static void put_in_bucket(rg_tree *tree, rg_node *node) {
  node->next_in_bucket = *bucket_of(tree, node->hash);
  *bucket_of(tree, node->hash) = node;
}

static void maybe_grow_buckets(rg_tree *tree) {
  rg_node **buckets;
  if (tree->node_count > tree->bucket_count &&
      (buckets = calloc(4 * tree->bucket_count, sizeof *buckets))) {
    free(tree->buckets);
    tree->buckets = buckets;
    tree->bucket_count *= 4;
    for (rg_node *node = RG_OWN(tree->newest); node->parent; node = node->previous) {
      put_in_bucket(tree, node);
    }
  }
}

static rg_node *child_of(rg_tree *tree, rg_node *parent, rg_text label, bool stand_in);

static rg_node *category_of(rg_tree *tree, rg_text label) {
  const rg_pattern *pattern = rg_patterns_find(label);
  if (pattern && !RG_OWN(tree->ring)) {
    RG_STORE(tree->ring, calloc(1, sizeof(rg_ring)));
  }
  return pattern && RG_OWN(tree->ring)
             ? child_of(tree, &tree->top, pattern->category.size ? pattern->category : label, true)
             : NULL;
}

/* Kept out of line so that entering a known path stays short. NULL past a limit. */
__attribute__((noinline)) static rg_node *add(rg_tree *tree, rg_node *parent, rg_text label,
                                              bool stand_in) {
  int callers_errno = errno;
  rg_node *category = stand_in ? NULL : category_of(tree, label);
  size_t bytes = sizeof(rg_node) + label.size;
  size_t path_bytes =
      parent->path_bytes + RG_ROW_BYTES + rg_text_repair(label, RG_MAX_LABEL_UNITS, NULL);
  bool has_room = tree->node_count < RG_MAX_PATHS && parent->level < RG_MAX_LEVELS &&
                  path_bytes <= RG_MAX_PATH_BYTES &&
                  process_bytes + bytes <= (size_t)RG_MAX_PROCESS_MIB << 20;
  rg_node *node = has_room ? malloc(bytes) : NULL;
  if (node) {
    process_bytes += bytes;
    *node = (rg_node){.parent = parent,
                      .hash = hash_of(parent, label),
                      .label = {memcpy(node + 1, label.bytes, label.size), label.size},
                      .category = category,
                      .stand_in = stand_in,
                      .level = parent->level + 1,
                      .path_bytes = path_bytes,
                      .previous = RG_OWN(tree->newest)};
    put_in_bucket(tree, node);
    RG_STORE(tree->newest, node);
    tree->node_count++;
    maybe_grow_buckets(tree);
  } else {
    RG_STORE(tree->overflowed, true);
  }
  errno = callers_errno;
  return node;
}

static rg_node *child_of(rg_tree *tree, rg_node *parent, rg_text label, bool stand_in) {
  uint64_t hash = hash_of(parent, label);
  for (rg_node *node = *bucket_of(tree, hash); node; node = node->next_in_bucket) {
    if (node->hash == hash && node->parent == parent && node->stand_in == stand_in &&
        node->label.size == label.size && memcmp(node->label.bytes, label.bytes, label.size) == 0) {
      return node;
    }
  }
  return add(tree, parent, label, stand_in);
}

void rg_tree_enter(rg_tree *tree, rg_text label) {
  rg_node *node = tree->unrecorded_levels ? NULL : child_of(tree, tree->current, label, false);
  if (!node) {
    tree->unrecorded_levels++;
    return;
  }
  tree->current = node;
  rg_timer_start(&node->timer, rg_now_ns());
}

static bool current_is_open(const rg_tree *tree) {
  return RG_OWN(tree->current->timer.entered_ns) != 0;
}

static bool is_in_region(const rg_tree *tree) {
  return tree->unrecorded_levels > 0 || current_is_open(tree);
}

static void end_current(rg_tree *tree, bool is_lap) {
  rg_node *node = tree->current;
  int64_t now_ns = rg_now_ns();
  if (node->category) {
    rg_range range = {node, RG_OWN(node->timer.entered_ns), now_ns};
    rg_ring_add(RG_OWN(tree->ring), range, &node->category->owed);
  }
  if (is_lap) {
    rg_timer_stop(&node->timer, now_ns);
  } else {
    rg_timer_abandon(&node->timer, now_ns);
  }
  tree->current = node->parent;
}

/* The root opens and closes only between the program's regions, so the two never cross. */
static void settle_root(rg_tree *tree) {
  if (tree->root_holds > 0 && !tree->root && !is_in_region(tree)) {
    rg_tree_enter(tree, rg_text_of("program"));
    tree->root = current_is_open(tree) ? tree->current : NULL;
    tree->unrecorded_levels = 0;
  } else if (tree->root_holds <= 0 && tree->root == tree->current && !tree->unrecorded_levels) {
    end_current(tree, true);
    tree->root = NULL;
  }
}

void rg_tree_leave(rg_tree *tree) {
  if (tree->unrecorded_levels > 0) {
    tree->unrecorded_levels--;
  } else if (current_is_open(tree) && tree->current != tree->root) {
    end_current(tree, true);
  }
  if ((tree->root_holds > 0) != (tree->root != NULL)) {
    settle_root(tree);
  }
}

void rg_tree_hold_root(rg_tree *tree, int change) {
  tree->root_holds += change;
  settle_root(tree);
}

void rg_tree_attach(rg_tree *tree, const rg_node *place) {
  if (is_in_region(tree)) {
    return;
  }
  int levels = place ? place->level : 0;
  rg_text *labels = levels > 0 ? calloc((size_t)levels, sizeof *labels) : NULL;
  for (; labels && place->parent; place = place->parent) {
    labels[place->level - 1] = place->label;
  }
  tree->current = &tree->top;
  for (int level = 0; labels && level < levels; level++) {
    rg_node *stand_in = child_of(tree, tree->current, labels[level], true);
    if (!stand_in) {
      break;
    }
    tree->current = stand_in;
  }
  free(labels);
}

void rg_tree_abandon(rg_tree *tree) {
  while (current_is_open(tree)) {
    end_current(tree, false);
  }
  tree->current = &tree->top;
  tree->unrecorded_levels = 0;
  tree->root_holds = 0;
  tree->root = NULL;
}
