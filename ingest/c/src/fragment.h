/* Writes Fragment.avsc. */
#ifndef RG_FRAGMENT_H
#define RG_FRAGMENT_H

#include "open_node.h"
#include "sender.h"

/* One self-contained part of the fragment that a tree sends next. */
typedef struct {
  const rg_tree *tree;
  int64_t end_ns;
  size_t number, count;
  bool last, has_samples;
  const char *failure; /* NULL, or the report that takes the place of the notes. */
  rg_node **rows;      /* Parents first. NULL for a fragment without columns. */
  size_t row_count;
  size_t borrowed_count;    /* The first rows, ancestors whose values are in an earlier part. */
  const rg_open_node *open; /* May be NULL. */
} rg_part;

/* Whether a node was open or gained anything between its two readings. */
static inline bool rg_ran(const rg_progress *progress) {
  const rg_reading *before = &progress->reported;
  const rg_reading *after = &progress->latest;
  return after->open || after->laps != before->laps || after->total_ns != before->total_ns ||
         after->samples != before->samples || after->bytes_sent != before->bytes_sent ||
         after->bytes_received != before->bytes_received;
}

/* Adds the part as one frame. */
void rg_fragment_encode(const rg_sender *sender, const rg_part *part, rg_buffer *frames);

#endif
