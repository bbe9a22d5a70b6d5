#include "ancestry.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The caller frees the bytes, which are followed by a terminator. */
static rg_text read_file(long pid, const char *name) {
  char path[64], block[4096], *bytes = NULL;
  size_t size = 0;
  snprintf(path, sizeof path, "/proc/%ld/%s", pid, name);
  FILE *in = fopen(path, "re");
  FILE *out = in ? open_memstream(&bytes, &size) : NULL;
  if (out) {
    for (size_t count; (count = fread(block, 1, sizeof block, in)) > 0;) {
      fwrite(block, 1, count, out);
    }
    fclose(out);
  }
  if (in) {
    fclose(in);
  }
  return (rg_text){bytes, bytes ? size : 0};
}

/* The parent and the start time are the 2nd and 20th fields after the program's name. */
static bool read_status(long pid, char id[RG_PROCESS_ID_BYTES], long *parent) {
  rg_text status = read_file(pid, "stat");
  const char *fields = status.size > 0 ? strrchr(status.bytes, ')') : NULL;
  unsigned long long start;
  bool found = fields && sscanf(fields,
                                ") %*s %ld %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s "
                                "%*s %*s %*s %llu",
                                parent, &start) == 2;
  if (found) {
    snprintf(id, RG_PROCESS_ID_BYTES, "%ld-%llu", pid, start);
  }
  free((void *)status.bytes);
  return found;
}

void rg_ancestry_read(rg_ancestry *ancestry) {
  long pid = getpid(), parent;
  for (ancestry->count = 0; ancestry->count < RG_MAX_ANCESTORS; ancestry->count++, pid = parent) {
    rg_ancestor *process = &ancestry->processes[ancestry->count];
    if (!read_status(pid, process->id, &parent)) {
      return;
    }
    process->environment = read_file(pid, "environ");
    process->arguments = read_file(pid, "cmdline");
  }
}

void rg_ancestry_free(rg_ancestry *ancestry) {
  for (; ancestry->count > 0; ancestry->count--) {
    free((void *)ancestry->processes[ancestry->count - 1].environment.bytes);
    free((void *)ancestry->processes[ancestry->count - 1].arguments.bytes);
  }
}

rg_text rg_ancestor_variable(const rg_ancestor *process, const char *name) {
  size_t size = strlen(name);
  for (size_t at = 0; at < process->environment.size;) {
    const char *entry = process->environment.bytes + at;
    if (strncmp(entry, name, size) == 0 && entry[size] == '=') {
      return rg_text_trim(rg_text_of(entry + size + 1));
    }
    at += strlen(entry) + 1;
  }
  return rg_text_of(NULL);
}

const char *rg_ancestor_option(const rg_ancestor *process, const char *option) {
  for (size_t at = 0; at < process->arguments.size;) {
    const char *argument = process->arguments.bytes + at;
    at += strlen(argument) + 1;
    if (at < process->arguments.size && strcmp(argument, option) == 0) {
      return process->arguments.bytes + at;
    }
  }
  return NULL;
}

bool rg_process_has_ended(const char *id) {
  char present[RG_PROCESS_ID_BYTES];
  long parent;
  return read_status(strtol(id, NULL, 10), present, &parent) ? strcmp(present, id) != 0
                                                             : access("/proc/self", F_OK) == 0;
}

void rg_digest_add_process(rg_digest *digest, const char *id) {
  char boot[256] = "";
  FILE *in = fopen("/proc/sys/kernel/random/boot_id", "re");
  if (!in || !fgets(boot, sizeof boot, in)) {
    gethostname(boot, sizeof boot - 1);
  }
  boot[strcspn(boot, "\n")] = '\0';
  rg_digest_add_word(digest, boot);
  rg_digest_add(digest, rg_text_of(id));
  if (in) {
    fclose(in);
  }
}
