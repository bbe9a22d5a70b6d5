#include "job_name.h"

#include <errno.h>
#include <stdio.h>

#include "launch.h"

/* Leaves room for any run that a recorder makes up, so that all runs have one name. */
enum { MAX_NAME_UNITS = 180 };

/* Cuts the text, and puts an underscore for each control character and each of the forbidden. */
static void copy_allowed(rg_text text, size_t max_units, const char *forbidden, char *out) {
  rg_job_name valid;
  size_t size = rg_text_repair(rg_text_trim(text), max_units, valid);
  for (size_t at = 0; at < size; at++) {
    unsigned char byte = (unsigned char)valid[at];
    bool wide_control = byte == 0xC2 && (unsigned char)valid[at + 1] < 0xA0;
    *out++ =
        wide_control || byte < ' ' || byte == 0x7F || strchr(forbidden, byte) ? '_' : valid[at];
    at += wide_control;
  }
  *out = '\0';
}

void rg_job_name_of(rg_text text, rg_job_name out) {
  copy_allowed(text, RG_MAX_JOB_UNITS, "/\\", out);
  if (out[strspn(out, ".")] == '\0') {
    strcpy(out, "job");
  }
}

void rg_run_name_of(rg_text text, rg_run_name out) {
  copy_allowed(text, RG_MAX_RUN_UNITS, "@*?#/\\ ", out);
  if (strcmp(out, "prev") == 0) {
    strcpy(out, "prev_");
  }
}

static rg_text after_last(rg_text text, char separator) {
  const char *last = memrchr(text.bytes, separator, text.size);
  return last ? (rg_text){last + 1, (size_t)(text.bytes + text.size - last - 1)} : text;
}

static rg_text without_suffix(rg_text text, const char *suffix) {
  size_t size = strlen(suffix);
  bool has_it = text.size >= size && memcmp(text.bytes + text.size - size, suffix, size) == 0;
  return (rg_text){text.bytes, text.size - (has_it ? size : 0)};
}

/* Empty at the end. */
static const char *take_argument(rg_text *rest) {
  const char *argument = rest->size > 0 ? rest->bytes : "";
  rg_text_take(rest, '\0');
  return argument;
}

/* The script or module that an interpreter's arguments name, as the Python recorder calls it. */
static rg_text python_program(rg_text arguments) {
  take_argument(&arguments);
  while (arguments.size > 0) {
    const char *argument = take_argument(&arguments);
    if (argument[0] != '-') {
      rg_text path = without_suffix(without_suffix(rg_text_of(argument), "/"), "/__main__.py");
      return without_suffix(after_last(path, '/'), ".py");
    }
    /* Of the short options, only these have a value: the rest of the word, or the next. */
    const char *option = argument[1] == '-' ? NULL : strpbrk(argument, "cmWX");
    if (argument[1] == '\0' || (option && *option == 'c')) {
      break;
    }
    if (option || strcmp(argument, "--check-hash-based-pycs") == 0) {
      const char *value = option && option[1] ? option + 1 : take_argument(&arguments);
      /* The module mpi4py runs a script or module in its place. */
      if (option && *option == 'm' && strcmp(value, "mpi4py") != 0) {
        return after_last(without_suffix(rg_text_of(value), ".__main__"), '.');
      }
    }
  }
  return rg_text_of("python");
}

static rg_text program(const rg_ancestry *ancestry) {
  const char *executable = program_invocation_short_name;
  const char *version = strncmp(executable, "python", 6) == 0 ? executable + 6 : NULL;
  bool is_python = version && version[strspn(version, "0123456789.t")] == '\0';
  return is_python && ancestry->count > 0 && ancestry->processes[0].arguments.size > 0
             ? python_program(ancestry->processes[0].arguments)
             : rg_text_of(executable);
}

void rg_job_name_find(const rg_ancestry *ancestry, rg_job_name out) {
  rg_text given = rg_variable("RANKGROVE_JOB"), name = program(ancestry);
  char suffix[sizeof(rg_job_name)], made[2 * sizeof(rg_job_name)];
  rg_scheduler_suffix(suffix, sizeof suffix);
  snprintf(made, sizeof made, "%.*s%s", (int)name.size, name.bytes, suffix);
  for (char *at = made; (at = strchr(at, '@'));) {
    *at = '_';
  }
  rg_job_name_of(given.size > 0 ? given : rg_text_of(made), out);
}

static size_t utf16_units(const char *text) {
  size_t units = 0;
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    units += (size_t)((*at & 0xC0) != 0x80) + (*at >= 0xF0);
  }
  return units;
}

void rg_job_name_add_run(rg_job_name job, const rg_run_name run) {
  size_t room = RG_MAX_JOB_UNITS - 1 - utf16_units(run);
  size_t max_units = room < MAX_NAME_UNITS ? room : MAX_NAME_UNITS;
  char *out = job + rg_text_repair(rg_text_of(job), max_units, NULL);
  *out = '@';
  strcpy(out + 1, run);
}
