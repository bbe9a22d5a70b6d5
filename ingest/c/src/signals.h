/*
 * Sees the signals that end the process, and leaves their effect as it was. Our handler stands in
 * for the default action, and in front of the program's handlers of crashes.
 */
#ifndef RG_SIGNALS_H
#define RG_SIGNALS_H

/* The function is called in a handler, with a name such as SIGSEGV, just before the death. */
void rg_signals_watch(void (*report)(const char *name));

/* For a thread that would end the process: a signal that is being reported must get there first. */
void rg_signals_yield(void);

/* Gives the calling thread a stack on which an overflow of its own can be reported. */
void rg_signal_stack_add(void);
void rg_signal_stack_remove(void);

#endif
