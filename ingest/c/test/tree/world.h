/*
 * What the trees see of a process, under a test's control: its clocks, its stack and its thread.
 * All else is the library's own code, from the calls that record to the bytes of a fragment.
 */
#ifndef WORLD_H
#define WORLD_H

#include "polls.h"
#include "threads.h"

#define MS RG_NS_PER_MS

enum { MAX_DEPTH = 64, TICK_NS = 4000000 };

/* Functions are numbers from 1, and are named f1, f2 and so on, but for these. */
enum { IN_OUR_LIBRARY = 900001, PMPI_WTIME, INSIDE_MPI, IN_OUR_WRAPPER };

extern int64_t now_ns;

/* Runs inside each reading of the precise clock, unless NULL, as another thread could. */
extern void (*on_clock_reading)(void);

/* The outermost first. */
extern rg_function stack[MAX_DEPTH];
extern size_t depth;

/* Begins a new process at depth 0, with rg_own_tree as its main thread's or a worker's. */
void begin_process(rg_sampling sampling, bool is_main);

/* Sets the stack from a text such as "1 2 3". */
void go_to(const char *functions);

const char *name_of(rg_function function);

void push(const char *label);
void pop(void);
void enter_call(const char *label, const rg_envelope *envelope);
void enter_poll(const char *label, const rg_envelope *envelope);

/* As the process's sampler would. One of the two times is 0. */
void sample(int64_t running_ns, int64_t blocked_ns);

#endif
