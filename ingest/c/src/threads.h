/* The trees of one life of one rank, and which threads have them. With the process's lock. */
#ifndef RG_THREADS_H
#define RG_THREADS_H

#include "own_thread.h"
#include "tree.h"

typedef enum { RG_UNSAMPLED, RG_NATIVE_SAMPLES, RG_NAMED_SAMPLES } rg_sampling;

/* A thread holds its tree from its first call of the library, and a sampler may hold it too. */
typedef enum { RG_THE_THREAD, RG_A_SAMPLER } rg_holder;

/* Starts as zeros. */
typedef struct {
  rg_tree *first, *last, *ownerless;
  int held_count, most_held_count;
  uint64_t hold_count;
  rg_sampling sampling;
} rg_threads;

/* Makes sure that there is a first tree. False if memory has run out. */
bool rg_threads_add_first(rg_threads *threads);

/* The tree that is held for this id of the kernel, or NULL. */
rg_tree *rg_threads_find(const rg_threads *threads, pid_t thread_id);

/*
 * The thread's tree, or NULL if memory has run out. With samples it has an open root, which counts
 * from since_ns if it opens now.
 */
rg_tree *rg_threads_hold(rg_threads *threads, pid_t thread_id, rg_holder holder, int64_t since_ns);

/* For a thread that ends, or a sampler that has seen it go. */
void rg_threads_release(rg_threads *threads, rg_tree *tree, rg_holder holder);

/* Gives the trees so far, and all further ones, room for samples. False if memory has run out. */
bool rg_threads_begin_sampling(rg_threads *threads, rg_sampling sampling);

#endif
