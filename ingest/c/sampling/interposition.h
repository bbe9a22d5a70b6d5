/* What src/interposed.c tells the sampler. All of it keeps errno, and may be called twice over. */
#ifndef RG_INTERPOSITION_H
#define RG_INTERPOSITION_H

#include <signal.h>

#include "rankgrove.h"

/* Whether a thread that the caller starts now should call the next function before all else. */
RANKGROVE_API bool rankgrove_internal_samples_new_thread(void);
RANKGROVE_API void rankgrove_internal_begin_thread(void);

/* Between these two the library has no threads. They nest. */
RANKGROVE_API void rankgrove_internal_stop_own_threads(void);
RANKGROVE_API void rankgrove_internal_restart_own_threads(void);

/* The rest is safe in a signal handler, and in the child of a vfork. */

/* The file is NULL if it is not known by a name. A rank that finishes here takes a lock. */
RANKGROVE_API void rankgrove_internal_before_exec(const char *file, bool searches_path,
                                                  char *const arguments[], char *const variables[]);
RANKGROVE_API void rankgrove_internal_after_failed_exec(void);

/* Gives a process that is still on probation its last chance to record. */
RANKGROVE_API void rankgrove_internal_end_probation(void);

/* Around a sigaltstack. The former stack, which is NULL if the call failed, becomes the program's.
 */
RANKGROVE_API void rankgrove_internal_before_sigaltstack(bool changes);
RANKGROVE_API void rankgrove_internal_after_sigaltstack(bool changed, stack_t *former);

/*
 * For a call that has waited under this mask and failed with EINTR. The kernel restores the usual
 * mask with the first handler that it runs. If that was ours, the signal that ended the wait is
 * still pending, and the call must be repeated to receive it.
 */
RANKGROVE_API bool rankgrove_internal_has_overtaken_signal(const sigset_t *mask);

#endif
