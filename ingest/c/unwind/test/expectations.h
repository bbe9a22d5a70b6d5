#ifndef EXPECTATIONS_H
#define EXPECTATIONS_H

#include "test/check.h"
#include "unwind/function_names.h"

/* A function that stays a frame of its own, under its own name. */
#ifdef __clang__
#define FRAME __attribute__((noinline, disable_tail_calls))
#else
#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#endif

#define NEW_STACK(capacity_)                                    \
  (rg_stack) {                                                  \
    .frames = (rg_frame[capacity_]){{0}}, .capacity = capacity_ \
  }

/*
 * Such as "main > solve", without start-up frames, and after "? > " if the stack is not complete.
 * Frames of the C library and of sanitizers are left out. The next call reuses the text.
 */
const char *path_of(rg_stack stack);

#define CHECK_TEXT(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
#define CHECK_PATH(stack, expected) CHECK_TEXT(path_of(stack), expected)
void check_text(const char *actual, const char *expected, const char *file, int line);

/* The same sequence on every run. */
uint32_t random_below(uint32_t limit);

/* Returns the content, to be freed. */
unsigned char *read_file(const char *path, size_t *size);
void write_file(const char *path, const void *bytes, size_t size);
void copy_file(const char *from, const char *to);

typedef struct {
  void *handle;
  void (*enter)(void (*callback)(void));
} plugin;

plugin open_plugin(const char *path);

#endif
