#include "timers.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "cpu_clock.h"
#include "handler.h"
#include "signals.h"

/* Older versions of glibc have no name for it. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

static int64_t sample_period_ns;
static rg_cpu_time counted_time;

static RG_HANDLER_LOCAL struct {
  bool exists;
  int id;
} timer;

/*
 * An older kernel signals from the tick's interrupt, also in a system call that is about to sleep.
 * User time passes only at a tick that finds the thread in user code, so it is safe there.
 */
static bool kernel_defers_timer_signals(void) {
#ifdef __x86_64__
  enum { FIRST_MINOR = 10 };
#else
  enum { FIRST_MINOR = 16 };
#endif
  struct utsname system;
  int major, minor;
  return uname(&system) == 0 && sscanf(system.release, "%d.%d", &major, &minor) == 2 &&
         (major > 5 || (major == 5 && minor >= FIRST_MINOR));
}

void rg_timers_set_period(int64_t period_ns) {
  sample_period_ns = period_ns;
  counted_time = kernel_defers_timer_signals() ? RG_USER_AND_SYSTEM_TIME : RG_USER_TIME;
}

/* The system calls, since glibc's functions may allocate, and need librt before 2.34. */
void rg_timer_start(void) {
  if (timer.exists) {
    return;
  }
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID};
  event.sigev_notify_thread_id = rg_thread_id();
  rg_handler_describe_signal(&event);
  clockid_t clock = rg_cpu_clock_of(event.sigev_notify_thread_id, counted_time);
  timer.exists = syscall(SYS_timer_create, clock, &event, &timer.id) == 0;
  if (timer.exists) {
    /* The first sample comes with the kernel's next tick, since a thread may not see many. */
    struct itimerspec times = {.it_interval = rg_timespec(sample_period_ns),
                               .it_value = rg_timespec(RG_NS_PER_MS / 20)};
    syscall(SYS_timer_settime, timer.id, 0, &times, NULL);
  }
}

void rg_timer_stop(void) {
  if (timer.exists) {
    timer.exists = false;
    syscall(SYS_timer_delete, timer.id);
  }
}
