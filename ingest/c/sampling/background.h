/* A thread of the sampler's that can be stopped and started again. One caller at a time. */
#ifndef RG_BACKGROUND_H
#define RG_BACKGROUND_H

#include <pthread.h>
#include <stdbool.h>

#include "doorbell.h"

typedef struct rg_background {
  const char *name;
  void (*run)(struct rg_background *self); /* It returns soon after must_stop is set. */
  rg_doorbell doorbell;
  _Atomic bool must_stop;
  _Atomic bool is_reaped; /* Set by whoever comes first: the thread at its end, or its stopper. */
  _Atomic pid_t id;
  bool is_started;
  pthread_t thread;
} rg_background;

/* Both do nothing if it is so already. The thread has all signals blocked. */
bool rg_background_start(rg_background *background);

/* Returns when the kernel no longer counts the thread. */
void rg_background_stop(rg_background *background);

#endif
