#include "handles.h"

#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 64 };

static rg_entry **bucket_of(const rg_handles *table, rg_word handle) {
  return &table->buckets[(handle * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (table->bucket_count - 1)];
}

/* Keeps the order of a handle's entries. */
static void maybe_grow(rg_handles *table) {
  if (table->entry_count < table->bucket_count) {
    return;
  }
  rg_handles grown = *table;
  grown.bucket_count = table->bucket_count ? 4 * table->bucket_count : FIRST_BUCKET_COUNT;
  if (!(grown.buckets = calloc(grown.bucket_count, sizeof *grown.buckets))) {
    return;
  }
  for (size_t i = 0; i < table->bucket_count; i++) {
    for (rg_entry *entry; (entry = table->buckets[i]);) {
      table->buckets[i] = entry->next;
      rg_entry **end = bucket_of(&grown, entry->handle);
      while (*end) {
        end = &(*end)->next;
      }
      entry->next = NULL;
      *end = entry;
    }
  }
  free(table->buckets);
  *table = grown;
}

bool rg_handles_add(rg_handles *table, rg_entry *entry) {
  maybe_grow(table);
  if (!table->buckets) {
    return false;
  }
  entry->next = *bucket_of(table, entry->handle);
  *bucket_of(table, entry->handle) = entry;
  table->entry_count++;
  return true;
}

static rg_entry *first_from(rg_entry *entry, rg_word handle) {
  while (entry && entry->handle != handle) {
    entry = entry->next;
  }
  return entry;
}

void *rg_handles_find(const rg_handles *table, rg_word handle) {
  return table->buckets ? first_from(*bucket_of(table, handle), handle) : NULL;
}

void *rg_handles_older(const rg_entry *entry) {
  return first_from(entry->next, entry->handle);
}

void rg_handles_remove(rg_handles *table, rg_entry *entry) {
  rg_entry **link = bucket_of(table, entry->handle);
  while (*link != entry) {
    link = &(*link)->next;
  }
  *link = entry->next;
  table->entry_count--;
}
