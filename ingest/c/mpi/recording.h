/* What every wrapper does: it passes its call on, and records it if it goes to the running MPI. */
#ifndef RG_MPI_RECORDING_H
#define RG_MPI_RECORDING_H

#include "linking.h"

/* The caller is the wrapper's return address. May change the call's arguments. */
int rg_record_call(rg_call *call, rg_symbol *symbol, uintptr_t caller);

#endif
