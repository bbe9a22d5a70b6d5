/* The two halves of NAME@RUN, made of any text. */
#ifndef RG_JOB_NAME_H
#define RG_JOB_NAME_H

#include "ancestry.h"

enum { RG_MAX_JOB_UNITS = 200, RG_MAX_RUN_UNITS = 64 };

typedef char rg_job_name[3 * RG_MAX_JOB_UNITS + 1];
typedef char rg_run_name[3 * RG_MAX_RUN_UNITS + 2];

void rg_job_name_of(rg_text text, rg_job_name out);

/* Empty for an empty text. */
void rg_run_name_of(rg_text text, rg_run_name out);

/* RANKGROVE_JOB, or such as stencil-4711.0: the program, then the scheduler's job and step. */
void rg_job_name_find(const rg_ancestry *ancestry, rg_job_name out);

/* Cuts the name where the two would be too long. */
void rg_job_name_add_run(rg_job_name job, const rg_run_name run);

#endif
