/* Who the process is and where it writes: from the environment, then MPI, then the program. */
#ifndef RG_SETTINGS_H
#define RG_SETTINGS_H

#include <limits.h>

#include "notes.h"

enum { RG_MAX_JOB_UNITS = 200 };

typedef struct {
  char job[3 * RG_MAX_JOB_UNITS + 1];
  int rank;
  int rank_count; /* 0 if unknown. */
} rg_identity;

typedef struct {
  rg_identity identity;
  rg_notes parameters, metadata;
  char spool_directory[PATH_MAX];
  char spare_directory[PATH_MAX]; /* A template for mkdtemp. */
  int64_t interval_ns;
  bool has_mpi_ranges;
} rg_settings;

void rg_settings_from_environment(rg_settings *settings);

/* Takes any text, and makes an allowed name of it. */
void rg_identity_set_job(rg_identity *identity, rg_text job);

#endif
