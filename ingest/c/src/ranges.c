#include "ranges.h"

#include <stdlib.h>

#include "call_ranges.h"
#include "patterns.h"
#include "spool.h"

#define RANGES_FINGERPRINT UINT64_C(0xF1EE07345E0C4F7A)

/* One more track, of a full ring and the longest names, leaves a record below 1 MiB. */
enum { RECORD_BYTES = 450000 };

/* A call that an earlier flush saw open goes on from there. */
static void add_unsent_part(rg_range_list *all, rg_range range) {
  int64_t *until_ns = &range.node->progress.ranges_until_ns;
  range.start_ns = range.start_ns > *until_ns ? range.start_ns : *until_ns;
  if (range.end_ns > range.start_ns) {
    all->items[all->count++] = range;
    *until_ns = range.end_ns;
  }
}

static int compare_texts(rg_text a, rg_text b) {
  return a.size != b.size ? (a.size > b.size) - (a.size < b.size)
                          : memcmp(a.bytes, b.bytes, a.size);
}

/* A track has one name, which one call has at all of its call sites. */
static int compare_tracks(const rg_node *a, const rg_node *b) {
  int order = a == b ? 0 : compare_texts(a->label, b->label);
  return order != 0 || a == b ? order : compare_texts(a->category->label, b->category->label);
}

static int by_track(const void *a, const void *b) {
  return compare_tracks(((const rg_range *)a)->node, ((const rg_range *)b)->node);
}

/* Empties the ring and adds the open calls. The ranges of one track come together. */
static rg_range_list gather(rg_tree *tree, rg_ring *ring, int64_t started_ns, bool at_end) {
  rg_node *newest = RG_LOAD(tree->newest);
  size_t room = RG_RING_CAPACITY;
  for (rg_node *node = newest; node; node = node->previous) {
    room += node->progress.latest.open || node->kind == RG_STAND_IN;
  }
  rg_range_list all = {.items = malloc(room * sizeof(rg_range))};
  if (all.items) {
    uint64_t added = RG_LOAD(ring->added);
    for (uint64_t next = RG_OWN(ring->taken); next < added; next++) {
      add_unsent_part(&all, ring->ranges[next % RG_RING_CAPACITY]);
    }
    RG_STORE(ring->taken, added);
    for (rg_node *node = newest; at_end && node; node = node->previous) {
      int64_t owed_ns = RG_LOAD(node->owed.ns);
      if (owed_ns > 0) {
        int64_t end_ns = RG_LOAD(node->owed.last_end_ns);
        add_unsent_part(&all, (rg_range){RG_LOAD(node->owed.last_node), end_ns - owed_ns, end_ns});
      }
    }
    /* Nothing is left of a call that has ended since its reading and was in the ring. */
    for (rg_node *node = newest; node; node = node->previous) {
      const rg_reading *reading = &node->progress.latest;
      if (node->category && reading->open) {
        add_unsent_part(&all, (rg_range){node, reading->entered_ns, reading->read_ns});
      }
    }
    rg_settle_call_ranges(tree, ring, started_ns, &all);
    qsort(all.items, all.count, sizeof(rg_range), by_track);
  }
  return all;
}

/* Encodes the ranges of the first one's track as a block, and returns their count. */
static size_t encode_track(const rg_range *items, size_t left, int64_t to_epoch_ns,
                           rg_buffer *out) {
  const rg_node *node = items->node;
  size_t count = 0;
  while (count < left && compare_tracks(items[count].node, node) == 0) {
    count++;
  }
  rg_avro_long(out, 1);
  rg_avro_string(out, node->category->label);
  rg_avro_string(out, rg_text_of(NULL)); /* stream */
  RG_AVRO_ARRAY(out, i, count, rg_avro_long(out, items[i].start_ns + to_epoch_ns));
  RG_AVRO_ARRAY(out, i, count, rg_avro_long(out, items[i].end_ns + to_epoch_ns));
  rg_avro_long(out, 0); /* weights */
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

void rg_ranges_add(const rg_sender *sender, rg_tree *tree, bool at_end, rg_buffer *frames) {
  rg_ring *ring = RG_LOAD(tree->ring);
  rg_range_list all = ring ? gather(tree, ring, sender->started_ns, at_end) : (rg_range_list){0};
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
}
