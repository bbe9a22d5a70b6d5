/*
 * Finds the function that a call would have reached without this library, which links no MPI. That
 * is the next one in the process's global scope, or else one that only the caller can see, as when
 * Python loads mpi4py. A process may have several, such as an MPI and a solver's serial stubs.
 */
#ifndef RG_MPI_LINKING_H
#define RG_MPI_LINKING_H

#include <stdatomic.h>
#include <stddef.h>

#include "call.h"

/* Immutable once it is in a symbol's list, and never freed. */
typedef struct rg_target {
  rg_real_function *real;
  void *library; /* A dlopen handle of the MPI. NULL for stubs, which have no PMPI functions. */
  uintptr_t callers_start, callers_size;
  const struct rg_target *next;
} rg_target;

/* A name that this library exports. */
typedef struct {
  const char *name;
  const rg_target *_Atomic targets;
} rg_symbol;

/* A dlopen handle of the MPI in the global scope, or NULL. */
void *rg_linked_library(void);

/* Its function is NULL if the process has none of that name. */
rg_target rg_find_target(rg_symbol *symbol, uintptr_t caller);

RG_INLINE const rg_target *rg_known_target(rg_symbol *symbol, uintptr_t caller) {
  const rg_target *target = atomic_load_explicit(&symbol->targets, memory_order_acquire);
  while (target && caller - target->callers_start >= target->callers_size) {
    target = target->next;
  }
  return target;
}

#endif
