/* How an interpreter's sampler, which names its frames itself, hands its stacks to the trees. */
#ifndef RG_NAMED_SAMPLES_H
#define RG_NAMED_SAMPLES_H

#include <stdint.h>
#include <sys/types.h>

#include "rankgrove.h"
#include "text.h"

typedef struct rg_tree rg_tree;

/* The frames below a region, outermost first. */
typedef struct {
  size_t count;
  const rg_text *const *labels;
} rg_named_stack;

/*
 * Gives the frames of an MPI call that the calling thread is about to make, or NULL for none. They
 * never change and are never freed, and equal stacks are one pointer. No lock is held.
 */
typedef const rg_named_stack *rg_call_site_finder(const void *return_address,
                                                  rankgrove_place region);

/*
 * Starts to record with samples, or goes on with them if the process records already. For the main
 * thread, and again after a restart, which makes all trees stale. Returns the calling thread's
 * tree, or NULL if the process cannot record or has the native sampler.
 */
rg_tree *rg_named_sampling_begin(rg_call_site_finder *finder);

/*
 * From any thread: the tree of the thread with this id of the kernel, which it also gets for its
 * regions and MPI calls. NULL if memory has run out. Each is ended once.
 */
rg_tree *rg_named_thread_begin(pid_t thread_id);
void rg_named_thread_end(rg_tree *tree);

/* These three are for any thread, and safe in a signal handler. Polling is a call too. */
rankgrove_place rg_region_of(const rg_tree *tree);
bool rg_is_in_call(const rg_tree *tree);
int64_t rg_call_ns(const rg_tree *tree); /* In all calls so far, an open one included. */

/*
 * Adds one sample, taken outside of calls in what rg_region_of gave. The labels are copied.
 * blocked_ns goes to a leaf (blocked), and running_ns is the stack's weight when the rest of the
 * region's time is divided.
 */
void rg_add_named_sample(rg_tree *tree, rankgrove_place region, rg_named_stack stack,
                         int64_t running_ns, int64_t blocked_ns);

#endif
