/* The thread that samples blocked threads, and has the samples of running ones named. */
#ifndef RG_OBSERVER_H
#define RG_OBSERVER_H

#include "background.h"

rg_background *rg_observer_new(int64_t period_ns);

#endif
