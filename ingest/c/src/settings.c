#include "settings.h"

#include <ctype.h>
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

static int hex_value(char digit) {
  return isdigit((unsigned char)digit) ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10;
}

/* A percent sign without two hexadecimal digits stands for itself. */
static rg_text decode(rg_text text, char *out) {
  size_t size = 0;
  for (size_t at = 0; at < text.size; at++) {
    const char *next = text.bytes + at;
    bool is_escape = next[0] == '%' && at + 2 < text.size && isxdigit((unsigned char)next[1]) &&
                     isxdigit((unsigned char)next[2]);
    out[size++] = is_escape ? (char)(16 * hex_value(next[1]) + hex_value(next[2])) : next[0];
    at += is_escape ? 2 : 0;
  }
  return (rg_text){out, size};
}

static void put_decoded(rg_notes *notes, rg_text name, rg_text value) {
  char *bytes = malloc(name.size + value.size);
  if (bytes) {
    rg_notes_put(notes, decode(name, bytes), decode(value, bytes + name.size));
    free(bytes);
  }
}

static void read_notes(const char *variable, rg_notes *notes,
                       void (*put)(rg_notes *, rg_text name, rg_text value)) {
  for (rg_text rest = rg_variable(variable); rest.size > 0;) {
    rg_text entry = rg_text_take(&rest, ',');
    rg_text value = entry;
    rg_text name = rg_text_take(&value, '=');
    if (name.size > 0 && name.size < entry.size) {
      put(notes, name, rg_text_trim(value));
    } else if (entry.size > 0) {
      rg_warn("ignoring '%.*s' in %s; write NAME=VALUE, with commas between", (int)entry.size,
              entry.bytes, variable);
    }
  }
}

void rg_settings_read_metadata(rg_settings *settings) {
  read_notes("RANKGROVE_METADATA", &settings->metadata, put_decoded);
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
  read_notes("RANKGROVE_PARAMS", &settings->parameters, rg_notes_put);
  rg_settings_read_metadata(settings);
  read_spool_directory(settings->spool_directory);
  rg_text temporary = rg_variable("TMPDIR");
  snprintf(settings->spare_directory, PATH_MAX, "%s/rankgrove-spool-XXXXXX",
           temporary.size > 0 ? temporary.bytes : "/tmp");
}
