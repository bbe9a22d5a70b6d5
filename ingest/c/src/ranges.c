#include "ranges.h"

#include <stdlib.h>

#include "spool.h"

#define RANGES_FINGERPRINT UINT64_C(0xF1EE07345E0C4F7A)

/* One more track, of a full ring and the longest names, leaves a record below 1 MiB. */
enum { RECORD_BYTES = 450000 };

typedef struct {
  rg_range range;
  double weight;
} piece;

typedef struct {
  piece *items;
  size_t count;
  bool joined;
} pieces;

/* Adds what is not sent yet of a range in which the path was busy for so long. */
static void add_piece(pieces *all, rg_range range, int64_t busy_ns) {
  rg_path_ranges *path = &range.node->ranges;
  int64_t sent_until_ns = RG_OWN(path->sent_until_ns);
  range.start_ns = range.start_ns > sent_until_ns ? range.start_ns : sent_until_ns;
  int64_t ns = range.end_ns - range.start_ns;
  if (ns > 0) {
    all->items[all->count++] = (piece){range, busy_ns < ns ? (double)busy_ns / (double)ns : 1};
    RG_STORE(path->sent_until_ns, range.end_ns);
  }
}

static void add_joined_and_open(pieces *all, rg_node *node) {
  rg_path_ranges *path = &node->ranges;
  int64_t end_ns = RG_LOAD(path->joined_end_ns);
  int64_t joined_ns = RG_LOAD(path->joined_ns);
  if (joined_ns > path->sent_joined_ns) {
    add_piece(all, (rg_range){node, RG_LOAD(path->joined_start_ns), end_ns},
              joined_ns - path->sent_joined_ns);
    path->sent_joined_ns = joined_ns;
    all->joined = true;
  }
  /* If the call has ended since the reading, all of it is among the pieces already. */
  const rg_reading *reading = &node->progress.latest;
  if (reading->open) {
    add_piece(all, (rg_range){node, reading->entered_ns, reading->read_ns}, INT64_MAX);
  }
}

static int by_node(const void *a, const void *b) {
  uintptr_t first = (uintptr_t)((const piece *)a)->range.node;
  uintptr_t second = (uintptr_t)((const piece *)b)->range.node;
  return (first > second) - (first < second);
}

/* Empties the ring. The pieces of one node come together. */
static pieces gather(rg_tree *tree, rg_ring *ring) {
  rg_node *newest = RG_LOAD(tree->newest);
  size_t chosen = 0;
  for (rg_node *node = newest; node; node = node->previous) {
    chosen += node->pattern != NULL;
  }
  pieces all = {.items = malloc((RG_RING_CAPACITY + 2 * chosen) * sizeof(piece))};
  if (all.items) {
    uint64_t added = RG_LOAD(ring->added);
    for (uint64_t next = RG_OWN(ring->taken); next < added; next++) {
      add_piece(&all, ring->ranges[next % RG_RING_CAPACITY], INT64_MAX);
    }
    for (rg_node *node = newest; node; node = node->previous) {
      if (node->pattern) {
        add_joined_and_open(&all, node);
      }
    }
    RG_STORE(ring->taken, added);
    qsort(all.items, all.count, sizeof(piece), by_node);
  }
  return all;
}

/* Encodes the pieces of the first one's node as a block of one track, and returns their count. */
static size_t encode_track(const piece *items, size_t left, int64_t to_epoch_ns, rg_buffer *out) {
  const rg_node *node = items->range.node;
  size_t count = 0;
  bool weighted = false;
  for (; count < left && items[count].range.node == node; count++) {
    weighted |= items[count].weight < 1;
  }
  rg_avro_long(out, 1);
  rg_avro_string(out, node->pattern->category.size > 0 ? node->pattern->category : node->label);
  rg_avro_string(out, rg_text_of(NULL)); /* stream */
  RG_AVRO_ARRAY(out, i, count, rg_avro_long(out, items[i].range.start_ns + to_epoch_ns));
  RG_AVRO_ARRAY(out, i, count, rg_avro_long(out, items[i].range.end_ns + to_epoch_ns));
  RG_AVRO_ARRAY(out, i, weighted ? count : 0, rg_avro_double(out, items[i].weight));
  RG_AVRO_ARRAY(out, i, 1, rg_avro_string(out, node->label));
  rg_avro_long(out, 0); /* nameIndexes */
  return count;
}

static void encode_head(const rg_sender *sender, rg_tree *tree, rg_buffer *out) {
  rg_avro_header(out, RANGES_FINGERPRINT);
  rg_avro_string(out, rg_text_of(sender->identity.job));
  rg_avro_long(out, sender->identity.rank);
  rg_avro_long(out, tree->number);
  rg_avro_string(out, rg_text_of(sender->source));
  rg_avro_long(out, tree->ranges_sequence++);
  rg_avro_long(out, 0);        /* part */
  rg_avro_long(out, 1);        /* partCount */
  rg_avro_boolean(out, false); /* cumulative */
  rg_avro_long(out, sender->started_ns + sender->clock_to_epoch_ns);
  rg_avro_long(out, rg_now_ns() + sender->clock_to_epoch_ns);
}

bool rg_ranges_add(const rg_sender *sender, rg_tree *tree, rg_buffer *frames) {
  rg_ring *ring = RG_LOAD(tree->ring);
  pieces all = ring ? gather(tree, ring) : (pieces){0};
  bool owes_window = tree->number == 0 && rg_patterns_exist();
  for (size_t next = 0; next < all.count || owes_window; owes_window = false) {
    size_t size_before = frames->size;
    size_t frame = rg_frame_begin(frames);
    encode_head(sender, tree, frames);
    while (next < all.count && frames->size - frame < RECORD_BYTES) {
      next += encode_track(all.items + next, all.count - next, sender->clock_to_epoch_ns, frames);
    }
    rg_avro_long(frames, 0);
    rg_frame_end(frames, frame);
    rg_buffer_keep(frames, size_before);
  }
  free(all.items);
  return all.joined;
}
