#include "patterns.h"

#include <stdlib.h>

static rg_pattern *_Atomic first;

static rg_pattern *parse(rg_text entry) {
  rg_pattern *pattern = calloc(1, sizeof *pattern + entry.size);
  if (pattern) {
    rg_text rest = {memcpy(pattern + 1, entry.bytes, entry.size), entry.size};
    if (memchr(rest.bytes, '=', rest.size)) {
      pattern->category = rg_text_take(&rest, '=');
    }
    pattern->label = rg_text_trim(rest);
  }
  return pattern;
}

void rg_patterns_add(rg_text list, bool before_known) {
  rg_pattern *_Atomic *link = &first;
  while (!before_known && *link) {
    link = &(*link)->next;
  }
  while (list.size > 0) {
    rg_text entry = rg_text_take(&list, ',');
    rg_pattern *pattern = entry.size > 0 ? parse(entry) : NULL;
    if (pattern) {
      pattern->next = *link;
      *link = pattern;
      link = &pattern->next;
    }
  }
}

bool rg_patterns_exist(void) {
  return first != NULL;
}

/* Unlike fnmatch, this takes brackets and question marks as they are; C++ names have them. */
static bool matches(rg_text pattern, rg_text label) {
  size_t p = 0, l = 0, after_star = 0, star_took_until = 0;
  while (l < label.size) {
    if (p < pattern.size && pattern.bytes[p] == '*') {
      after_star = ++p;
      star_took_until = l;
    } else if (p < pattern.size && pattern.bytes[p] == label.bytes[l]) {
      p++;
      l++;
    } else if (after_star > 0) {
      p = after_star;
      l = ++star_took_until;
    } else {
      return false;
    }
  }
  while (p < pattern.size && pattern.bytes[p] == '*') {
    p++;
  }
  return p == pattern.size;
}

const rg_pattern *rg_patterns_find(rg_text label) {
  const rg_pattern *pattern = first;
  while (pattern && !matches(pattern->label, label)) {
    pattern = pattern->next;
  }
  return pattern;
}
