#ifndef RG_CLOCK_H
#define RG_CLOCK_H

#include <stdint.h>
#include <time.h>

#define RG_NS_PER_MS INT64_C(1000000)
#define RG_NS_PER_SEC INT64_C(1000000000)

static inline int64_t rg_min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t rg_max(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline int64_t rg_ns_of(struct timespec time) {
  return time.tv_sec * RG_NS_PER_SEC + time.tv_nsec;
}

static inline int64_t rg_clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return rg_ns_of(now);
}

static inline int64_t rg_now_ns(void) {
  return rg_clock_ns(CLOCK_MONOTONIC);
}

static inline struct timespec rg_timespec(int64_t ns) {
  return (struct timespec){.tv_sec = ns / RG_NS_PER_SEC, .tv_nsec = ns % RG_NS_PER_SEC};
}

static inline void rg_sleep_ns(int64_t ns) {
  struct timespec pause = rg_timespec(ns);
  nanosleep(&pause, NULL);
}

#endif
