/* Samples the threads that are blocked, from outside: a signal would end their sleep. */
#ifndef RG_BLOCKED_H
#define RG_BLOCKED_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Looks at every sampled thread, and hands over the time that it was blocked since the last look.
 * Returns whether any has blocked or woken since then. For one thread at a time.
 */
bool rg_sample_blocked_threads(void);

#endif
