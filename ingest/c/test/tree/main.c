/* Checks the examples, and the random programs from the first seed to the last. */
#include <stdlib.h>

#include "../check.h"
#include "suites.h"

int main(int argc, char **argv) {
  CHECK(argc == 3);
  check_examples();
  for (int seed = atoi(argv[1]); seed <= atoi(argv[2]); seed++) {
    printf("seed %d\n", seed);
    fflush(stdout);
    check_random_program((unsigned)seed);
  }
  return 0;
}
