/*
 * The signal that samples a running thread, and its handler.
 *
 * It is the signal with which glibc makes all threads change their user id. glibc hides it: a
 * program cannot handle, ignore, mask or wait for it, and so every signal that a program can name
 * stays the program's alone. glibc's own handler still gets each one that no timer of ours has
 * sent.
 */
#ifndef RG_HANDLER_H
#define RG_HANDLER_H

#include <stdbool.h>

#include "samples.h"

/* glibc sets its handler when the process first has two threads, so call this only then. */
bool rg_handler_install(void);

/* For a timer's event. The handler knows our signals by the value. */
struct sigevent;
void rg_handler_describe_signal(struct sigevent *event);

/* Where the calling thread's samples go from now on. With NULL they are dropped. */
void rg_handler_attach(rg_tree *tree);

#endif
