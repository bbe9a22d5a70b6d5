/*
 * Sees the signals that end the process, and leaves their effect as it was. Our handler stands in
 * for the default action, and in front of the program's handlers of crashes.
 */
#ifndef RG_SIGNALS_H
#define RG_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* For what a handler reads. The first use of any other thread-local variable may allocate. */
#define RG_HANDLER_LOCAL __attribute__((tls_model("initial-exec"))) _Thread_local

/* The function is called in a handler, with a name such as SIGSEGV, just before the death. */
void rg_signals_watch(void (*report)(const char *name));

/* For a process that may yet record. Its function comes first, and may bring the other about. */
void rg_signals_watch_early(void (*before_report)(void));

/* For a thread that would end the process: a signal that is being reported must get there first. */
void rg_signals_yield(void);

/*
 * Gives the calling thread a stack for samples, and on which an overflow of its own can be
 * reported. The kernel uses it whenever the program has set none.
 */
void rg_signal_stack_add(void);
void rg_signal_stack_remove(void);

/* NULL and 0 if the thread has not been given one. Safe in a signal handler, as is the rest. */
char *rg_signal_stack_top(void);
size_t rg_signal_stack_bytes(void);

/*
 * Has the kernel use our stack in place of the program's, which may be too small for a sample, or
 * be freed without a word. No sample may come meanwhile. Returns whether ours is in use.
 */
bool rg_signal_stack_take_over(void);

/* After the program's sigaltstack: ours shows as the program's, and is used if that has none. */
void rg_signal_stack_hide(bool changed, stack_t *former);

#endif
