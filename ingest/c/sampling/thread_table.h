/* The threads that are being sampled. Changes need the sampler's lock; reading needs none. */
#ifndef RG_THREAD_TABLE_H
#define RG_THREAD_TABLE_H

#include <stdbool.h>
#include <sys/types.h>

#include "samples.h"

/* Each costs a timer and two mappings, of which a user and a process have only so many. */
enum { RG_MAX_SAMPLED_THREADS = 4096 };

typedef struct {
  uint64_t serial; /* Differs from that of every thread that had the slot before. */
  pid_t id;
  rg_tree *tree;
  int64_t started_ns;
} rg_sampled_thread;

/* A slot for the calling thread, or -1 if the table is full. */
int rg_thread_table_reserve(void);

/* Shows the calling thread to readers. For the slot's owner, which needs no lock. */
void rg_thread_table_publish(int slot, rg_tree *tree);

void rg_thread_table_release(int slot);

bool rg_thread_table_is_empty(void);

/* No slot from this one on has ever been used. */
int rg_thread_table_end(void);

/* False if the slot has no thread. The thread may end at any moment. */
bool rg_thread_table_read(int slot, rg_sampled_thread *thread);

#endif
