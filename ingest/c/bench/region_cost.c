/* Prints the cost of entering and leaving a region beside that of two clock reads. */
#include <ftw.h>
#include <rankgrove.h>
#include <stdio.h>
#include <stdlib.h>

#include "clock.h"

/* The time ranges of a round are too few to be joined, and are flushed between rounds. */
enum { ROUNDS = 101, CALLS = 8000, SIBLINGS = 1000 };

static char labels[SIBLINGS][48];

static void read_clock_twice(int call) {
  (void)call;
  rg_now_ns();
  rg_now_ns();
}

static void enter_one_label(int call) {
  (void)call;
  rankgrove_push("solve");
  rankgrove_pop();
}

static void enter_many_labels(int call) {
  rankgrove_push(labels[call % SIBLINGS]);
  rankgrove_pop();
}

static void enter_with_ranges(int call) {
  (void)call;
  rankgrove_push("halo");
  rankgrove_pop();
}

static const struct {
  const char *name;
  void (*step)(int call);
} CASES[] = {{"two clock reads", read_clock_twice},
             {"region", enter_one_label},
             {"region, 1,000 labels of 40 bytes", enter_many_labels},
             {"region with time ranges", enter_with_ranges}};

enum { CASE_COUNT = sizeof CASES / sizeof *CASES };

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
  (void)file, (void)kind, (void)walk;
  return remove(path);
}

int main(void) {
  char spool[] = "/tmp/rankgrove-region-cost-XXXXXX";
  if (!mkdtemp(spool)) {
    perror(spool);
    return 1;
  }
  setenv("RANKGROVE_SPOOL", spool, 1);
  for (int i = 0; i < SIBLINGS; i++) {
    snprintf(labels[i], sizeof *labels, "solver::apply_preconditioner<block_%04d>", i);
  }
  rankgrove_add_ranges("halo");
  rankgrove_push("main");
  /* The cases take turns, so that a change in the machine's speed meets them all. */
  double ns[CASE_COUNT][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (int c = 0; c < CASE_COUNT; c++) {
      int64_t start_ns = rg_clock_ns(CLOCK_THREAD_CPUTIME_ID);
      for (int call = 0; call < CALLS; call++) {
        CASES[c].step(call);
      }
      ns[c][round] = (double)(rg_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns) / CALLS;
    }
    rankgrove_flush();
  }
  rankgrove_pop();
  rankgrove_finish();
  nftw(spool, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
  printf("CPU time a call, median of %d rounds of %d\n", ROUNDS, CALLS);
  for (int c = 0; c < CASE_COUNT; c++) {
    qsort(ns[c], ROUNDS, sizeof(double), by_value);
    printf("%-34s %6.1f ns", CASES[c].name, ns[c][ROUNDS / 2]);
    if (c > 0) {
      printf(", %.1f ns more", ns[c][ROUNDS / 2] - ns[0][ROUNDS / 2]);
    }
    putchar('\n');
  }
  return 0;
}
