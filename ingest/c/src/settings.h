/* Who the process is and where it writes: from the environment, then MPI, then the program. */
#ifndef RG_SETTINGS_H
#define RG_SETTINGS_H

#include <limits.h>

#include "notes.h"
#include "runs.h"

typedef struct {
  rg_job_name job; /* The writer's copy has the run too. */
  int rank;
  int rank_count; /* 0 if unknown. */
} rg_identity;

typedef struct {
  rg_identity identity;
  rg_run_settings run;
  rg_notes parameters, metadata;
  char spool_directory[PATH_MAX];
  char spare_directory[PATH_MAX]; /* A template for mkdtemp. */
  int64_t interval_ns;
  int64_t announce_from_ns;
  bool has_mpi_ranges;
} rg_settings;

void rg_settings_from_environment(rg_settings *settings);

/* Only RANKGROVE_METADATA, for a further life. */
void rg_settings_read_metadata(rg_settings *settings);

#endif
