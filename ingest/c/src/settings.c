#include "settings.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clock.h"
#include "patterns.h"

static void read_identity(rg_settings *settings) {
  rg_ancestry ancestry;
  rg_ancestry_read(&ancestry);
  rg_job_name_find(&ancestry, settings->identity.job);
  rg_run_settings_from_environment(&settings->run, &ancestry);
  rg_ancestry_free(&ancestry);
  const rg_launch *launch = &settings->run.launch;
  settings->identity.rank = launch->rank;
  settings->identity.rank_count = launch->has_rank ? launch->rank_count : 1;
}

static int64_t read_interval_ns(void) {
  rg_text text = rg_variable("RANKGROVE_INTERVAL");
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
  for (rg_text rest = rg_variable("RANKGROVE_PARAMS"); rest.size > 0;) {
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
  rg_text given = rg_variable("RANKGROVE_SPOOL");
  rg_text path = given.size > 0 ? given : rg_text_of("rankgrove-spool");
  size_t start = path.bytes[0] != '/' && getcwd(out, PATH_MAX) ? strlen(out) : 0;
  snprintf(out + start, PATH_MAX - start, "%s%.*s", start ? "/" : "", (int)path.size, path.bytes);
}

void rg_settings_from_environment(rg_settings *settings) {
  read_identity(settings);
  settings->interval_ns = read_interval_ns();
  settings->has_mpi_ranges = strcmp(rg_variable("RANKGROVE_MPI_RANGES").bytes, "0") != 0;
  rg_patterns_add(rg_variable("RANKGROVE_RANGES"), false);
  read_parameters(&settings->parameters);
  read_spool_directory(settings->spool_directory);
  rg_text temporary = rg_variable("TMPDIR");
  snprintf(settings->spare_directory, PATH_MAX, "%s/rankgrove-spool-XXXXXX",
           temporary.size > 0 ? temporary.bytes : "/tmp");
}
