/* Has more thread-local data than a default stack holds. */
#include "program.h"

static _Thread_local volatile char field[16 << 20];

KEPT static void compute(void) {
  field[0] = 1;
  burn(150);
}

int main(void) {
  compute();
  return 0;
}
