/* Reads this process's memory where it may be unmapped at any moment. Safe in a signal handler. */
#ifndef RG_MEMORY_H
#define RG_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The smallest of any system. Larger pages are multiples of it. */
enum { RG_PAGE_BYTES = 4096 };

/* Copies up to the first page that cannot be read, and returns how many bytes. It keeps errno. */
size_t rg_read_some(uintptr_t address, void *out, size_t size);

static inline bool rg_read(uintptr_t address, void *out, size_t size) {
  return rg_read_some(address, out, size) == size;
}

/* False, with the start of the string, if it is unreadable or does not fit. */
bool rg_read_string(uintptr_t address, char *out, size_t capacity);

#endif
