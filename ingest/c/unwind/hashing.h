#ifndef RG_HASHING_H
#define RG_HASHING_H

#include <stddef.h>
#include <stdint.h>

/* Its high bits are the best. */
static inline uint64_t rg_hash_word(uint64_t hash, uint64_t word) {
  return ((hash << 29 | hash >> 35) ^ word) * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint64_t rg_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t at = 0; at < size; at++) {
    hash = rg_hash_word(hash, ((const unsigned char *)bytes)[at] + 1u);
  }
  return hash;
}

#endif
