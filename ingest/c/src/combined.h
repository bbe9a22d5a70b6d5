/*
 * The tree that a sampled thread sends. Its exact tree has only what was timed: regions and MPI
 * calls. This one has those nodes too, and the frames between and below them. Its totals are the
 * `latest` readings of its nodes, which division.h adds to. All of this needs the lock.
 */
#ifndef RG_COMBINED_H
#define RG_COMBINED_H

#include "tree.h"

/* Past these, a sample counts for the deepest of its frames that exists. */
enum { RG_MAX_FRAMES = 20000, RG_MAX_PROCESS_FRAMES = 100000 };

/* The claim of one combined node on the time of one region, until the next division. */
typedef struct rg_share {
  rg_node *region, *target;
  rg_node *poll;      /* The exact tree's, if the target is one. */
  rg_node *gap_after; /* The call whose gap's factor applies to running_ns, or NULL. */
  int64_t running_ns, blocked_ns;
  bool is_listed; /* With its region. */
  struct rg_share *next_of_region, *next_of_target;
} rg_share;

typedef struct rg_combined {
  rg_tree *tree;
  size_t frame_count;
  rg_node *_Atomic root; /* Of the exact tree, also while it is closed. */
  rg_node *newest_known; /* Of the exact tree. Up to it, nodes have next_made and combined. */
  int64_t unsampled_ns;  /* What the root had before sampling began, and keeps for itself. */

  rg_share *latest;
  int64_t blocked_at_ns; /* When the latest sample came, if it was a blocked one. Else 0. */
  int64_t call_ns;       /* The thread's time in calls by then. */
  int64_t advanced_ns;   /* Blocked time since then that was counted before it was handed in. */
} rg_combined;

/* One lock for all trees. It may be taken with the process's lock held, and is never held in I/O.
 */
void rg_combined_lock(void);
void rg_combined_unlock(void);
void rg_combined_reset_lock_in_child(void);

/* Gives the exact tree a combined one, unless it has one. False if memory has run out. */
bool rg_combined_add_to(rg_tree *exact);

/* Gives the exact nodes that are new their combined ones, and returns whether there were any. */
bool rg_combined_catch_up(rg_tree *exact);

/* The frame of this label, or NULL past a limit. */
rg_node *rg_combined_frame(rg_combined *combined, rg_node *parent, rg_text label);

/* Where in the exact tree a sample was taken. */
typedef struct {
  rg_node *region;
  rg_node *gap_after; /* NULL if unknown. */
} rg_sampled_at;

/* These add a sample, with these frames or in a poll. */
void rg_combined_add_running(rg_tree *exact, rg_sampled_at at, rg_node *frame, int64_t weight_ns);
void rg_combined_add_blocked(rg_tree *exact, rg_sampled_at at, rg_node *frame, int64_t blocked_ns);
void rg_combined_add_polling(rg_tree *exact, rg_node *poll, rg_node *gap_after, int64_t weight_ns,
                             int64_t blocked_ns);

/* Counts the latest in the column of samples. */
void rg_combined_count_latest(rg_combined *combined);

/* For a sample that counts for nothing, but shows that the thread has moved on. */
void rg_combined_forget_latest(rg_combined *combined);

/* The exact node whose time includes this one's. NULL for a root. */
rg_node *rg_enclosing_region(const rg_tree *exact, const rg_node *node);

/* Has the share take part in its region's next division. */
void rg_share_list(rg_share *share);

#endif
