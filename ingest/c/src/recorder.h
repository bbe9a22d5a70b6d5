/* One life of one rank: its trees, and the background thread that writes them out. */
#ifndef RG_RECORDER_H
#define RG_RECORDER_H

#include <pthread.h>

#include "doorbell.h"
#include "samples.h"
#include "threads.h"
#include "writer.h"

/* The longest that a thread of the job waits for a file system that hangs. */
enum { RG_PATIENCE_SECONDS = 10 };

/* What a thread that ends the process leaves for the flusher. Only the first such thread counts. */
typedef struct {
  _Atomic bool claimed, asked, failure_taken, answered;
  char failure[RG_MAX_FAILURE_BYTES]; /* Empty if all is well. */
  int64_t epoch_ms;
} rg_ending;

/* Unless it says otherwise, a function is called with the lock, which spool I/O never holds. */
typedef struct {
  pthread_mutex_t *lock;
  const rg_settings *settings;
  uint32_t change_count; /* Tells those who have asked of an answer. */
  rg_doorbell doorbell;  /* Wakes the flusher. */

  rg_threads threads;
  const rg_sampler_hooks *sampler; /* NULL without native samples. */

  /* No flush on the timer comes before these. The second counts while awaits_first_call does. */
  int64_t hold_until_ns, first_call_until_ns;
  bool awaits_first_call;
  uint64_t asked, answered;
  bool finishing, written;
  int pauses;
  pid_t flusher_id;
  _Atomic bool flusher_runs;
  _Atomic int64_t finished_ns; /* 0 before. */
  rg_ending ending;
  rg_writer writer;
} rg_recorder;

/* Needs no lock. The lock also guards the settings. NULL if memory has run out. */
rg_recorder *rg_recorder_new(pthread_mutex_t *lock, const rg_settings *settings);

/* Starts the background thread, unless it runs. It ends when no tree is held. */
void rg_recorder_run(rg_recorder *recorder);

/* Has the background thread end, and waits for that. It runs again when pauses is 0. */
void rg_recorder_pause(rg_recorder *recorder);

/* Has the threads that the calling thread starts left unsampled, or no longer. These calls nest. */
void rg_recorder_ignore_new_threads(const rg_recorder *recorder, bool ignore);

/* Has the background thread flush or finish now, and returns whether everything was written. */
bool rg_recorder_flush(rg_recorder *recorder, bool finish);

/*
 * Has the failure written, such as "exit:3", and then the last interval; with NULL, finishes. Safe
 * in a signal handler: it takes no lock, allocates nothing and waits at most two seconds.
 */
void rg_recorder_end(rg_recorder *recorder, const char *failure);

#endif
