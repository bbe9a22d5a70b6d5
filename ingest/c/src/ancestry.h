/* This process and those above it, as Linux shows them in /proc. */
#ifndef RG_ANCESTRY_H
#define RG_ANCESTRY_H

#include "digest.h"

enum { RG_MAX_ANCESTORS = 64, RG_PROCESS_ID_BYTES = 48 };

typedef struct {
  /* The process number and the start time, which together never repeat until a reboot. */
  char id[RG_PROCESS_ID_BYTES];
  /* Strings, each with its terminator. Empty if they may not be read. */
  rg_text environment, arguments;
} rg_ancestor;

/* This process first. Empty without /proc. */
typedef struct {
  rg_ancestor processes[RG_MAX_ANCESTORS];
  int count;
} rg_ancestry;

void rg_ancestry_read(rg_ancestry *ancestry);
void rg_ancestry_free(rg_ancestry *ancestry);

/* A variable as the process was given it, trimmed. Empty if it was not. */
rg_text rg_ancestor_variable(const rg_ancestor *process, const char *name);

/* The argument that follows this one, or NULL. */
const char *rg_ancestor_option(const rg_ancestor *process, const char *option);

bool rg_process_has_ended(const char *id);

/* Adds what differs from every other process, on any machine. */
void rg_digest_add_process(rg_digest *digest, const char *id);

#endif
