/* Gets one life of one rank from its trees into the spool. For the flusher, unless said. */
#ifndef RG_WRITER_H
#define RG_WRITER_H

#include "fragment.h"
#include "spool.h"

enum { RG_MAX_FAILURE_BYTES = 32 };

/* Starts as zeros but for the sender's started_ns. */
typedef struct {
  rg_sender sender;
  rg_spool spool;
  char spare_directory[PATH_MAX];
  _Atomic bool has_identity;
  bool announced, warned_of_overflow;
  uint64_t turns, note_changes;

  /* The report of a failure has a segment and memory of its own, which are always ready. */
  rg_spool failure_spool;
  unsigned char failure_bytes[4096];
} rg_writer;

/*
 * Copies the notes, and the first time also the identity and the directory. Does no I/O. The thread
 * count is 0 if unknown.
 */
void rg_writer_take_settings(rg_writer *writer, const rg_settings *settings, int thread_count);

/* Writes an empty fragment, by which the job is known however soon the process dies. */
bool rg_writer_announce(rg_writer *writer, rg_tree *first);

/*
 * Writes what this tree and those after it have gained, and returns whether all is in the spool.
 * While earlier frames still wait, new work stays in the timers, which bounds the memory.
 */
bool rg_writer_flush(rg_writer *writer, rg_tree *first);

/*
 * The same, followed by the end of the segment, and with a temporary directory as the last resort.
 * A rank that has failed sends no last fragment, which might arrive first and complete the job.
 */
bool rg_writer_finish(rg_writer *writer, rg_tree *first, bool sends_last);

/* For any one thread, once there is an identity. Safe in a signal handler. */
bool rg_writer_write_failure(rg_writer *writer, const char *failure, int64_t epoch_ms);

/* Adds a failure that could not be written to the frames that wait. */
void rg_writer_keep_failure(rg_writer *writer);

#endif
