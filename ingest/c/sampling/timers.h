/*
 * The calling thread's timer, which counts its CPU time. It only expires while the thread runs, and
 * the kernel sends its signal on the way back to user code, so it ends no sleep.
 */
#ifndef RG_TIMERS_H
#define RG_TIMERS_H

#include <stdint.h>

/* Once, before any timer is made. */
void rg_timers_set_period(int64_t period_ns);

/* Both may be repeated, are safe in a signal handler, and change errno. */
void rg_timer_start(void);
void rg_timer_stop(void);

#endif
