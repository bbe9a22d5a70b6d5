/* Linux's clocks of a thread's CPU time. */
#ifndef RG_CPU_CLOCK_H
#define RG_CPU_CLOCK_H

#include "own_thread.h"

typedef enum { RG_USER_TIME = 1, RG_USER_AND_SYSTEM_TIME = 2 } rg_cpu_time;

/* Unlike pthread_getcpuclockid, it is harmless for a thread that has ended. */
static inline clockid_t rg_cpu_clock_of(pid_t thread_id, rg_cpu_time kind) {
  enum { OF_THREAD = 4 };
  return (clockid_t)(~(unsigned)thread_id << 3 | OF_THREAD | kind);
}

/* -1 if the thread has ended. It passes by a sanitizer, whose own code a sample may interrupt. */
static inline int64_t rg_cpu_clock_ns(clockid_t clock) {
  struct timespec time;
  return syscall(SYS_clock_gettime, clock, &time) == 0 ? rg_ns_of(time) : -1;
}

#endif
