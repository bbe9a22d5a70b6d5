/* The native stacks from which one thread enters regions and makes MPI calls. For that thread. */
#ifndef RG_SITES_H
#define RG_SITES_H

#include "unwind/stack.h"

/* Without the C library's start-up frames. Never changed and never freed. */
typedef struct rg_site {
  uint64_t hash;
  struct rg_site *next_in_bucket;
  bool complete;
  size_t count;
  rg_function functions[]; /* The innermost first. */
} rg_site;

typedef struct rg_sites rg_sites;

/* NULL if memory has run out. */
rg_sites *rg_sites_new(void);

/* Keeps the sites, for the next thread that has the tree, and drops what fits only this stack. */
void rg_sites_end_thread(rg_sites *sites);

/* The stack from the function that the address lies in. NULL past a limit. */
const rg_site *rg_site_here(rg_sites *sites, const void *return_address);

#endif
