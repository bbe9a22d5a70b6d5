#ifndef RG_OWN_TREE_H
#define RG_OWN_TREE_H

#include "tree.h"

/* Read without a call. Only glibc lets a library that has such a variable be opened later. */
#ifdef __GLIBC__
#define RG_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define RG_THREAD_LOCAL _Thread_local
#endif

/* The calling thread's tree, once it has called the library. The MPI library reads it too. */
RANKGROVE_API extern RG_THREAD_LOCAL rg_tree *rg_own_tree __asm__("rankgrove_internal_own_tree");

#endif
