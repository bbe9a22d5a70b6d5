/*
 * Tells in tens of nanoseconds which stack a wrapper was called from. It keeps the stacks that it
 * has seen, and reads every return address again to verify one. Not for signal handlers.
 */
#ifndef RG_CALL_SITES_H
#define RG_CALL_SITES_H

#include "stack.h"

/* Belongs to the thread that made it, and takes at most 1 MiB. */
typedef struct rg_call_sites rg_call_sites;

/* NULL if memory has run out. */
rg_call_sites *rg_call_sites_new(void);
void rg_call_sites_free(rg_call_sites *sites);

/*
 * A 64-bit hash, never 0, of the functions on the calling thread's stack. They begin as for
 * rg_unwind_here, and end before the first frame whose stack address is above outer_limit, which
 * may be UINTPTR_MAX. They also end at a signal handler, and at code without unwind tables.
 *
 * Unless stack is NULL, it gets these frames, for a few nanoseconds each. It is complete if it
 * reaches the limit or the start of the thread.
 */
uint64_t rg_call_site(rg_call_sites *sites, const void *return_address, uintptr_t outer_limit,
                      rg_stack *stack);

#endif
