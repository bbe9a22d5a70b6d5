/* A processor that the unwinder does not know. Programs still record their regions there. */
#include "machine.h"

#ifdef RG_NO_UNWINDER
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool rg_read_context(uintptr_t context, bool trusted, rg_registers *out) {
  return false;
}

uintptr_t rg_signal_context(uintptr_t sp) {
  return 0;
}

bool rg_is_signal_return(uintptr_t pc) {
  return false;
}

bool rg_follows_call(uintptr_t address, uintptr_t *target) {
  return false;
}

uintptr_t rg_skip_stub(uintptr_t address) {
  return address;
}

bool rg_jumps_to(uintptr_t address, uintptr_t function) {
  return false;
}

size_t rg_local_bytes(uintptr_t function, uintptr_t pc) {
  return 0;
}

uintptr_t rg_main_of(uintptr_t entry) {
  return 0;
}

uint64_t rg_constant_register(uint64_t number, uintptr_t pc) {
  return 0;
}
#endif
