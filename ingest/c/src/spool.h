/*
 * One writer's segments in the spool directory, and the frames that wait to go there. For one
 * thread, which blocks all signals.
 *
 *   STEM.NNNNNN.spool   "RGSPOOL1" | frame ... | 00000000 FFFFFFFF
 *   frame               u32 length | u32 CRC-32 | one Avro record
 */
#ifndef RG_SPOOL_H
#define RG_SPOOL_H

#include <limits.h>
#include <sys/stat.h>

#include "avro.h"

typedef struct {
  char directory[PATH_MAX];
  char stem[64];
  rg_buffer frames;
  bool failing;
  _Atomic bool in_io; /* For other threads, which thus tell a file system that hangs. */

  unsigned next_number;
  bool is_open;
  int descriptor;
  char path[PATH_MAX + 128];
  struct stat file;
  int64_t opened_ns;
  size_t frame_bytes;
} rg_spool;

/* What is added to the buffer between these two is one record. */
size_t rg_frame_begin(rg_buffer *frames);
void rg_frame_end(rg_buffer *frames, size_t begun);

/* Appends the waiting frames, and returns whether none is left. The others wait on. */
bool rg_spool_write(rg_spool *spool);

/* Writes the frames as a segment of their own, and keeps them. Safe in a signal handler. */
bool rg_spool_write_whole_segment(rg_spool *spool);

/* Ends the open segment, if there is one. */
void rg_spool_end(rg_spool *spool);

#endif
