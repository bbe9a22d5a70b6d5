/*
 * The call tree of one thread number. Only its owner enters and leaves regions. The flusher reads
 * the nodes from the newest back. Nodes are never freed, so any thread may keep one as a place.
 */
#ifndef RG_TREE_H
#define RG_TREE_H

#include "hooks.h"
#include "named_samples.h"
#include "ring.h"
#include "sites.h"

/* These bound the memory of a program that puts a counter into its labels. */
enum { RG_MAX_PATHS = 250000, RG_MAX_LEVELS = 10000, RG_MAX_PROCESS_MIB = 256 };

/* Past this many calls with a call site, further ones stand right below their region. */
enum { RG_MAX_ORIGINS = 20000 };

/* A node in a fragment takes at most this beside its label, and a path must fit one record. */
enum { RG_ROW_BYTES = 72, RG_COMBINED_ROW_BYTES = 116, RG_MAX_PATH_BYTES = 2000000 };

typedef struct rankgrove_path rg_node;

typedef enum {
  RG_REGION,
  /*
   * The path to which a worker attaches is made of stand-ins, which never run. They are kept apart
   * from nodes of the same path, whose time does not include what is below them.
   */
  RG_STAND_IN,
  RG_CALL,  /* An exact MPI call. */
  RG_POLL,  /* An MPI call whose laps are exact and whose time is estimated. It is never current. */
  RG_FRAME, /* Only in a combined tree. */
} rg_kind;

/* The account of the gap after a call. See gaps.h. */
typedef struct {
  bool is_timed;
  int64_t running_ns;           /* The weight of its samples since the last division. */
  int64_t blocked_ns, given_ns; /* Of all its time: what was blocked, and what samples have had. */
  double factor;
} rg_gap;

/* What the flusher notes on a node. Whoever else touches it holds the lock of combined.h. */
typedef struct {
  rg_reading reported, latest;
  int64_t children_ns, ranges_until_ns;
  int64_t polled_ns;                   /* What a poll was given and has in no time range yet. */
  rg_node *first_child, *next_sibling; /* Among the nodes of the next fragment. */
  int position;                        /* In the part that is being encoded. */

  /* With samples. */
  rg_node *next_made;
  rg_node *combined;       /* The node of the combined tree that this one counts for. */
  struct rg_share *shares; /* A region's claimants in this interval, or a combined node's own. */
  int64_t balance_ns;      /* Measured but not handed on yet. Negative if handed on too early. */
  rg_gap gap;
} rg_progress;

/* Where an MPI call was made. All are NULL without samples. */
typedef struct {
  const rg_site *native, *region_entry;
  const rg_named_stack *named;
} rg_origin;

struct rankgrove_path {
  rg_timer timer;
  rg_node *parent;
  rg_node *next_in_bucket;
  uint64_t hash;
  rg_text label;

  /* NULL unless its time ranges are sent. Else a stand-in at the top, named like the category. */
  rg_node *category;
  rg_owed owed; /* Of a category. */

  const rg_site *_Atomic entry; /* Of a region, with native samples: its latest call's stack. */

  /* Of a call or poll. The latest peer and tag are one word, so that they belong together. */
  rg_origin origin;
  _Atomic uint64_t peer_and_tag;
  const char *_Atomic communicator;
  int64_t laps_at_tick;
  _Atomic int64_t gap_ns; /* From its ends to the next calls. */

  rg_kind kind;
  int level;         /* 0 for the top of a tree, which is not a region. */
  size_t path_bytes; /* Of this node and its ancestors in a fragment. */
  rg_node *previous; /* Made before this one. Parents are made before their children. */
  rg_progress progress;
};

/* Spares a poll the search for its node. */
typedef struct {
  const void *return_address, *frame, *label;
  rg_node *node;
  unsigned uses_left;
} rg_poll_site;

enum { RG_POLL_SITE_BITS = 6 };

struct rg_tree {
  /* The owner writes these. Samplers read the atomic ones. */
  rg_node *_Atomic current;
  rg_node *_Atomic call, *_Atomic latest_call; /* Or poll. The first only while it is open. */
  rg_node **buckets;
  size_t bucket_count, node_count, origin_count;
  size_t row_bytes;
  size_t unrecorded_levels; /* Regions open past a limit. Their time stays with the current one. */
  int root_holds;
  rg_node *_Atomic root;
  const char *root_label;
  rg_sites *sites;                /* NULL unless the owner has native samples. */
  _Atomic int64_t call_ns;        /* Of the calls and polls that have ended. */
  rg_node *_Atomic gap_after;     /* The exact call that has ended last, */
  _Atomic int64_t gap_started_ns; /* and when. 0 while the next is open. */

  /* Without native samples: the coarse clock at the latest poll, and the last that it moved in. */
  struct timespec poll_entered, poll_left;
  _Atomic int64_t tick_ns;
  rg_node *_Atomic ticked_poll;

  int number;
  rg_node top;
  rg_node *_Atomic newest;
  rg_ring *_Atomic ring; /* Made with the first node that has a category. */
  _Atomic bool overflowed;
  struct rg_tree *_Atomic next;
  struct rg_combined *_Atomic combined;         /* NULL without samples. */
  struct rg_sample_queue *_Atomic sample_queue; /* NULL without native samples. */

  /* Under the process's lock. A tree is free for another thread when nothing holds it. */
  pid_t thread_id;
  bool held_by_thread, held_by_sampler, has_sampled_root;
  rg_sites *spare_sites;
  struct rg_tree *next_ownerless;

  /* The flusher's. */
  int64_t sequence, ranges_sequence, reported_until_ns;

  rg_poll_site poll_sites[1 << RG_POLL_SITE_BITS];
};

#define RG_MAIN_ROOT "program"
#define RG_OTHER_ROOT "(other threads)"

/* NULL if memory has run out. */
rg_tree *rg_tree_new(int number);

/* The return address lies in the function that enters the region. */
void rg_tree_enter(rg_tree *tree, rg_text label, const void *return_address);
void rg_tree_leave(rg_tree *tree);

/* The region that the owner's time counts for now, or NULL. Safe in a signal handler. */
static inline rg_node *rg_tree_region(const rg_tree *tree) {
  rg_node *node = RG_LOAD(tree->current);
  return node->kind == RG_STAND_IN ? RG_LOAD(tree->root) : node;
}

/* These two find or add a node, and return NULL past a limit. A call's label is never freed. */
rg_node *rg_tree_child(rg_tree *tree, rg_node *parent, rg_text label, rg_kind kind, bool may_add);
rg_node *rg_tree_call(rg_tree *tree, rg_text label, rg_kind kind, rg_origin origin);

void rg_tree_enter_call(rg_tree *tree, rg_node *call);
void rg_tree_leave_call(rg_tree *tree);

/* Tells the time ranges that the owner has just polled for so long. Safe in its signal handler. */
static inline void rg_tree_note_poll(rg_tree *tree, rg_node *poll, int64_t ns) {
  if (poll->category) {
    int64_t now_ns = rg_now_ns();
    rg_ring_note_poll(RG_OWN(tree->ring), (rg_range){poll, now_ns - ns, now_ns});
  }
}

static inline void rg_node_set_envelope(rg_node *call, const rg_envelope *envelope) {
  rg_envelope known = envelope ? *envelope : (rg_envelope){RG_UNKNOWN, RG_UNKNOWN, NULL};
  RG_STORE(call->peer_and_tag, (uint64_t)(uint32_t)known.peer << 32 | (uint32_t)known.tag);
  RG_STORE(call->communicator, known.communicator);
}

static inline rg_envelope rg_node_envelope(const rg_node *call) {
  uint64_t both = RG_LOAD(call->peer_and_tag);
  return (rg_envelope){(int32_t)(both >> 32), (int32_t)both, RG_LOAD(call->communicator)};
}

/* Goes on under the path of a node of any tree, unless a region is open. */
void rg_tree_attach(rg_tree *tree, const rg_node *place);

/* Adds 1 or -1 to the wishes for a root region. */
void rg_tree_hold_root(rg_tree *tree, int change);

/* Closes the root with a lap, unless a region is open in it. */
void rg_tree_close_root(rg_tree *tree);

/* Gives up the open regions, for an owner that ends. */
void rg_tree_abandon(rg_tree *tree);

#endif
