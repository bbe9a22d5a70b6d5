#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static bool is_blank(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

rg_text rg_text_trim(rg_text text) {
  for (; text.size > 0 && is_blank(text.bytes[0]); text.size--) {
    text.bytes++;
  }
  while (text.size > 0 && is_blank(text.bytes[text.size - 1])) {
    text.size--;
  }
  return text;
}

rg_text rg_text_take(rg_text *rest, char separator) {
  const char *end = memchr(rest->bytes, separator, rest->size);
  rg_text taken = {rest->bytes, end ? (size_t)(end - rest->bytes) : rest->size};
  size_t used = taken.size + (end != NULL);
  *rest = (rg_text){rest->bytes + used, rest->size - used};
  return rg_text_trim(taken);
}

/* The bytes of the first character, or 0 if it is not well-formed by RFC 3629. */
static size_t character_size(const unsigned char *at, size_t left) {
  unsigned lead = at[0];
  size_t size = lead < 0x80 ? 1 : lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (size > left || lead > 0xF4) {
    return 0;
  }
  unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (size_t i = 1; i < size; i++, low = 0x80, high = 0xBF) {
    if (at[i] < low || at[i] > high) {
      return 0;
    }
  }
  return size;
}

size_t rg_text_repair(rg_text text, size_t max_units, char *out) {
  size_t size = 0;
  for (size_t at = 0, units = 0; at < text.size;) {
    size_t valid = character_size((const unsigned char *)text.bytes + at, text.size - at);
    rg_text character = valid ? (rg_text){text.bytes + at, valid} : rg_text_of("\xEF\xBF\xBD");
    units += valid == 4 ? 2 : 1;
    if (units > max_units) {
      break;
    }
    if (out) {
      memcpy(out + size, character.bytes, character.size);
    }
    size += character.size;
    at += valid ? valid : 1;
  }
  return size;
}

void rg_warn(const char *format, ...) {
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  for (char *at = line; *at; at++) {
    *at = (unsigned char)*at < ' ' ? '?' : *at;
  }
  /* Not through stderr's stream, whose lock a thread of the job may hold. */
  dprintf(STDERR_FILENO, "rankgrove: %s\n", line);
}
