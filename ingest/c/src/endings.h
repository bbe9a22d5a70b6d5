/* Tells a recorder how its process ends: by an exit, a signal or MPI_Abort. */
#ifndef RG_ENDINGS_H
#define RG_ENDINGS_H

#include "recorder.h"

/* Called with the lock, for the process's one recorder. It does not hold in a forked child. */
void rg_endings_watch(rg_recorder *recorder);

#endif
