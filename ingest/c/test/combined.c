/* Regions in a program that is also sampled. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "scenario.h"

static volatile double sink;

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

__attribute__((noinline)) void compute(double seconds) {
  for (double until = cpu_seconds() + seconds; cpu_seconds() < until;) {
    for (int i = 0; i < 100000; i++) {
      sink += i;
    }
  }
}

static void *work_on_rows(void *place) {
  rankgrove_attach(place);
  rankgrove_push("rows");
  compute(0.1);
  rankgrove_pop();
  return NULL;
}

static void regions(void) {
  rankgrove_push("step");
  laps("short", 1000);
  compute(0.1);
  pthread_t worker;
  CHECK(pthread_create(&worker, NULL, work_on_rows, (void *)rankgrove_here()) == 0);
  CHECK(pthread_join(worker, NULL) == 0);
  rankgrove_pop();
}

static void crash(void) {
  CHECK(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
  rankgrove_push("step");
  compute(0.1);
  abort();
}

static void name_late(void) {
  compute(0.5);
  rankgrove_set_job("late");
  rankgrove_set_rank(2, 3);
  laps("step", 1);
}

int main(int argc, char **argv) {
  static const scenario all[] = {SCENARIO(regions), SCENARIO(crash), SCENARIO(name_late), {0}};
  return run_scenario(all, argc == 2 ? argv[1] : "");
}
