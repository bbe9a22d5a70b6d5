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
  tree->row_bytes = RG_ROW_BYTES;
  tree->root_label = RG_MAIN_ROOT;
  tree->top.kind = RG_STAND_IN;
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

static rg_node *category_of(rg_tree *tree, rg_text label) {
  const rg_pattern *pattern = rg_patterns_find(label);
  if (pattern && !RG_OWN(tree->ring)) {
    RG_STORE(tree->ring, calloc(1, sizeof(rg_ring)));
  }
  return pattern && RG_OWN(tree->ring)
             ? rg_tree_child(tree, &tree->top, pattern->category.size ? pattern->category : label,
                             RG_STAND_IN, true)
             : NULL;
}

/* Kept out of line so that entering a known path stays short. NULL past a limit. */
__attribute__((noinline)) static rg_node *add(rg_tree *tree, rg_node *parent, rg_text label,
                                              uint64_t hash, rg_kind kind,
                                              const rg_origin *origin) {
  int callers_errno = errno;
  rg_node *category = kind == RG_STAND_IN || kind == RG_FRAME ? NULL : category_of(tree, label);
  size_t bytes = sizeof(rg_node) + label.size;
  size_t path_bytes =
      parent->path_bytes + tree->row_bytes + rg_text_repair(label, RG_MAX_LABEL_UNITS, NULL);
  bool has_room = tree->node_count < RG_MAX_PATHS && parent->level < RG_MAX_LEVELS &&
                  path_bytes <= RG_MAX_PATH_BYTES &&
                  process_bytes + bytes <= (size_t)RG_MAX_PROCESS_MIB << 20;
  rg_node *node = has_room ? malloc(bytes) : NULL;
  if (node) {
    process_bytes += bytes;
    *node = (rg_node){.parent = parent,
                      .hash = hash,
                      .label = {memcpy(node + 1, label.bytes, label.size), label.size},
                      .category = category,
                      .origin = origin ? *origin : (rg_origin){0},
                      .kind = kind,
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

/* In a combined tree a frame and an exact node of one path are one node, whose kind may change. */
static bool is_of_kind(const rg_node *node, rg_kind kind) {
  return node->kind == kind || (kind == RG_FRAME && node->kind != RG_STAND_IN);
}

static inline rg_node *child_of(rg_tree *tree, rg_node *parent, rg_text label, rg_kind kind,
                                bool may_add) {
  uint64_t hash = hash_of(parent, label);
  for (rg_node *node = *bucket_of(tree, hash); node; node = node->next_in_bucket) {
    if (node->hash == hash && node->parent == parent && is_of_kind(node, kind) &&
        node->label.size == label.size && memcmp(node->label.bytes, label.bytes, label.size) == 0) {
      return node;
    }
  }
  return may_add ? add(tree, parent, label, hash, kind, NULL) : NULL;
}

rg_node *rg_tree_child(rg_tree *tree, rg_node *parent, rg_text label, rg_kind kind, bool may_add) {
  return child_of(tree, parent, label, kind, may_add);
}

rg_node *rg_tree_call(rg_tree *tree, rg_text label, rg_kind kind, rg_origin origin) {
  if (tree->unrecorded_levels > 0) {
    return NULL;
  }
  rg_node *parent = RG_OWN(tree->current);
  uint64_t hash = mix(mix((uintptr_t)parent, (uintptr_t)label.bytes), (uintptr_t)origin.native);
  hash = mix(mix(hash, (uintptr_t)origin.region_entry), (uintptr_t)origin.named);
  for (rg_node *node = *bucket_of(tree, hash); node; node = node->next_in_bucket) {
    if (node->hash == hash && node->parent == parent && node->kind == kind &&
        memcmp(&node->origin, &origin, sizeof origin) == 0) {
      return node;
    }
  }
  bool has_origin = origin.native || origin.named;
  if (has_origin && tree->origin_count >= RG_MAX_ORIGINS) {
    return rg_tree_call(tree, label, kind, (rg_origin){0});
  }
  tree->origin_count += has_origin;
  return add(tree, parent, label, hash, kind, &origin);
}

void rg_tree_enter(rg_tree *tree, rg_text label, const void *return_address) {
  rg_node *node = tree->unrecorded_levels
                      ? NULL
                      : child_of(tree, RG_OWN(tree->current), label, RG_REGION, true);
  if (!node) {
    tree->unrecorded_levels++;
    return;
  }
  if (tree->sites && return_address) {
    RG_STORE(node->entry, rg_site_here(tree->sites, return_address));
  }
  RG_STORE(tree->current, node);
  rg_timer_start(&node->timer, rg_now_ns());
}

void rg_tree_enter_call(rg_tree *tree, rg_node *call) {
  RG_STORE(tree->latest_call, call);
  RG_STORE(tree->call, call);
  RG_STORE(tree->current, call);
  int64_t now_ns = rg_now_ns(), gap_started_ns = RG_OWN(tree->gap_started_ns);
  rg_timer_start(&call->timer, now_ns);
  if (gap_started_ns != 0) {
    RG_STORE(tree->gap_started_ns, 0);
    RG_ADD(RG_OWN(tree->gap_after)->gap_ns, now_ns - gap_started_ns);
  }
}

static bool is_open(const rg_node *node) {
  return node && RG_OWN(node->timer.entered_ns) != 0;
}

static bool is_in_region(const rg_tree *tree) {
  return tree->unrecorded_levels > 0 || is_open(RG_OWN(tree->current));
}

static void end_current(rg_tree *tree, bool is_lap) {
  rg_node *node = RG_OWN(tree->current);
  int64_t entered_ns = RG_OWN(node->timer.entered_ns);
  int64_t now_ns = rg_now_ns();
  if (node->category) {
    rg_ring_add(RG_OWN(tree->ring), (rg_range){node, entered_ns, now_ns}, &node->category->owed);
  }
  if (is_lap) {
    rg_timer_stop(&node->timer, now_ns);
  } else {
    rg_timer_abandon(&node->timer, now_ns);
  }
  if (node->kind == RG_CALL) {
    RG_ADD(tree->call_ns, now_ns - entered_ns);
    RG_STORE(tree->gap_after, node);
    RG_STORE(tree->gap_started_ns, now_ns);
  }
  RG_STORE(tree->current, node->parent);
}

/* The root opens and closes only between the program's regions, so the two never cross. */
static void settle_root(rg_tree *tree) {
  rg_node *root = RG_OWN(tree->root);
  if (tree->root_holds > 0 && !root && !is_in_region(tree)) {
    rg_tree_enter(tree, rg_text_of(tree->root_label), NULL);
    rg_node *entered = RG_OWN(tree->current);
    RG_STORE(tree->root, is_open(entered) ? entered : NULL);
    tree->unrecorded_levels = 0;
  } else if (tree->root_holds <= 0 && root == RG_OWN(tree->current) && !tree->unrecorded_levels) {
    end_current(tree, true);
    RG_STORE(tree->root, NULL);
  }
}

static void maybe_settle_root(rg_tree *tree) {
  if ((tree->root_holds > 0) != (RG_OWN(tree->root) != NULL)) {
    settle_root(tree);
  }
}

void rg_tree_leave(rg_tree *tree) {
  rg_node *node = RG_OWN(tree->current);
  if (tree->unrecorded_levels > 0) {
    tree->unrecorded_levels--;
  } else if (is_open(node) && node != RG_OWN(tree->root)) {
    end_current(tree, true);
  }
  maybe_settle_root(tree);
}

/* A callback of the program's may have left regions open in the call, or popped the call itself. */
void rg_tree_leave_call(rg_tree *tree) {
  rg_node *call = RG_OWN(tree->call);
  while (is_open(call)) {
    tree->unrecorded_levels = 0;
    end_current(tree, RG_OWN(tree->current) == call);
  }
  RG_STORE(tree->call, NULL);
  maybe_settle_root(tree);
}

void rg_tree_hold_root(rg_tree *tree, int change) {
  tree->root_holds += change;
  settle_root(tree);
}

void rg_tree_close_root(rg_tree *tree) {
  rg_tree_hold_root(tree, -tree->root_holds);
}

static bool is_other_root(const rg_node *node) {
  return node && node->level == 1 && node->label.size == strlen(RG_OTHER_ROOT) &&
         memcmp(node->label.bytes, RG_OTHER_ROOT, node->label.size) == 0;
}

/* A sampled worker's root stays open while the worker is attached elsewhere. */
void rg_tree_attach(rg_tree *tree, const rg_node *place) {
  rg_node *root = RG_OWN(tree->root);
  bool is_in_other_root =
      is_other_root(root) && root == RG_OWN(tree->current) && !tree->unrecorded_levels;
  if (is_in_region(tree) && !is_in_other_root) {
    return;
  }
  int levels = place && !is_other_root(place) ? place->level : 0;
  rg_text *labels = levels > 0 ? calloc((size_t)levels, sizeof *labels) : NULL;
  for (; labels && place->parent; place = place->parent) {
    labels[place->level - 1] = place->label;
  }
  rg_node *reached = &tree->top;
  for (int level = 0; labels && level < levels; level++) {
    rg_node *stand_in = child_of(tree, reached, labels[level], RG_STAND_IN, true);
    if (!stand_in) {
      break;
    }
    reached = stand_in;
  }
  RG_STORE(tree->current, reached == &tree->top && root ? root : reached);
  free(labels);
}

void rg_tree_abandon(rg_tree *tree) {
  while (is_open(RG_OWN(tree->current))) {
    end_current(tree, false);
  }
  if (is_open(RG_OWN(tree->root))) {
    RG_STORE(tree->current, RG_OWN(tree->root));
    end_current(tree, false);
  }
  RG_STORE(tree->current, &tree->top);
  RG_STORE(tree->call, NULL);
  RG_STORE(tree->latest_call, NULL);
  RG_STORE(tree->gap_started_ns, 0);
  RG_STORE(tree->gap_after, NULL);
  RG_STORE(tree->root, NULL);
  tree->unrecorded_levels = 0;
  tree->root_holds = 0;
}
