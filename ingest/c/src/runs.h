/*
 * The RUN of a job called NAME@RUN: a digest of the launch, and from its second turn on a number.
 *
 * A launch has several turns if its ranks record under one name more than once, or if nothing tells
 * it from an earlier launch. The ranks of a node count turns in a file, which all recorders share:
 *
 *     TMPDIR/rankgrove.runs.UID/DIGEST, with lines of TURN SLOT PROCESS STARTER LANGUAGE SOURCE
 */
#ifndef RG_RUNS_H
#define RG_RUNS_H

#include <limits.h>

#include "job_name.h"
#include "launch.h"

/* What a claim needs of the environment, which the background thread may not read. */
typedef struct {
  rg_run_name given;
  rg_launch launch;
  char process[RG_PROCESS_ID_BYTES];
  char claims_directory[PATH_MAX];
} rg_run_settings;

void rg_run_settings_from_environment(rg_run_settings *settings, const rg_ancestry *ancestry);

/* In the forked child of a process that records alone: the ranks that it becomes join that run. */
void rg_run_settings_follow_parent(rg_run_settings *settings);

/* Makes NAME@RUN of the name, under the process's lock. The rank need not be the launcher's. */
void rg_run_claim(const rg_run_settings *settings, rg_job_name job, int rank, int rank_count);

#endif
