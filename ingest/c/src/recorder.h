/* One life of one rank: its trees, and the background thread that writes them out. */
#ifndef RG_RECORDER_H
#define RG_RECORDER_H

#include <pthread.h>

#include "doorbell.h"
#include "writer.h"

/* The longest that a thread of the job waits for a file system that hangs. */
enum { RG_PATIENCE_SECONDS = 10 };

/* What a thread that ends the process leaves for the flusher. Only the first such thread counts. */
typedef struct {
  _Atomic bool claimed, asked, failure_taken, answered;
  char failure[RG_MAX_FAILURE_BYTES]; /* Empty if all is well. */
  int64_t epoch_ms;
} rg_ending;

/* Unless it says otherwise, a function is called with the lock, which is never held during I/O. */
typedef struct {
  pthread_mutex_t *lock;
  const rg_settings *settings;
  pthread_cond_t changed; /* Tells those who have asked of an answer. */
  rg_doorbell doorbell;   /* Wakes the flusher. */

  rg_tree *first_tree, *last_tree, *ownerless;
  int owner_count;
  uint64_t claim_count;

  int64_t hold_until_ns; /* No flush on the timer comes before this. */
  uint64_t asked, answered;
  bool finishing, written;
  _Atomic bool flusher_runs;
  _Atomic int64_t finished_ns; /* 0 before. */
  rg_ending ending;
  rg_writer writer;
} rg_recorder;

/* Needs no lock. The lock also guards the settings. NULL if memory has run out. */
rg_recorder *rg_recorder_new(pthread_mutex_t *lock, const rg_settings *settings);

/* A tree for the calling thread, or NULL if memory has run out. */
rg_tree *rg_recorder_claim(rg_recorder *recorder);

/* For an owner that ends. */
void rg_recorder_release(rg_recorder *recorder, rg_tree *tree);

/* Has the background thread flush or finish now, and returns whether everything was written. */
bool rg_recorder_flush(rg_recorder *recorder, bool finish);

/*
 * Has the failure written, such as "exit:3", and then the last interval; with NULL, finishes. Safe
 * in a signal handler: it takes no lock, allocates nothing and waits at most two seconds.
 */
void rg_recorder_end(rg_recorder *recorder, const char *failure);

#endif
