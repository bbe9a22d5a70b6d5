/* A second of CPU time in all kinds of frames, for a processor on which no real program runs. */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "chains.h"

static int compare(const void *a, const void *b) {
  return sin(*(const double *)a) < sin(*(const double *)b) ? -1 : 1;
}

static void compute(const chain_link *self) {
  (void)self;
  double values[20];
  char text[64];
  for (size_t i = 0; i < 20; i++) {
    snprintf(text, sizeof text, "%g", random_below(1000) / 7.0);
    values[i] = strtod(text, NULL);
  }
  qsort(values, 20, sizeof *values, compare);
}

int main(void) {
  while (clock() < CLOCKS_PER_SEC) {
    chain_link chain[MAX_LINKS + 1];
    char path[256];
    make_chain(chain, compute, path);
    chain->function(chain);
  }
  return 0;
}
