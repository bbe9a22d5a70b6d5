/* zlib's checksum. Linking zlib for it would preload one zlib into programs that bring another. */
#ifndef RG_CRC32_H
#define RG_CRC32_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Goes on from the checksum of the bytes before, or 0. Safe in a signal handler. */
static inline uint32_t rg_crc32(uint32_t before, const unsigned char *bytes, size_t size) {
  static _Atomic uint32_t table[256];
  /* The last entry is not 0, and is written last. Threads that fill it at once write the same. */
  for (uint32_t byte = table[255] ? 256 : 0; byte < 256; byte++) {
    uint32_t entry = byte;
    for (int bit = 0; bit < 8; bit++) {
      entry = entry >> 1 ^ (entry & 1 ? 0xEDB88320 : 0);
    }
    table[byte] = entry;
  }
  uint32_t crc = ~before;
  for (size_t i = 0; i < size; i++) {
    crc = crc >> 8 ^ atomic_load_explicit(&table[(crc ^ bytes[i]) & 0xFF], memory_order_relaxed);
  }
  return ~crc;
}

#endif
