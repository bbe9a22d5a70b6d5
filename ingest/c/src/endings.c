#include "endings.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "hooks.h"
#include "signals.h"

/* Only glibc has it, and atexit does not give the status. */
__attribute__((weak)) int on_exit(void (*handler)(int status, void *), void *argument);

static rg_recorder *_Atomic watched;
static _Atomic pid_t watched_process;

/* Safe in a signal handler, as is all that calls it. */
static void end(const char *failure) {
  if (watched_process == getpid()) {
    int callers_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    rg_recorder_end(watched, failure);
    pthread_setcancelstate(cancel_state, NULL);
    errno = callers_errno;
  }
}

static void report_signal(const char *name) {
  char failure[RG_MAX_FAILURE_BYTES] = "signal:";
  end(strcat(failure, name));
}

static void report_code(const char *kind, int code) {
  char failure[RG_MAX_FAILURE_BYTES];
  snprintf(failure, sizeof failure, "%s:%d", kind, code);
  end(failure);
  rg_signals_yield();
}

/* The parent sees only the low byte. */
static int exit_code(int status) {
  return status & 0xFF;
}

static void report_exit(int status, void *unused) {
  (void)unused;
  rg_signals_yield();
  if (exit_code(status) != 0) {
    report_code("exit", exit_code(status));
  }
}

void rg_endings_watch(rg_recorder *recorder) {
  bool is_first = watched == NULL;
  watched = recorder;
  watched_process = getpid();
  if (is_first && on_exit) {
    on_exit(report_exit, NULL);
  }
  rg_signals_watch(report_signal);
}

void rankgrove_internal_before_exit(int status) {
  report_exit(status, NULL);
  end(NULL);
}

void rankgrove_internal_report_abort(int code, bool is_by_library) {
  report_code(is_by_library ? "mpi_error" : "abort", code);
}
