/* One life of one rank: its trees, and the background thread that writes them out. */
#ifndef RG_RECORDER_H
#define RG_RECORDER_H

#include <pthread.h>

#include "writer.h"

/* The longest that a thread of the job waits for a file system that hangs. */
enum { RG_PATIENCE_SECONDS = 10 };

/* Every function but rg_recorder_new is called with the lock, which is never held for the spool. */
typedef struct {
  pthread_mutex_t *lock;
  const rg_settings *settings;
  pthread_cond_t changed;

  rg_tree *first_tree, *last_tree, *ownerless;
  int owner_count;
  uint64_t claim_count;

  int64_t hold_until_ns; /* No flush on the timer comes before this. */
  uint64_t asked, answered;
  bool flusher_runs, finishing, written;
  rg_writer writer;
} rg_recorder;

/* The lock also guards the settings. NULL if memory has run out. */
rg_recorder *rg_recorder_new(pthread_mutex_t *lock, const rg_settings *settings);

/* A tree for the calling thread, or NULL if memory has run out. */
rg_tree *rg_recorder_claim(rg_recorder *recorder);

/* For an owner that ends. */
void rg_recorder_release(rg_recorder *recorder, rg_tree *tree);

/* Has the background thread flush or finish now, and returns whether everything was written. */
bool rg_recorder_flush(rg_recorder *recorder, bool finish);

#endif
