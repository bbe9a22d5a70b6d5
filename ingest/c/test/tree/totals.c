#include "totals.h"

#include <math.h>
#include <stdlib.h>

#include "../check.h"
#include "deltas.h"

/* The arrays of a column, in the schema's order. */
enum { VALUES, DENOMINATORS, LAPS, ARRAY_COUNT = 8 };
enum { INCLUSIVE, EXCLUSIVE, SAMPLES, SENT, RECEIVED, COLUMN_COUNT };

typedef struct {
  size_t count;
  const unsigned char *bytes;
} doubles;

static const unsigned char *at;

static int64_t read_long(void) {
  uint64_t zigzag = 0;
  int shift = 0;
  do {
    zigzag |= (uint64_t)(*at & 0x7F) << shift;
    shift += 7;
  } while (*at++ & 0x80);
  return (int64_t)(zigzag >> 1) ^ -(int64_t)(zigzag & 1);
}

static rg_text read_text(void) {
  size_t size = (size_t)read_long();
  at += size;
  return (rg_text){(const char *)at - size, size};
}

static bool is(rg_text text, const char *expected) {
  return text.size == strlen(expected) && memcmp(text.bytes, expected, text.size) == 0;
}

static void end_array(size_t count) {
  CHECK(count == 0 || read_long() == 0);
}

static doubles read_doubles(void) {
  size_t count = (size_t)read_long();
  doubles array = {count, at};
  at += 8 * count;
  end_array(count);
  return array;
}

static double value_at(doubles array, size_t row) {
  double value = NAN;
  if (array.count > 0) {
    CHECK(row < array.count);
    memcpy(&value, array.bytes + 8 * row, 8);
  }
  return value;
}

static int64_t whole(doubles array, size_t row, double scale) {
  double value = value_at(array, row);
  CHECK(!(value < 0));
  return isnan(value) ? 0 : llround(value * scale);
}

path_total *total_at(totals *all, const char *path) {
  size_t hash = 0;
  for (const char *next = path; *next; next++) {
    hash = 31 * hash + (unsigned char)*next;
  }
  path_total **bucket = &all->buckets[hash % (sizeof all->buckets / sizeof *all->buckets)];
  path_total *total = *bucket;
  while (total && strcmp(total->path, path) != 0) {
    total = total->next_in_bucket;
  }
  if (!total) {
    CHECK((total = malloc(sizeof *total)));
    *total = (path_total){.path = strdup(path), .next = all->first, .next_in_bucket = *bucket};
    all->first = *bucket = total;
    all->count++;
  }
  return total;
}

void totals_clear(totals *all) {
  for (path_total *total; (total = all->first); free(total)) {
    all->first = total->next;
    free(total->path);
  }
  memset(all, 0, sizeof *all);
}

static void read_map(totals *all) {
  for (int64_t count; (count = read_long()) > 0;) {
    while (count-- > 0) {
      CHECK(is(read_text(), "rankgrove.open_call"));
      rg_text value = read_text();
      snprintf(all->open_call, MAX_PATH_BYTES, "%.*s", (int)value.size, value.bytes);
    }
  }
}

static void read_columns(doubles columns[COLUMN_COUNT][ARRAY_COUNT]) {
  static const char *const names[] = {"time (inc)", "time", "samples", "bytes sent",
                                      "bytes received"};
  size_t count = (size_t)read_long();
  for (size_t i = 0, column = 0; i < count; i++, column++) {
    for (rg_text name = read_text(); !is(name, names[column]);) {
      CHECK(++column < COLUMN_COUNT);
    }
    read_text();
    CHECK(at[8] == (column == INCLUSIVE));
    at += 12; /* scale, inclusive, threadScoped, combine, ratio */
    for (int array = 0; array < ARRAY_COUNT; array++) {
      columns[column][array] = read_doubles();
    }
  }
  end_array(count);
}

typedef struct {
  rg_text label;
  int64_t parent, children_ns;
  bool is_sampled;
  path_total *total;
} row;

static row *read_shape(size_t *count) {
  *count = (size_t)read_long();
  row *rows = calloc(*count, sizeof *rows);
  for (size_t i = 0; i < *count; i++) {
    rows[i].label = read_text();
  }
  end_array(*count);
  CHECK((size_t)read_long() == *count);
  for (size_t i = 0; i < *count; i++) {
    CHECK((rows[i].parent = read_long()) < (int64_t)i);
  }
  end_array(*count);
  at += 4; /* depths, hashes, rollingHashes, attributes */
  size_t annotation_count = (size_t)read_long();
  for (size_t i = 0; i < annotation_count; i++) {
    rows[read_long()].is_sampled = true;
    CHECK(is(read_text(), "sampled") && is(read_text(), "true"));
  }
  end_array(annotation_count);
  CHECK(read_long() == 0); /* edges */
  return rows;
}

static void add_fragment(totals *all) {
  at += 10; /* The schema's fingerprint. */
  read_text();
  read_long(), read_long(), read_long();
  read_text(), read_text();
  read_long(), read_long();
  bool is_whole = read_long() == 1;
  at += 2; /* cumulative, last */
  read_long(), read_long();
  int64_t open = read_long();
  read_map(all), read_map(all);
  doubles columns[COLUMN_COUNT][ARRAY_COUNT] = {0};
  read_columns(columns);
  size_t count;
  row *rows = read_shape(&count);
  all->rows += count;

  for (size_t i = 0; i < count; i++) {
    char path[MAX_PATH_BYTES];
    row *parent = rows[i].parent < 0 ? NULL : &rows[rows[i].parent];
    snprintf(path, sizeof path, "%s%s%.*s", parent ? parent->total->path : "", parent ? " > " : "",
             (int)rows[i].label.size, rows[i].label.bytes);
    path_total *total = rows[i].total = total_at(all, path);
    total->inclusive_ns += whole(columns[INCLUSIVE][VALUES], i, 1e9);
    total->exclusive_ns += whole(columns[EXCLUSIVE][VALUES], i, 1e9);
    total->laps += whole(columns[INCLUSIVE][LAPS], i, 1);
    total->samples += whole(columns[SAMPLES][VALUES], i, 1);
    total->bytes_sent += whole(columns[SENT][VALUES], i, 1);
    total->bytes_received += whole(columns[RECEIVED][VALUES], i, 1);
    total->has_laps |= !isnan(value_at(columns[INCLUSIVE][LAPS], i));
    total->is_sampled = rows[i].is_sampled;
    if (parent) {
      parent->children_ns += whole(columns[INCLUSIVE][VALUES], i, 1e9);
    }
    if (open == (int64_t)i) {
      strcpy(all->open_path, path);
    }
  }
  for (size_t i = 0; is_whole && i < count; i++) {
    CHECK(isnan(value_at(columns[INCLUSIVE][VALUES], i)) ||
          whole(columns[INCLUSIVE][VALUES], i, 1e9) ==
              whole(columns[EXCLUSIVE][VALUES], i, 1e9) + rows[i].children_ns);
  }
  free(rows);
}

void flush_into(totals *all, rg_tree *tree) {
  static const rg_sender sender;
  rg_buffer frames = {0};
  CHECK(rg_delta_add(&sender, tree, &frames));
  all->open_path[0] = all->open_call[0] = '\0';
  all->rows = 0;
  all->bytes = frames.size;
  for (size_t next = 0; next < frames.size; next = (size_t)(at - frames.bytes)) {
    at = frames.bytes + next + 8; /* The frame's length and checksum. */
    add_fragment(all);
  }
  rg_buffer_clear(&frames);
}
