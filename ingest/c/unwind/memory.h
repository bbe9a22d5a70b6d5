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

enum { RG_WINDOW_BYTES = 2048 };

/* Serves small reads that lie close together with one system call. */
typedef struct {
  uintptr_t start; /* A multiple of the size, so that it lies in one page. 1 while it is empty. */
  unsigned char bytes[RG_WINDOW_BYTES];
} rg_window;

static inline void rg_window_clear(rg_window *window) {
  window->start = 1;
}

bool rg_window_read(rg_window *window, uintptr_t address, void *out, size_t size);

#endif
