/* How the native sampler hands its stacks to the trees. */
#ifndef RG_SAMPLES_H
#define RG_SAMPLES_H

#include "unwind/stack.h"

/* Trees are never freed, so a late sample of a thread that has ended does no harm. */
typedef struct rg_tree rg_tree;

/* What the recorder asks of the sampler. */
typedef struct {
  /* Whether the threads that the calling thread starts from now on are left unsampled. It nests. */
  void (*ignore_new_threads)(bool ignore);
  /* Before the last flush of a process that exits in order, without any lock held. */
  void (*before_exit)(void);
} rg_sampler_hooks;

/*
 * Gives the trees of this process a root and room for samples, and returns that of the calling
 * thread, which is the main one. It reads the settings, but writes nothing and starts no thread.
 * NULL if the process records already, or memory has run out. The hooks are never freed.
 */
rg_tree *rg_sampling_begin(const rg_sampler_hooks *hooks);

/* On any other thread, at its start. NULL if it is not to be sampled. */
rg_tree *rg_sampled_thread_begin(void);

/* On a sampled thread, the main one too, at its end and after its last running sample. */
void rg_sampled_thread_end(void);

/* Begins to write, as the first region or MPI call also does. The samples so far are kept. */
void rg_start_recording(void);

/* Whether that has happened. Takes no lock. */
bool rg_has_started_recording(void);

/* The first returns when the kernel no longer knows the flusher's thread. These calls nest. */
void rg_pause_flusher(void);
void rg_resume_flusher(void);

/* False inside an MPI call, where a sample needs no frames. Safe in a signal handler. */
bool rg_wants_stack(const rg_tree *tree);

/*
 * For the signal handler on the tree's own thread, also if no stack is wanted. The stack may be
 * empty. The weight is the CPU time since the thread's last sample.
 */
void rg_add_running_sample(rg_tree *tree, const rg_stack *stack, int64_t weight_ns);

/* For the background thread, also if no stack is wanted: the thread was blocked for so long. */
void rg_add_blocked_sample(rg_tree *tree, const rg_stack *stack, int64_t blocked_ns);

/* For the background thread, ten times a second or more: names the running samples so far. */
void rg_collect_samples(void);

#endif
