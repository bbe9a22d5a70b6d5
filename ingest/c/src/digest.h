/* FNV-1a. Only ASCII counts, which every language reads alike in any locale. */
#ifndef RG_DIGEST_H
#define RG_DIGEST_H

#include <stdint.h>

#include "text.h"

enum { RG_DIGEST_DIGITS = 8 };

/* Starts as zeros. */
typedef struct {
  uint64_t value;
  bool has_text;
} rg_digest;

static inline void rg_digest_add(rg_digest *digest, rg_text text) {
  for (size_t at = 0; at < text.size; at++) {
    unsigned char byte = (unsigned char)text.bytes[at];
    if (byte < 0x80) {
      uint64_t before = digest->has_text ? digest->value : UINT64_C(0xCBF29CE484222325);
      *digest = (rg_digest){(before ^ byte) * UINT64_C(0x100000001B3), true};
    }
  }
}

/* Adds a string and a blank. */
static inline void rg_digest_add_word(rg_digest *digest, const char *word) {
  rg_digest_add(digest, rg_text_of(word));
  rg_digest_add(digest, rg_text_of(" "));
}

static inline void rg_digest_write(rg_digest digest, char out[RG_DIGEST_DIGITS + 1]) {
  uint64_t value = digest.value ^ digest.value >> 24;
  for (int i = 0; i < RG_DIGEST_DIGITS; i++, value >>= 5) {
    out[i] = "0123456789abcdefghjkmnpqrstvwxyz"[value & 31];
  }
  out[RG_DIGEST_DIGITS] = '\0';
}

#endif
