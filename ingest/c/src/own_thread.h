/* The library's own threads. */
#ifndef RG_OWN_THREAD_H
#define RG_OWN_THREAD_H

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

static inline pid_t rg_thread_id(void) {
  return (pid_t)syscall(SYS_gettid);
}

static inline int rg_add_tls_bytes(struct dl_phdr_info *module, size_t size, void *bytes) {
  (void)size;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    if (module->dlpi_phdr[i].p_type == PT_TLS) {
      *(size_t *)bytes += module->dlpi_phdr[i].p_memsz + module->dlpi_phdr[i].p_align;
    }
  }
  return 0;
}

/*
 * glibc takes the program's thread-local variables out of each stack, and leaves only a few KiB of
 * the default if they are large, as Fortran's threadprivate arrays are. The thread is born with all
 * signals blocked, so none that is meant for the job can reach it. Returns an error number.
 */
static inline int rg_create_own_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
  size_t bytes = 1 << 20;
  dl_iterate_phdr(rg_add_tls_bytes, &bytes);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  int error = pthread_create(thread, &attributes, run, argument);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return error;
}

/* The kernel counts a thread for a moment after it has ended, even after it has been joined. */
static inline void rg_await_thread_gone(pid_t id, int64_t until_ns) {
  while (id != 0 && syscall(SYS_tgkill, getpid(), id, 0) == 0 && rg_now_ns() < until_ns) {
    rg_sleep_ns(RG_NS_PER_MS / 20);
  }
}

#endif
