#include "settings.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clock.h"
#include "patterns.h"

static const char *const RANKS[] = {
    "RANK",        "OMPI_COMM_WORLD_RANK", "PMIX_RANK",    "PMI_RANK",
    "PALS_RANKID", "FLUX_TASK_RANK",       "SLURM_PROCID", NULL};
static const char *const RANK_COUNTS[] = {
    "WORLD_SIZE",           "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "FLUX_JOB_SIZE",
    "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS",         NULL};
static const char *const JOB_IDS[] = {"FLUX_JOB_ID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                                      NULL};

static rg_text variable(const char *name) {
  return rg_text_trim(rg_text_of(getenv(name)));
}

/* The first of the variables that holds a number of at least this much, else 0. */
static int first_number(const char *const *names, int least) {
  for (; *names; names++) {
    rg_text text = variable(*names);
    if (text.size > 0 && text.size <= 9 && strspn(text.bytes, "0123456789") == text.size &&
        atoi(text.bytes) >= least) {
      return atoi(text.bytes);
    }
  }
  return 0;
}

void rg_identity_set_job(rg_identity *identity, rg_text job) {
  char name[sizeof identity->job];
  size_t size = rg_text_repair(rg_text_trim(job), RG_MAX_JOB_UNITS, name);
  char *out = identity->job;
  for (size_t at = 0; at < size; at++) {
    unsigned char byte = (unsigned char)name[at];
    bool wide_control = byte == 0xC2 && (unsigned char)name[at + 1] < 0xA0;
    bool forbidden = wide_control || byte < ' ' || byte == 0x7F || byte == '/' || byte == '\\';
    *out++ = forbidden ? '_' : name[at];
    at += wide_control;
  }
  *out = '\0';
  if (identity->job[strspn(identity->job, ".")] == '\0') {
    strcpy(identity->job, "job");
  }
}

/* Such as stencil-4711.0: the program, then the scheduler's job and step. */
static void read_job(rg_identity *identity) {
  rg_text id = rg_text_of(NULL);
  for (const char *const *name = JOB_IDS; *name && id.size == 0; name++) {
    id = variable(*name);
  }
  /* Open MPI's mpirun starts the ranks of its own node outside the step that the others are in. */
  rg_text step =
      variable("OMPI_COMM_WORLD_RANK").size > 0 ? rg_text_of(NULL) : variable("SLURM_STEP_ID");
  char made[sizeof identity->job];
  snprintf(made, sizeof made, "%s%s%.*s%s%.*s", program_invocation_short_name, id.size ? "-" : "",
           (int)id.size, id.bytes, step.size ? "." : "", (int)step.size, step.bytes);
  rg_text given = variable("RANKGROVE_JOB");
  rg_identity_set_job(identity, given.size > 0 ? given : rg_text_of(made));
}

static int64_t read_interval_ns(void) {
  rg_text text = variable("RANKGROVE_INTERVAL");
  /* The program's own locale may write a decimal comma. */
  locale_t plain = text.size > 0 ? newlocale(LC_NUMERIC_MASK, "C", NULL) : NULL;
  if (!plain) {
    return RG_NS_PER_SEC;
  }
  char *end;
  double seconds = strtod_l(text.bytes, &end, plain);
  freelocale(plain);
  if (end != text.bytes + text.size || !(seconds >= 0.001 && seconds <= 86400)) {
    rg_warn("RANKGROVE_INTERVAL is '%s', not seconds from 0.001 to 86400; using 1", text.bytes);
    return RG_NS_PER_SEC;
  }
  return (int64_t)(seconds * (double)RG_NS_PER_SEC);
}

static void read_parameters(rg_notes *parameters) {
  for (rg_text rest = variable("RANKGROVE_PARAMS"); rest.size > 0;) {
    rg_text entry = rg_text_take(&rest, ',');
    rg_text value = entry;
    rg_text name = rg_text_take(&value, '=');
    if (name.size > 0 && name.size < entry.size) {
      rg_notes_put(parameters, name, rg_text_trim(value));
    } else if (entry.size > 0) {
      rg_warn("ignoring '%.*s' in RANKGROVE_PARAMS; write NAME=VALUE, with commas between",
              (int)entry.size, entry.bytes);
    }
  }
}

/* Made absolute, since the program may change its directory later. */
static void read_spool_directory(char out[PATH_MAX]) {
  rg_text given = variable("RANKGROVE_SPOOL");
  rg_text path = given.size > 0 ? given : rg_text_of("rankgrove-spool");
  size_t start = path.bytes[0] != '/' && getcwd(out, PATH_MAX) ? strlen(out) : 0;
  snprintf(out + start, PATH_MAX - start, "%s%.*s", start ? "/" : "", (int)path.size, path.bytes);
}

void rg_settings_from_environment(rg_settings *settings) {
  read_job(&settings->identity);
  settings->identity.rank = first_number(RANKS, 0);
  /* A count that has no room for the rank belongs to some enclosing launch. */
  settings->identity.rank_count = first_number(RANK_COUNTS, settings->identity.rank + 1);
  settings->interval_ns = read_interval_ns();
  settings->has_mpi_ranges = strcmp(variable("RANKGROVE_MPI_RANGES").bytes, "0") != 0;
  rg_patterns_add(variable("RANKGROVE_RANGES"), false);
  read_parameters(&settings->parameters);
  read_spool_directory(settings->spool_directory);
  rg_text temporary = variable("TMPDIR");
  snprintf(settings->spare_directory, PATH_MAX, "%s/rankgrove-spool-XXXXXX",
           temporary.size > 0 ? temporary.bytes : "/tmp");
}
