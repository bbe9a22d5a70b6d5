/* The process's one recorder and its settings, from first use through fork to exit. */
#ifndef RG_PROCESS_H
#define RG_PROCESS_H

#include "own_tree.h"
#include "recorder.h"

/* An interpreter's, or NULL. */
extern rg_call_site_finder *_Atomic rg_named_call_sites;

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

/* What a call must leave as it was. */
typedef struct {
  int error_number, cancel_state;
} rg_caller;

/* The first call reads the settings. */
rg_caller rg_lock_process(void);
void rg_unlock_process(rg_caller saved);

/* With the lock. The recorder, which need not have started. NULL if the process cannot record. */
rg_recorder *rg_prepared_recorder(void);

/* With the lock. The threads if they are sampled in this way, or NULL. */
rg_threads *rg_threads_with(rg_sampling sampling);

/* With the lock, after a tree has been taken: the flusher may have ended for lack of one. */
void rg_resume_writing(void);

#endif
