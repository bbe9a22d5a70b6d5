/*
 * Which launch a process belongs to, and its rank there. The recorders for Python and Java must
 * find the same, to the letter. ingest/launches.txt has the cases.
 */
#ifndef RG_LAUNCH_H
#define RG_LAUNCH_H

#include "ancestry.h"

/* Starts as zeros. */
typedef struct {
  int rank;
  int rank_count; /* 0 if unknown. */
  bool has_rank;
  /* What a launcher gives to all ranks of this launch and of no other, if anything. */
  rg_digest id;
  /* The process that started the ranks of this node. Empty for the rank's own process. */
  char starter[RG_PROCESS_ID_BYTES];
  /* Whether the starter is itself one of the ranks, and so stands for the launch. */
  bool is_starters_own;
  /* Without an id: what all ranks have in common, although the next launch may have it too. */
  rg_digest common;
  int world_size; /* The variable, or -1. */
  /* In place of the rank, where a restart may give this node other ranks. */
  bool has_slot;
  int slot;
} rg_launch;

/* Trimmed, and empty if it is not set. */
rg_text rg_variable(const char *name);

rg_launch rg_launch_find(const rg_ancestry *ancestry);

/* Such as -4711.0: the scheduler's job and step. */
void rg_scheduler_suffix(char *out, size_t size);

#endif
