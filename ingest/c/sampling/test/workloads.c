/* Programs whose trees are known. SamplingIT runs them. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <threads.h>

#include "program.h"

static const char *own_path;

KEPT static void compute(void) {
  burn(150);
}

KEPT static void rest(void) {
  sleep_us(500000);
}

KEPT static void nap(void) {
  sleep_us(1000);
}

KEPT static void fidget(void) {
  burn(1);
}

static void timed(const char *name, void (*phase)(void)) {
  double start_ms = clock_ms(CLOCK_MONOTONIC);
  phase();
  printf("%s %f\n", name, (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3);
}

KEPT static void phases(void) {
  compute();
  rest();
}

KEPT static void alternate(void) {
  for (int i = 0; i < 500; i++) {
    fidget();
    nap();
  }
}

/* Prints the seconds of each phase, for a comparison on a quiet machine. */
KEPT static void timed_phases(void) {
  for (int round = 0; round < 3; round++) {
    timed("compute", compute);
    timed("rest", rest);
    timed("alternate", alternate);
  }
}

KEPT static void *long_worker(void *unused) {
  burn(40);
  return unused;
}

KEPT static void *short_worker(void *unused) {
  burn(1);
  return unused;
}

KEPT static int c11_worker(void *unused) {
  burn(40);
  return unused != NULL;
}

KEPT static void workers(void) {
  join(start_thread(long_worker));
  thrd_t thread;
  CHECK(thrd_create(&thread, c11_worker, NULL) == thrd_success);
  CHECK(thrd_join(thread, NULL) == thrd_success);
  for (int i = 0; i < 100; i++) {
    join(start_thread(short_worker));
  }
}

static pthread_barrier_t barrier;

KEPT static void *await_others(void *unused) {
  pthread_barrier_wait(&barrier);
  return unused;
}

/* More than are sampled at once. Prints the process's CPU seconds while they are all blocked. */
KEPT static void crowd(void) {
  enum { COUNT = 5000 };
  static pthread_t threads[COUNT];
  pthread_barrier_init(&barrier, NULL, COUNT + 1);
  for (int i = 0; i < COUNT; i++) {
    threads[i] = start_thread(await_others);
  }
  sleep_us(3000000);
  double start_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
  sleep_us(5000000);
  printf("%f\n", (clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start_ms) / 1e3);
  await_others(NULL);
  for (int i = 0; i < COUNT; i++) {
    join(threads[i]);
  }
}

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;

KEPT static void *take_held_lock(void *unused) {
  pthread_mutex_lock(&held);
  return unused;
}

KEPT static void deadlock(void) {
  pthread_mutex_lock(&held);
  join(start_thread(take_held_lock));
}

KEPT static void nothing(void) {}

KEPT static void fail_at_once(void) {
  exit(3);
}

KEPT static void crash_at_once(void) {
  abort();
}

KEPT static void parent(void) {
  char command[4200];
  snprintf(command, sizeof command, "'%s' compute", own_path);
  CHECK(system(command) == 0);
}

int main(int argc, char **argv) {
  static const scenario all[] = {SCENARIO(compute),
                                 SCENARIO(phases),
                                 SCENARIO(timed_phases),
                                 SCENARIO(workers),
                                 SCENARIO(crowd),
                                 SCENARIO(deadlock),
                                 SCENARIO(nothing),
                                 SCENARIO(fail_at_once),
                                 SCENARIO(crash_at_once),
                                 SCENARIO(parent),
                                 {0}};
  own_path = argv[0];
  find_scenario(all, argc, argv)->run();
  return 0;
}
