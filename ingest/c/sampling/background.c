#include "background.h"

#include <sys/prctl.h>

#include "own_thread.h"

enum { EXIT_PATIENCE_SECONDS = 1 };

static void *run(void *argument) {
  rg_background *background = argument;
  background->id = rg_thread_id();
  prctl(PR_SET_NAME, background->name);
  background->run(background);
  if (!atomic_exchange(&background->is_reaped, true)) {
    pthread_detach(pthread_self());
  }
  return NULL;
}

bool rg_background_start(rg_background *background) {
  if (!background->is_started) {
    background->must_stop = background->is_reaped = false;
    background->is_started = rg_create_own_thread(&background->thread, run, background) == 0;
  }
  return background->is_started;
}

void rg_background_stop(rg_background *background) {
  if (background->is_started) {
    background->must_stop = true;
    rg_doorbell_ring(&background->doorbell);
    if (!atomic_exchange(&background->is_reaped, true)) {
      pthread_join(background->thread, NULL);
    }
    background->is_started = false;
    rg_await_thread_gone(background->id, rg_now_ns() + EXIT_PATIENCE_SECONDS * RG_NS_PER_SEC);
  }
}
