/* The process's one recorder and its settings, from first use through fork to exit. */
#ifndef RG_PROCESS_H
#define RG_PROCESS_H

#include "tree.h"
#include "writer.h"

/* The calling thread's tree, once it has one. */
extern _Thread_local rg_tree *rg_own_tree;

/* Gives the calling thread a tree. NULL if the process does not record. */
rg_tree *rg_claim_tree(void);

/*
 * Holds the announcement back for a second. MPI and Kokkos begin to record before the program's
 * first region, and so before it has had to give its job and rank.
 */
void rg_await_naming(void);

/* NULL if the process does not record. Only the identity may be read, which never changes. */
const rg_writer *rg_running_writer(void);

/*
 * Finishes the rank if need be, and lets the next region begin a new life. Refuses while another
 * thread has a tree, since that thread would go on writing to it.
 */
bool rg_end_life(void);

#endif
