/* Four threads, of which the last has four times the work of each other one. */
#include <omp.h>

#include "program.h"

KEPT static void relax_rows(int share) {
  burn(100 * share);
}

KEPT static void solve(void) {
#pragma omp parallel num_threads(4)
  relax_rows(omp_get_thread_num() == 3 ? 4 : 1);
}

int main(void) {
  for (int step = 0; step < 3; step++) {
    solve();
  }
  return 0;
}
