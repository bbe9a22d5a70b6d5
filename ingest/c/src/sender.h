#ifndef RG_SENDER_H
#define RG_SENDER_H

#include "settings.h"

/* What all records of one life of one rank have in common. */
typedef struct {
  rg_identity identity;
  char host[256];
  char source[33];
  int64_t started_ns, clock_to_epoch_ns;
  rg_buffer notes; /* The parameters and the metadata, encoded. */
  size_t metadata_at;
  bool owes_notes; /* Whether the next fragment of thread 0 has them. */
} rg_sender;

#endif
