#include "avro.h"

#include <endian.h>
#include <stdlib.h>

/* Returns where the new bytes go, or NULL. */
static void *extend(rg_buffer *out, size_t size) {
  if (!out->failed && out->size + size >= out->capacity) {
    size_t capacity = (out->size + size) * 3 / 2 + 1024;
    unsigned char *bytes = realloc(out->bytes, capacity);
    out->failed = bytes == NULL;
    if (bytes) {
      out->bytes = bytes;
      out->capacity = capacity;
    }
  }
  if (out->failed) {
    return NULL;
  }
  out->size += size;
  return out->bytes + out->size - size;
}

void rg_buffer_add(rg_buffer *out, const void *bytes, size_t size) {
  void *room = extend(out, size);
  if (room && size > 0) {
    memcpy(room, bytes, size);
  }
}

bool rg_buffer_keep(rg_buffer *out, size_t size_before) {
  bool whole = !out->failed;
  out->size = whole ? out->size : size_before;
  out->failed = false;
  return whole;
}

void rg_buffer_clear(rg_buffer *out) {
  free(out->bytes);
  *out = (rg_buffer){0};
}

static void add_little_endian(rg_buffer *out, uint64_t bits) {
  bits = htole64(bits);
  rg_buffer_add(out, &bits, sizeof bits);
}

void rg_avro_header(rg_buffer *out, uint64_t fingerprint) {
  rg_buffer_add(out, "\xC3\x01", 2);
  add_little_endian(out, fingerprint);
}

void rg_avro_long(rg_buffer *out, int64_t number) {
  uint64_t zigzag = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
  unsigned char bytes[10];
  size_t size = 0;
  for (; zigzag >= 0x80; zigzag >>= 7) {
    bytes[size++] = (unsigned char)(zigzag | 0x80);
  }
  bytes[size++] = (unsigned char)zigzag;
  rg_buffer_add(out, bytes, size);
}

void rg_avro_boolean(rg_buffer *out, bool value) {
  rg_buffer_add(out, &(unsigned char){value}, 1);
}

void rg_avro_double(rg_buffer *out, double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  add_little_endian(out, bits);
}

void rg_avro_string(rg_buffer *out, rg_text text) {
  size_t size = rg_text_repair(text, RG_MAX_LABEL_UNITS, NULL);
  rg_avro_long(out, (int64_t)size);
  rg_text_repair(text, RG_MAX_LABEL_UNITS, extend(out, size));
}
