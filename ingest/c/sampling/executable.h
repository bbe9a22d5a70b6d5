/* What can be told of a process before it has run. */
#ifndef RG_EXECUTABLE_H
#define RG_EXECUTABLE_H

#include <stdbool.h>

typedef struct {
  /* A launcher or shell, or an interpreter that has a sampler of its own. */
  bool is_excluded;
  /* Part of the system, and not built by its user. */
  bool is_installed;
  /* Installed, and known as a helper of job scripts. */
  bool is_tool;
  /* It refers to a function that runs another program in its place. */
  bool may_exec;
} rg_executable;

rg_executable rg_executable_of_process(void);

/* Our code would then run on each new thread before the sanitizer knows it, and crash. */
bool rg_is_behind_thread_sanitizer(void);

#endif
