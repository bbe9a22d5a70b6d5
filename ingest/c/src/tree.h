/*
 * The call tree of one thread number. Only its owner enters and leaves regions. The flusher reads
 * the nodes from the newest back. Nodes are never freed, so any thread may keep one as a place.
 */
#ifndef RG_TREE_H
#define RG_TREE_H

#include "ring.h"
#include "text.h"

/* These bound the memory of a program that puts a counter into its labels. */
enum { RG_MAX_PATHS = 250000, RG_MAX_LEVELS = 10000, RG_MAX_PROCESS_MIB = 256 };

/* A node in a fragment takes at most this beside its label, and a path must fit one record. */
enum { RG_ROW_BYTES = 72, RG_MAX_PATH_BYTES = 2000000 };

typedef struct rankgrove_path rg_node;

/* What the flusher notes on a node. No other thread touches it. */
typedef struct {
  rg_reading reported, latest;
  int64_t children_ns, ranges_until_ns;
  int64_t polled_ns; /* Of a poll: its time that is in no range yet. */
  rg_node *first_child, *next_sibling; /* Among the nodes of the next fragment. */
  int position;                        /* In the part that is being encoded. */
} rg_progress;

struct rankgrove_path {
  rg_timer timer;
  rg_node *parent;
  rg_node *next_in_bucket;
  uint64_t hash;
  rg_text label;

  /* NULL unless its time ranges are sent. Else a stand-in at the top, named like the category. */
  rg_node *category;
  rg_owed owed; /* Of a category. */

  /*
   * The path to which a worker attaches is made of stand-ins, which never run. They are kept apart
   * from nodes of the same path, whose time does not include what is below them.
   */
  bool stand_in;

  int level;         /* 0 for the top of a tree, which is not a region. */
  size_t path_bytes; /* Of this node and its ancestors in a fragment. */
  rg_node *previous; /* Made before this one. Parents are made before their children. */
  rg_progress progress;
};

typedef struct rg_tree {
  rg_node *current;
  rg_node **buckets;
  size_t bucket_count, node_count;
  size_t unrecorded_levels; /* Regions open past a limit. Their time stays with the current one. */
  int root_holds;
  rg_node *root;

  int number;
  rg_node top;
  rg_node *_Atomic newest;
  rg_ring *_Atomic ring; /* Made with the first node that has a category. */
  _Atomic bool overflowed;
  struct rg_tree *_Atomic next;
  struct rg_tree *next_ownerless;

  /* The flusher's. */
  int64_t sequence, ranges_sequence, reported_until_ns;
} rg_tree;

/* NULL if memory has run out. */
rg_tree *rg_tree_new(int number);

void rg_tree_enter(rg_tree *tree, rg_text label);
void rg_tree_leave(rg_tree *tree);

/* Goes on under the path of a node of any tree, unless a region is open. */
void rg_tree_attach(rg_tree *tree, const rg_node *place);

/* Adds 1 or -1 to the wishes for a root region. */
void rg_tree_hold_root(rg_tree *tree, int change);

/* Gives up the open regions, for an owner that ends. */
void rg_tree_abandon(rg_tree *tree);

#endif
