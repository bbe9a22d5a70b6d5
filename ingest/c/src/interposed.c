/*
 * Stands in for the C library's functions that set a signal's action or end the process unseen. The
 * program thus never finds our handler in place of its own: Open MPI and Python, for two, install
 * theirs only over the default. It is also part of the MPI library, since what a preloaded library
 * links comes after the C library in the search for symbols.
 */
#undef NDEBUG
#include <assert.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "hooks.h"

enum { SIGACTION, SIGNAL, SYSV_SIGNAL, SIGSET, EXIT, ABORT, ASSERT_FAIL, FUNCTION_COUNT };

static void *next(int function) {
  static const char *const names[] = {"sigaction", "signal", "__sysv_signal", "sigset",
                                      "_exit",     "abort",  "__assert_fail"};
  static void *_Atomic found[FUNCTION_COUNT];
  if (!found[function]) {
    found[function] = dlsym(RTLD_NEXT, names[function]);
  }
  return found[function];
}

#define NEXT(function, name) ((__typeof__(name) *)next(function))

/* dlsym is not safe in a signal handler. */
__attribute__((constructor)) static void find_functions(void) {
  for (int function = 0; function < FUNCTION_COUNT; function++) {
    next(function);
  }
  dlerror();
}

RANKGROVE_API int sigaction(int number, const struct sigaction *action, struct sigaction *former) {
  int result = NEXT(SIGACTION, sigaction)(number, action, former);
  if (result == 0) {
    rankgrove_internal_after_sigaction(number, action != NULL, former);
  }
  return result;
}

static sighandler_t set_handler(int function, int number, sighandler_t handler) {
  struct sigaction former = {.sa_handler = NEXT(function, signal)(number, handler)};
  rankgrove_internal_after_sigaction(number, former.sa_handler != SIG_ERR, &former);
  return former.sa_handler;
}

RANKGROVE_API sighandler_t signal(int number, sighandler_t handler) {
  return set_handler(SIGNAL, number, handler);
}

RANKGROVE_API void _exit(int status) {
  rankgrove_internal_before_exit(status);
  NEXT(EXIT, _exit)(status);
  __builtin_unreachable();
}

RANKGROVE_API void _Exit(int status) {
  _exit(status);
}

RANKGROVE_API void abort(void) {
  rankgrove_internal_before_abort();
  NEXT(ABORT, abort)();
  __builtin_unreachable();
}

#ifdef __GLIBC__
/* What signal means in strict ISO C. */
RANKGROVE_API sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return set_handler(SYSV_SIGNAL, number, handler);
}

RANKGROVE_API sighandler_t sysv_signal(int number, sighandler_t handler) {
  return set_handler(SYSV_SIGNAL, number, handler);
}

RANKGROVE_API sighandler_t bsd_signal(int number, sighandler_t handler) {
  return set_handler(SIGNAL, number, handler);
}

RANKGROVE_API sighandler_t sigset(int number, sighandler_t handler) {
  return set_handler(SIGSET, number, handler);
}

RANKGROVE_API void __assert_fail(const char *claim, const char *file, unsigned line,
                                 const char *function) {
  rankgrove_internal_before_abort();
  NEXT(ASSERT_FAIL, __assert_fail)(claim, file, line, function);
  __builtin_unreachable();
}
#endif
