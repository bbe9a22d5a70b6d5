/* A hash table of what is known about MPI's handles. Its user locks it and owns the entries. */
#ifndef RG_MPI_HANDLES_H
#define RG_MPI_HANDLES_H

#include <stddef.h>

#include "call.h"

/* The first member of an entry. */
typedef struct rg_entry {
  rg_word handle;
  struct rg_entry *next;
} rg_entry;

/* Starts as zeros. A handle may have several entries. */
typedef struct {
  rg_entry **buckets;
  size_t bucket_count, entry_count;
} rg_handles;

/* Fails if memory has run out. */
bool rg_handles_add(rg_handles *table, rg_entry *entry);

/* The handle's newest entry, or NULL. */
void *rg_handles_find(const rg_handles *table, rg_word handle);

/* The next older entry of the same handle, or NULL. */
void *rg_handles_older(const rg_entry *entry);

void rg_handles_remove(rg_handles *table, rg_entry *entry);

#endif
