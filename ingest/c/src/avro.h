/* Avro's binary encoding, into a buffer that grows. */
#ifndef RG_AVRO_H
#define RG_AVRO_H

#include <stdint.h>

#include "text.h"

/* Starts as zeros. Once memory has run out, failed is set and nothing more is added. */
typedef struct {
  unsigned char *bytes;
  size_t size, capacity;
  bool failed;
} rg_buffer;

void rg_buffer_add(rg_buffer *out, const void *bytes, size_t size);

/* Returns whether all that was added since the buffer had this size is there; if not, drops it. */
bool rg_buffer_keep(rg_buffer *out, size_t size_before);

/* Frees the memory and leaves the buffer empty. */
void rg_buffer_clear(rg_buffer *out);

/* The start of a record in single-object encoding. */
void rg_avro_header(rg_buffer *out, uint64_t fingerprint);

/* Also an int, an enum's index, or the count of an array's block. */
void rg_avro_long(rg_buffer *out, int64_t number);

void rg_avro_boolean(rg_buffer *out, bool value);
void rg_avro_double(rg_buffer *out, double number);

/* The text is repaired, and cut like a label. */
void rg_avro_string(rg_buffer *out, rg_text text);

/* An array or map, whose items the statement writes for each index. A count of 0 is its end. */
#define RG_AVRO_ARRAY(out, index, count, statement)       \
  do {                                                    \
    size_t item_count = (count);                          \
    rg_avro_long(out, (int64_t)item_count);               \
    for (size_t index = 0; index < item_count; index++) { \
      statement;                                          \
    }                                                     \
    if (item_count > 0) {                                 \
      rg_avro_long(out, 0);                               \
    }                                                     \
  } while (0)

#endif
