#include "fragment.h"

#include <math.h>

#include "spool.h"

#define FRAGMENT_FINGERPRINT UINT64_C(0xE7DD6C17E92D9920)

enum field {
  EXCLUSIVE,
  INCLUSIVE,
  LAPS,
  COUNT,
  SUM,
  SUM_OF_SQUARES,
  MIN,
  MAX,
  SAMPLES,
  SENT,
  RECEIVED
};

typedef struct {
  const char *name, *unit;
  enum field values;
} column;

/* A tree without samples has only the first two. */
static const column COLUMNS[] = {{"time (inc)", "sec", INCLUSIVE},
                                 {"time", "sec", EXCLUSIVE},
                                 {"samples", "", SAMPLES},
                                 {"bytes sent", "bytes", SENT},
                                 {"bytes received", "bytes", RECEIVED}};

enum { TIME_COLUMN_COUNT = 2, COLUMN_COUNT = sizeof COLUMNS / sizeof *COLUMNS };

static double seconds(double ns) {
  return ns / (double)RG_NS_PER_SEC;
}

static bool is_sampled(const rg_node *node) {
  return node->kind == RG_FRAME || node->kind == RG_POLL;
}

static bool has_field(const rg_node *node, enum field field) {
  switch (field) {
    case EXCLUSIVE:
    case INCLUSIVE:
    /* A caller needs its 0 bytes, or the merger derives no inclusive value for it. */
    case SENT:
    case RECEIVED:
      return true;
    case LAPS:
      return node->kind != RG_FRAME;
    case SAMPLES:
      return node->kind != RG_CALL;
    default:
      return !is_sampled(node);
  }
}

/* The shortest and longest calls are those of all time, which it does no harm to merge again. */
static double number_of(const rg_node *node, enum field field) {
  const rg_progress *progress = &node->progress;
  const rg_reading *before = &progress->reported;
  const rg_reading *after = &progress->latest;
  int64_t ns = after->total_ns - before->total_ns;
  int64_t laps = after->laps - before->laps;
  /* A child that is read a moment before its parent can come later than the parent's last call. */
  if (!has_field(node, field) ||
      (!rg_ran(progress) && (field != EXCLUSIVE || after->total_ns == 0))) {
    return NAN;
  }
  switch (field) {
    case EXCLUSIVE:
      return seconds((double)(ns - progress->children_ns));
    case INCLUSIVE:
      return seconds((double)ns);
    case LAPS:
    case COUNT:
      return (double)laps;
    case SUM:
      return seconds((double)(after->laps_ns - before->laps_ns));
    case SUM_OF_SQUARES:
      return seconds(seconds(after->squares_ns - before->squares_ns));
    case MIN:
      return laps == 0 ? 0 : seconds((double)after->shortest_ns);
    case MAX:
      return laps == 0 ? 0 : seconds((double)after->longest_ns);
    case SAMPLES:
      return (double)(after->samples - before->samples);
    case SENT:
      return (double)(after->bytes_sent - before->bytes_sent);
    case RECEIVED:
      return (double)(after->bytes_received - before->bytes_received);
  }
  return NAN;
}

static void encode_numbers(const rg_part *part, enum field field, rg_buffer *out) {
  RG_AVRO_ARRAY(
      out, row, part->row_count,
      rg_avro_double(out, row < part->borrowed_count ? NAN : number_of(part->rows[row], field)));
}

static void encode_empty_collections(int count, rg_buffer *out) {
  for (int i = 0; i < count; i++) {
    rg_avro_long(out, 0);
  }
}

static bool has_more_than_zero(const rg_part *part, enum field field) {
  for (size_t row = part->borrowed_count; row < part->row_count; row++) {
    if (number_of(part->rows[row], field) > 0) {
      return true;
    }
  }
  return false;
}

/* A sampled tree has many rows, so it leaves out the arrays that say nothing. */
static void encode_column(const rg_part *part, const column *column, rg_buffer *out) {
  static const enum field per_call[] = {LAPS, COUNT, SUM, SUM_OF_SQUARES, MIN, MAX};
  bool inclusive = column->values == INCLUSIVE;
  rg_avro_string(out, rg_text_of(column->name));
  rg_avro_string(out, rg_text_of(column->unit));
  rg_avro_double(out, 1); /* scale */
  rg_avro_boolean(out, inclusive);
  rg_avro_boolean(out, false); /* threadScoped */
  rg_avro_long(out, 0);        /* combine: SUM */
  rg_avro_boolean(out, false); /* ratio */
  encode_numbers(part, column->values, out);
  encode_empty_collections(1, out); /* denominators */
  bool has_laps = inclusive && (!part->has_samples || has_more_than_zero(part, LAPS));
  bool has_statistics = inclusive && (!part->has_samples || has_more_than_zero(part, COUNT));
  for (size_t i = 0; i < sizeof per_call / sizeof *per_call; i++) {
    if (per_call[i] == LAPS ? has_laps : has_statistics) {
      encode_numbers(part, per_call[i], out);
    } else {
      encode_empty_collections(1, out);
    }
  }
}

static void encode_columns(const rg_part *part, rg_buffer *out) {
  const column *chosen[COLUMN_COUNT];
  size_t count = 0;
  for (size_t i = 0; part->rows && i < COLUMN_COUNT; i++) {
    if (i < TIME_COLUMN_COUNT ||
        (part->has_samples && has_more_than_zero(part, COLUMNS[i].values))) {
      chosen[count++] = &COLUMNS[i];
    }
  }
  RG_AVRO_ARRAY(out, i, count, encode_column(part, chosen[i], out));
}

/* Returns the row after the next sampled one. */
static size_t encode_annotation(const rg_part *part, size_t row, rg_buffer *out) {
  while (!is_sampled(part->rows[row])) {
    row++;
  }
  rg_avro_long(out, (int64_t)row);
  rg_avro_string(out, rg_text_of("sampled"));
  rg_avro_string(out, rg_text_of("true"));
  return row + 1;
}

static void encode_shape(const rg_part *part, rg_buffer *out) {
  rg_node **rows = part->rows;
  size_t sampled_count = 0;
  for (size_t row = 0; row < part->row_count; row++) {
    rows[row]->progress.position = (int)row;
    sampled_count += is_sampled(rows[row]);
  }
  RG_AVRO_ARRAY(out, row, part->row_count, rg_avro_string(out, rows[row]->label));
  RG_AVRO_ARRAY(
      out, row, part->row_count,
      rg_avro_long(out, rows[row]->level == 1 ? -1 : rows[row]->parent->progress.position));
  encode_empty_collections(4, out); /* depths, hashes, rollingHashes, attributes */
  size_t next = 0;
  RG_AVRO_ARRAY(out, i, sampled_count, next = encode_annotation(part, next, out));
  encode_empty_collections(1, out); /* edges */
}

static int64_t open_position(const rg_part *part) {
  for (size_t row = 0; row < part->row_count; row++) {
    if (part->rows[row] == part->open->node) {
      return (int64_t)row;
    }
  }
  return -1;
}

/* As a block of a map, which further blocks may follow. */
static void encode_entry(const char *name, const char *value, rg_buffer *out) {
  rg_avro_long(out, 1);
  rg_avro_string(out, rg_text_of(name));
  rg_avro_string(out, rg_text_of(value));
}

static void encode_notes(const rg_sender *sender, const rg_part *part, bool has_open_node,
                         rg_buffer *out) {
  const rg_buffer *notes = &sender->notes;
  bool has_notes = !part->failure && part->tree->number == 0 && part->number == 0 &&
                   sender->owes_notes && notes->size > 0;
  if (has_notes) {
    rg_buffer_add(out, notes->bytes, sender->metadata_at);
  } else {
    encode_empty_collections(1, out);
  }
  if (part->failure) {
    encode_entry("rankgrove.failure", part->failure, out);
  } else if (has_open_node && part->open->call[0]) {
    encode_entry("rankgrove.open_call", part->open->call, out);
  }
  if (has_notes) {
    rg_buffer_add(out, notes->bytes + sender->metadata_at, notes->size - sender->metadata_at);
  } else {
    encode_empty_collections(1, out);
  }
}

void rg_fragment_encode(const rg_sender *sender, const rg_part *part, rg_buffer *frames) {
  size_t frame = rg_frame_begin(frames);
  rg_avro_header(frames, FRAGMENT_FINGERPRINT);
  rg_avro_string(frames, rg_text_of(sender->identity.job));
  rg_avro_long(frames, sender->identity.rank);
  rg_avro_long(frames, part->tree->number);
  rg_avro_long(frames, sender->identity.rank_count);
  rg_avro_string(frames, rg_text_of(sender->host));
  rg_avro_string(frames, rg_text_of(sender->source));
  rg_avro_long(frames, part->tree->sequence);
  rg_avro_long(frames, (int64_t)part->number);
  rg_avro_long(frames, (int64_t)part->count);
  rg_avro_boolean(frames, false); /* cumulative */
  rg_avro_boolean(frames, part->last);
  rg_avro_long(frames, part->tree->reported_until_ns + sender->clock_to_epoch_ns);
  rg_avro_long(frames, part->end_ns + sender->clock_to_epoch_ns);
  int64_t open = open_position(part);
  rg_avro_long(frames, open);
  encode_notes(sender, part, open >= 0, frames);
  encode_columns(part, frames);
  encode_shape(part, frames);
  rg_frame_end(frames, frame);
}
