/*
 * Stands in for those functions of the C library by which a program could notice this library, or
 * do something that it has to know of. A program never finds our handler in place of its own, for
 * one: Open MPI and Python install theirs only over the default. This file is also part of the MPI
 * library, since what a preloaded library links comes after the C library in the search for
 * symbols.
 */
#undef NDEBUG
#undef _FORTIFY_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#include "../sampling/interposition.h"
#include "hooks.h"

#define EACH_FUNCTION(f)                                                                        \
  f(sigaction) f(signal) f(__sysv_signal) f(sigset) f(sigaltstack) f(_exit) f(abort)            \
      f(__assert_fail) f(pthread_create) f(thrd_create) f(unshare) f(setns) f(capset) f(execve) \
          f(execvpe) f(fexecve) f(sigsuspend) f(ppoll) f(__ppoll_chk) f(pselect) f(epoll_pwait) \
              f(epoll_pwait2)
#define AS_NUMBER(name) NUMBER_##name,
#define AS_TEXT(name) #name,

enum { EACH_FUNCTION(AS_NUMBER) FUNCTION_COUNT };

static void *next(int function) {
  static const char *const names[] = {EACH_FUNCTION(AS_TEXT)};
  static void *_Atomic found[FUNCTION_COUNT];
  if (!found[function]) {
    found[function] = dlsym(RTLD_NEXT, names[function]);
  }
  return found[function];
}

#define NEXT(name) ((__typeof__(name) *)next(NUMBER_##name))

/* dlsym is not safe in a signal handler. */
__attribute__((constructor)) static void find_functions(void) {
  for (int function = 0; function < FUNCTION_COUNT; function++) {
    next(function);
  }
  dlerror();
}

RANKGROVE_API int sigaction(int number, const struct sigaction *action, struct sigaction *former) {
  int result = NEXT(sigaction)(number, action, former);
  if (result == 0) {
    rankgrove_internal_after_sigaction(number, action != NULL, former);
  }
  return result;
}

/* ThreadSanitizer calls it before code that it has instrumented can run. */
#ifndef __SANITIZE_THREAD__
RANKGROVE_API int sigaltstack(const stack_t *stack, stack_t *former) {
  rankgrove_internal_before_sigaltstack(stack != NULL);
  int result = NEXT(sigaltstack)(stack, former);
  rankgrove_internal_after_sigaltstack(stack != NULL, result == 0 ? former : NULL);
  return result;
}
#endif

static sighandler_t set_handler(__typeof__(signal) *set, int number, sighandler_t handler) {
  struct sigaction former = {.sa_handler = set(number, handler)};
  rankgrove_internal_after_sigaction(number, former.sa_handler != SIG_ERR, &former);
  return former.sa_handler;
}

RANKGROVE_API sighandler_t signal(int number, sighandler_t handler) {
  return set_handler(NEXT(signal), number, handler);
}

RANKGROVE_API void _exit(int status) {
  rankgrove_internal_end_probation();
  rankgrove_internal_before_exit(status);
  NEXT(_exit)(status);
  __builtin_unreachable();
}

RANKGROVE_API void _Exit(int status) {
  _exit(status);
}

RANKGROVE_API void abort(void) {
  rankgrove_internal_before_abort();
  NEXT(abort)();
  __builtin_unreachable();
}

/* A program built with AddressSanitizer would otherwise refuse to start behind a preloaded library.
 */
RANKGROVE_API const char *__asan_default_options(void) {
  return "verify_asan_link_order=0";
}

/* A program's ThreadSanitizer sees our calls of malloc, but not the atomics that order them. */
#ifndef __SANITIZE_THREAD__
RANKGROVE_API const char *__tsan_default_suppressions(void) {
  return "called_from_lib:librankgrove.so\n";
}
#endif

#ifdef __GLIBC__
/* What signal means in strict ISO C. */
RANKGROVE_API sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return set_handler(NEXT(__sysv_signal), number, handler);
}

RANKGROVE_API sighandler_t sysv_signal(int number, sighandler_t handler) {
  return set_handler(NEXT(__sysv_signal), number, handler);
}

RANKGROVE_API sighandler_t bsd_signal(int number, sighandler_t handler) {
  return set_handler(NEXT(signal), number, handler);
}

RANKGROVE_API sighandler_t sigset(int number, sighandler_t handler) {
  return set_handler(next(NUMBER_sigset), number, handler);
}

RANKGROVE_API void __assert_fail(const char *claim, const char *file, unsigned line,
                                 const char *function) {
  rankgrove_internal_before_abort();
  NEXT(__assert_fail)(claim, file, line, function);
  __builtin_unreachable();
}

/* The rest is for the sampler, which needs glibc. */

typedef struct {
  void *(*function)(void *);
  int (*c11_function)(void *);
  void *argument;
} thread_start;

/* NULL if the new thread is not to be sampled. */
static thread_start *keep_start(thread_start start) {
  thread_start *kept = rankgrove_internal_samples_new_thread() ? malloc(sizeof *kept) : NULL;
  return kept ? memcpy(kept, &start, sizeof start) : NULL;
}

static thread_start begin_thread(thread_start *kept) {
  thread_start start = *kept;
  free(kept);
  rankgrove_internal_begin_thread();
  return start;
}

static void *run_thread(void *kept) {
  thread_start start = begin_thread(kept);
  return start.function(start.argument);
}

RANKGROVE_API int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                 void *(*function)(void *), void *argument) {
  thread_start *kept = keep_start((thread_start){.function = function, .argument = argument});
  int error = NEXT(pthread_create)(thread, attributes, kept ? run_thread : function,
                                   kept ? kept : argument);
  if (error != 0) {
    free(kept);
  }
  return error;
}

static int run_c11_thread(void *kept) {
  thread_start start = begin_thread(kept);
  return start.c11_function(start.argument);
}

RANKGROVE_API int thrd_create(pthread_t *thread, int (*function)(void *), void *argument) {
  thread_start *kept = keep_start((thread_start){.c11_function = function, .argument = argument});
  int error = NEXT(thrd_create)(thread, kept ? run_c11_thread : function, kept ? kept : argument);
  if (error != 0) {
    free(kept);
  }
  return error;
}

#define WITHOUT_OWN_THREADS(call)           \
  rankgrove_internal_stop_own_threads();    \
  int result = call;                        \
  rankgrove_internal_restart_own_threads(); \
  return result

/* The kernel refuses some namespaces to a process with several threads. */
RANKGROVE_API int unshare(int flags) {
  if (!(flags & (CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM))) {
    return NEXT(unshare)(flags);
  }
  WITHOUT_OWN_THREADS(NEXT(unshare)(flags));
}

RANKGROVE_API int setns(int descriptor, int type) {
  WITHOUT_OWN_THREADS(NEXT(setns)(descriptor, type));
}

/* It changes one thread, and glibc aborts if a later setuid works for some threads only. */
RANKGROVE_API int capset(void *header, const void *data) {
  WITHOUT_OWN_THREADS(NEXT(capset)(header, data));
}

#define EXEC(file, searches_path, call)                                      \
  rankgrove_internal_before_exec(file, searches_path, arguments, variables); \
  int result = call;                                                         \
  rankgrove_internal_after_failed_exec();                                    \
  return result

RANKGROVE_API int execve(const char *path, char *const arguments[], char *const variables[]) {
  EXEC(path, false, NEXT(execve)(path, arguments, variables));
}

RANKGROVE_API int execvpe(const char *file, char *const arguments[], char *const variables[]) {
  EXEC(file, true, NEXT(execvpe)(file, arguments, variables));
}

RANKGROVE_API int fexecve(int descriptor, char *const arguments[], char *const variables[]) {
  EXEC(NULL, false, NEXT(fexecve)(descriptor, arguments, variables));
}

RANKGROVE_API int execv(const char *path, char *const arguments[]) {
  return execve(path, arguments, environ);
}

RANKGROVE_API int execvp(const char *file, char *const arguments[]) {
  return execvpe(file, arguments, environ);
}

static int exec_list(__typeof__(execve) *exec, const char *file, const char *first, va_list rest,
                     bool has_variables) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  while (va_arg(counted, char *)) {
    count++;
  }
  va_end(counted);
  char *arguments[count + 1];
  arguments[0] = (char *)first;
  for (size_t i = 1; i <= count; i++) {
    arguments[i] = va_arg(rest, char *);
  }
  return exec(file, arguments, has_variables ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, exec, has_variables)                         \
  RANKGROVE_API int name(const char *file, const char *first, ...) { \
    va_list rest;                                                    \
    va_start(rest, first);                                           \
    int result = exec_list(exec, file, first, rest, has_variables);  \
    va_end(rest);                                                    \
    return result;                                                   \
  }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

#define WAIT_UNDER_MASK(call)                                                              \
  int result;                                                                              \
  do {                                                                                     \
    result = call;                                                                         \
  } while (result < 0 && errno == EINTR && rankgrove_internal_has_overtaken_signal(mask)); \
  return result

RANKGROVE_API int sigsuspend(const sigset_t *mask) {
  WAIT_UNDER_MASK(NEXT(sigsuspend)(mask));
}

RANKGROVE_API int ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                        const sigset_t *mask) {
  WAIT_UNDER_MASK(NEXT(ppoll)(files, count, timeout, mask));
}

RANKGROVE_API int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                              const sigset_t *mask, size_t bytes) {
  WAIT_UNDER_MASK(NEXT(__ppoll_chk)(files, count, timeout, mask, bytes));
}

RANKGROVE_API int pselect(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                          const struct timespec *timeout, const sigset_t *mask) {
  WAIT_UNDER_MASK(NEXT(pselect)(count, reads, writes, errors, timeout, mask));
}

RANKGROVE_API int epoll_pwait(int poller, struct epoll_event *events, int capacity, int timeout_ms,
                              const sigset_t *mask) {
  WAIT_UNDER_MASK(NEXT(epoll_pwait)(poller, events, capacity, timeout_ms, mask));
}

#if __GLIBC_PREREQ(2, 35)
RANKGROVE_API int epoll_pwait2(int poller, struct epoll_event *events, int capacity,
                               const struct timespec *timeout, const sigset_t *mask) {
  WAIT_UNDER_MASK(NEXT(epoll_pwait2)(poller, events, capacity, timeout, mask));
}
#endif
#endif
