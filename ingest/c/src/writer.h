/* Gets one life of one rank from its trees into the spool. For the flusher only. */
#ifndef RG_WRITER_H
#define RG_WRITER_H

#include "fragment.h"
#include "spool.h"

/* Starts as zeros but for the sender's started_ns. */
typedef struct {
  rg_sender sender;
  rg_spool spool;
  bool has_identity, warned_of_overflow;
} rg_writer;

/* Copies the notes, and the first time also the identity and the directory. Does no I/O. */
void rg_writer_take_settings(rg_writer *writer, const rg_settings *settings);

/*
 * Writes what this tree and those after it have gained, and returns whether all is in the spool.
 * While earlier frames still wait, new work stays in the timers, which bounds the memory.
 */
bool rg_writer_flush(rg_writer *writer, rg_tree *first);

/* The same, followed by the last fragment and the end of the segment. */
bool rg_writer_finish(rg_writer *writer, rg_tree *first);

#endif
