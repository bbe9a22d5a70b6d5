#ifndef RG_TEXT_H
#define RG_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* The Java recorder cuts labels at this many UTF-16 units, and equal labels must stay equal. */
enum { RG_MAX_LABEL_UNITS = 21845, RG_MAX_LABEL_BYTES = 3 * RG_MAX_LABEL_UNITS };

/* Bytes that belong to someone else, without a terminator. */
typedef struct {
  const char *bytes;
  size_t size;
} rg_text;

/* NULL is the empty text. */
static inline rg_text rg_text_of(const char *string) {
  return string ? (rg_text){string, strlen(string)} : (rg_text){"", 0};
}

rg_text rg_text_trim(rg_text text);

/* Takes what comes before the separator off the front, or all that is left, and trims it. */
rg_text rg_text_take(rg_text *rest, char separator);

/*
 * Copies text as valid UTF-8 of at most max_units UTF-16 units, with U+FFFD for each byte that is
 * not valid, and returns its size. With out NULL it only measures.
 */
size_t rg_text_repair(rg_text text, size_t max_units, char *out);

/* Prints one line on standard error. */
void rg_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
