/*
 * Which processes record. Every process of a job script has the library, so one that uses neither
 * MPI nor regions keeps its samples to itself until it has shown that it is a program, and no tool.
 */
#ifndef RG_PROBATION_H
#define RG_PROBATION_H

#include "background.h"

/* False if this process is not to be sampled at all. */
bool rg_probation_begin(void);

/* The thread that starts the recording when it is due. NULL if only MPI or a region may do so. */
rg_background *rg_probation_thread(void);

/* For a process that ends: has that thread decide now, and waits. Safe in a signal handler. */
void rg_probation_end(void);

/* For an exit after that thread has been stopped, as when the last thread returns. */
void rg_probation_end_without_thread(void);

#endif
