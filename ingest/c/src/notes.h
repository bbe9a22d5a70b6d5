/* A small map of texts: the parameters, or the metadata. */
#ifndef RG_NOTES_H
#define RG_NOTES_H

#include "avro.h"

/* Starts as zeros. */
typedef struct {
  struct rg_note *first;
  size_t count, bytes;
  uint64_t changes;
} rg_notes;

/* Adds or replaces a note, or warns that there is no room. */
void rg_notes_put(rg_notes *notes, rg_text name, rg_text value);

void rg_notes_encode(const rg_notes *notes, rg_buffer *out);

#endif
