/* Reads fragments as a merger would, and checks what must hold in each. */
#ifndef TOTALS_H
#define TOTALS_H

#include "tree.h"

enum { MAX_PATH_BYTES = 1024 };

typedef struct path_total {
  char *path; /* Such as "program > f1". */
  int64_t inclusive_ns, exclusive_ns, laps, samples, bytes_sent, bytes_received;
  bool is_sampled, has_laps;
  struct path_total *next, *next_in_bucket;
} path_total;

/* Starts as zeros. */
typedef struct {
  path_total *first, *buckets[4096];
  size_t count;
  char open_path[MAX_PATH_BYTES], open_call[MAX_PATH_BYTES]; /* Of the latest flush. */
  size_t rows, bytes;                                        /* The same. */
} totals;

/* Adds the path if it is new. */
path_total *total_at(totals *all, const char *path);

/* Flushes the tree, and adds what it sends. */
void flush_into(totals *all, rg_tree *tree);

void totals_clear(totals *all);

#endif
