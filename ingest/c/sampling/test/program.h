/* What the sampler's test programs share. They know nothing of the library. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#include "../../test/check.h"

/* A function that keeps its name and its frame. */
#define KEPT __attribute__((noinline, noclone, optimize("no-optimize-sibling-calls", "no-ipa-icf")))

typedef struct {
  const char *name;
  void (*run)(void);
} scenario;

#define SCENARIO(name) \
  { #name, name }

static inline const scenario *find_scenario(const scenario *all, int argc, char **argv) {
  CHECK(argc == 2);
  while (all->name && strcmp(all->name, argv[1]) != 0) {
    all++;
  }
  CHECK(all->name);
  return all;
}

static inline double clock_ms(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline double cpu_ms(void) {
  return clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

/* CPU time, so that a starved machine takes as many samples. */
#define FOR_CPU_MS(ms) for (double until_ms = cpu_ms() + (ms); cpu_ms() < until_ms;)

__attribute__((always_inline)) static inline void spin(int rounds) {
  for (volatile int i = 0; i < rounds; i = i + 1) {
  }
}

__attribute__((always_inline)) static inline void burn(double ms) {
  FOR_CPU_MS(ms) {
    spin(50000);
  }
}

static inline void sleep_us(long us) {
  struct timespec pause = {us / 1000000, us % 1000000 * 1000};
  CHECK(nanosleep(&pause, NULL) == 0);
}

static inline pthread_t start_thread(void *(*function)(void *)) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, function, NULL) == 0);
  return thread;
}

static inline void join(pthread_t thread) {
  CHECK(pthread_join(thread, NULL) == 0);
}

#endif
