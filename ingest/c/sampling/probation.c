#include "probation.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "ancestry.h"
#include "executable.h"
#include "samples.h"

/* The user time that makes a process a program, and the age at which an idle one records too. */
enum { PROGRAM_CPU_MS = 100, INSTALLED_PROGRAM_CPU_MS = 1000, PROGRAM_AGE_MS = 1000 };

/* A wrapper has called exec before it reaches either. */
enum { WRAPPER_CPU_MS = 2000, WRAPPER_AGE_MS = 10000 };

enum { SHORTEST_PAUSE_MS = 50, LONGEST_PAUSE_MS = 1000, ENDING_PATIENCE_MS = 2000 };

/* The recorders give it to their threads. The descendants of a process that has one are no ranks.
 */
static const char RANK_THREAD_NAME[] = "rankgrove";

static rg_executable executable;
static bool is_command; /* The first process to have the library, or what that has become. */
static bool is_ranks_child;
static int64_t started_ns, user_ms_at_start;
static long child_faults_at_start;
static _Atomic bool is_ending, is_over;

static bool has_rank_thread(long process) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%ld/task", process);
  DIR *threads = opendir(path);
  bool found = false;
  for (struct dirent *entry; threads && !found && (entry = readdir(threads));) {
    long thread = atol(entry->d_name);
    snprintf(path, sizeof path, "/proc/%ld/task/%ld/comm", process, thread);
    FILE *in = thread != 0 && thread != process ? fopen(path, "re") : NULL;
    if (in) {
      char name[32];
      found = fscanf(in, "%31[^\n]", name) == 1 && strcmp(name, RANK_THREAD_NAME) == 0;
      fclose(in);
    }
  }
  if (threads) {
    closedir(threads);
  }
  return found;
}

static bool has_rate(const rg_ancestor *process) {
  return rg_ancestor_variable(process, "RANKGROVE_SAMPLE").size > 0;
}

static bool is_preloaded(const rg_ancestor *process) {
  return strstr(rg_ancestor_variable(process, "LD_PRELOAD").bytes, "librankgrove") != NULL;
}

static bool descends_from_rank(const rg_ancestry *ancestry) {
  for (int i = 1; i < ancestry->count && has_rate(&ancestry->processes[i]); i++) {
    if (has_rank_thread(atol(ancestry->processes[i].id))) {
      return true;
    }
  }
  return false;
}

static struct rusage usage_of(int whom) {
  struct rusage usage = {0};
  getrusage(whom, &usage);
  return usage;
}

static int64_t user_ms(void) {
  struct timeval time = usage_of(RUSAGE_SELF).ru_utime;
  return time.tv_sec * 1000 + time.tv_usec / 1000;
}

static int64_t age_ms(void) {
  return (rg_now_ns() - started_ns) / RG_NS_PER_MS;
}

/* It leaves a child that has ended for the program to collect. */
static bool has_had_children(void) {
  siginfo_t child;
  return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 ||
         usage_of(RUSAGE_CHILDREN).ru_minflt > child_faults_at_start;
}

static bool has_proved_itself(bool at_end) {
  int64_t needed_ms =
      executable.is_installed && !is_command ? INSTALLED_PROGRAM_CPU_MS : PROGRAM_CPU_MS;
  int64_t used_ms = user_ms() - user_ms_at_start;
  bool has_worked = used_ms >= needed_ms;
  if (executable.may_exec && !at_end && used_ms < WRAPPER_CPU_MS && age_ms() < WRAPPER_AGE_MS) {
    return false;
  }
  if (has_worked || executable.is_installed || (executable.may_exec && has_had_children())) {
    return has_worked;
  }
  return age_ms() >= PROGRAM_AGE_MS || (at_end && is_command);
}

/* An ancestor may have become a rank since this process started. */
static void record_unless_child(void) {
  rg_ancestry ancestry = {0};
  if (!is_command) {
    rg_ancestry_read(&ancestry);
  }
  if (!descends_from_rank(&ancestry)) {
    rg_start_recording();
  }
  rg_ancestry_free(&ancestry);
}

static void decide(bool at_end) {
  bool is_proved = !rg_has_started_recording() && has_proved_itself(at_end);
  if (is_proved) {
    record_unless_child();
  }
  is_over = at_end || is_proved || rg_has_started_recording();
}

static void await_proof(rg_background *self) {
  while (!is_over && !self->must_stop) {
    int64_t pause_ms = SHORTEST_PAUSE_MS + age_ms() / 10;
    pause_ms = pause_ms < LONGEST_PAUSE_MS ? pause_ms : LONGEST_PAUSE_MS;
    if (!is_ending) {
      rg_doorbell_await(&self->doorbell, rg_now_ns() + pause_ms * RG_NS_PER_MS);
    }
    decide(is_ending);
  }
}

static rg_background thread = {.run = await_proof};

bool rg_probation_begin(void) {
  executable = rg_executable_of_process();
  if (executable.is_excluded) {
    return false;
  }
  rg_ancestry ancestry;
  rg_ancestry_read(&ancestry);
  const rg_ancestor *parent = &ancestry.processes[1];
  is_command = ancestry.count < 2 || !(has_rate(parent) && is_preloaded(parent));
  is_ranks_child = descends_from_rank(&ancestry);
  rg_ancestry_free(&ancestry);
  /* An exec keeps these counts. */
  user_ms_at_start = user_ms();
  child_faults_at_start = usage_of(RUSAGE_CHILDREN).ru_minflt;
  started_ns = rg_now_ns();
  is_over = is_ranks_child;
  /* What can be neither a tool nor a wrapper counts as a rank for its children from the start. */
  thread.name =
      executable.is_installed || executable.may_exec ? "rankgrove-wait" : RANK_THREAD_NAME;
  return is_command || !executable.is_tool;
}

rg_background *rg_probation_thread(void) {
  return is_ranks_child ? NULL : &thread;
}

void rg_probation_end(void) {
  is_ending = true;
  rg_doorbell_ring(&thread.doorbell);
  int64_t until_ns = rg_now_ns() + ENDING_PATIENCE_MS * RG_NS_PER_MS;
  while (!is_over && !thread.must_stop && rg_now_ns() < until_ns) {
    rg_sleep_ns(RG_NS_PER_MS / 10);
  }
}

void rg_probation_end_without_thread(void) {
  if (!is_over && thread.must_stop) {
    decide(true);
  }
}
