#include "fragment.h"

#include <math.h>

#include "spool.h"

#define FRAGMENT_FINGERPRINT UINT64_C(0xE7DD6C17E92D9920)

enum field { EXCLUSIVE, INCLUSIVE, LAPS, SUM, SUM_OF_SQUARES, MIN, MAX };

static double seconds(double ns) {
  return ns / (double)RG_NS_PER_SEC;
}

/* The shortest and longest calls are those of all time, which it does no harm to merge again. */
static double number_of(const rg_progress *progress, enum field field) {
  const rg_reading *before = &progress->reported;
  const rg_reading *after = &progress->latest;
  int64_t ns = after->total_ns - before->total_ns;
  int64_t laps = after->laps - before->laps;
  /* A child that is read a moment before its parent can come later than the parent's last call. */
  if (!rg_ran(progress) && (field != EXCLUSIVE || after->total_ns == 0)) {
    return NAN;
  }
  switch (field) {
    case EXCLUSIVE:
      return seconds((double)(ns - progress->children_ns));
    case INCLUSIVE:
      return seconds((double)ns);
    case LAPS:
      return (double)laps;
    case SUM:
      return seconds((double)(after->laps_ns - before->laps_ns));
    case SUM_OF_SQUARES:
      return seconds(seconds(after->squares_ns - before->squares_ns));
    case MIN:
      return laps == 0 ? 0 : seconds((double)after->shortest_ns);
    case MAX:
      return laps == 0 ? 0 : seconds((double)after->longest_ns);
  }
  return NAN;
}

static void encode_numbers(const rg_part *part, enum field field, rg_buffer *out) {
  RG_AVRO_ARRAY(
      out, row, part->row_count,
      rg_avro_double(
          out, row < part->borrowed_count ? NAN : number_of(&part->rows[row]->progress, field)));
}

static void encode_empty_collections(int count, rg_buffer *out) {
  for (int i = 0; i < count; i++) {
    rg_avro_long(out, 0);
  }
}

static void encode_column(const rg_part *part, bool inclusive, rg_buffer *out) {
  static const enum field per_call[] = {LAPS, LAPS, SUM, SUM_OF_SQUARES, MIN, MAX};
  rg_avro_string(out, rg_text_of(inclusive ? "time (inc)" : "time"));
  rg_avro_string(out, rg_text_of("sec"));
  rg_avro_double(out, 1); /* scale */
  rg_avro_boolean(out, inclusive);
  rg_avro_boolean(out, false); /* threadScoped */
  rg_avro_long(out, 0);        /* combine: SUM */
  rg_avro_boolean(out, false); /* ratio */
  encode_numbers(part, inclusive ? INCLUSIVE : EXCLUSIVE, out);
  encode_empty_collections(1, out); /* denominators */
  for (size_t i = 0; i < sizeof per_call / sizeof *per_call; i++) {
    if (inclusive) {
      encode_numbers(part, per_call[i], out);
    } else {
      encode_empty_collections(1, out);
    }
  }
}

static void encode_shape(const rg_part *part, rg_buffer *out) {
  rg_node **rows = part->rows;
  for (size_t row = 0; row < part->row_count; row++) {
    rows[row]->progress.position = (int)row;
  }
  RG_AVRO_ARRAY(out, row, part->row_count, rg_avro_string(out, rows[row]->label));
  RG_AVRO_ARRAY(
      out, row, part->row_count,
      rg_avro_long(out, rows[row]->level == 1 ? -1 : rows[row]->parent->progress.position));
  /* depths, hashes, rollingHashes, attributes, annotations, edges */
  encode_empty_collections(6, out);
}

static int64_t open_position(const rg_part *part) {
  for (size_t row = 0; row < part->row_count; row++) {
    if (part->rows[row] == part->open) {
      return (int64_t)row;
    }
  }
  return -1;
}

static void encode_failure(const char *report, rg_buffer *out) {
  encode_empty_collections(1, out); /* parameters */
  rg_avro_long(out, 1);
  rg_avro_string(out, rg_text_of("rankgrove.failure"));
  rg_avro_string(out, rg_text_of(report));
  rg_avro_long(out, 0);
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
  rg_avro_long(frames, open_position(part));
  if (part->failure) {
    encode_failure(part->failure, frames);
  } else if (part->tree->number == 0 && part->number == 0 && sender->notes.size > 0) {
    rg_buffer_add(frames, sender->notes.bytes, sender->notes.size);
  } else {
    encode_empty_collections(2, frames);
  }
  RG_AVRO_ARRAY(frames, column, part->rows ? 2 : 0, encode_column(part, column == 0, frames));
  encode_shape(part, frames);
  rg_frame_end(frames, frame);
}
