/* MPI's start and end: MPI_Init and MPI_Finalize, and any number of sessions. */
#ifndef RG_MPI_LIFETIME_H
#define RG_MPI_LIFETIME_H

#include "linking.h"

/* The MPI whose calls are recorded, as a target names it. NULL while none runs. */
extern void *_Atomic rg_running_library;

RG_INLINE bool rg_is_recorded(const rg_target *target) {
  return target->library && target->library == rg_running_library;
}

int rg_initialize(const rg_call *call, const rg_target *target);
int rg_finalize(const rg_call *call, const rg_target *target);

#endif
