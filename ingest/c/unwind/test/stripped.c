/* Linked without a symbol table. */
#include <errno.h>
#include <inttypes.h>
#include <link.h>

#include "expectations.h"

static rg_stack stack = NEW_STACK(16);

FRAME static void look(void) {
  rg_unwind_here(NULL, &stack);
}

FRAME int main(void) {
  char expected[128];
  rg_unwind_start();
  look();
  snprintf(expected, sizeof expected, "main > %s+0x%" PRIxPTR, program_invocation_short_name,
           (uintptr_t)look - _r_debug.r_map->l_addr);
  CHECK_PATH(stack, expected);
  return 0;
}
