#include "machine.h"

#ifdef __aarch64__
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <ucontext.h>

#include "memory.h"

bool rg_read_context(uintptr_t context, bool trusted, rg_registers *out) {
  uintptr_t saved[RG_REGISTERS + 1]; /* x0 to x30, sp and pc. */
  uintptr_t address = context + offsetof(ucontext_t, uc_mcontext.regs);
  if (trusted) {
    memcpy(saved, (const void *)address, sizeof saved);
  } else if (!rg_read(address, saved, sizeof saved)) {
    return false;
  }
  rg_set_position(out, saved[RG_REGISTERS], saved[RG_SP], true);
  for (unsigned number = 0; number < RG_REGISTERS; number++) {
    rg_set_register(out, number, saved[number]);
  }
  return true;
}

uintptr_t rg_signal_context(uintptr_t sp) {
  return sp + sizeof(siginfo_t);
}

/* 0, which is no instruction, if it cannot be read. */
static uint32_t instruction_at(uintptr_t address) {
  uint32_t instruction;
  return address % 4 == 0 && rg_read(address, &instruction, sizeof instruction) ? instruction : 0;
}

bool rg_is_signal_return(uintptr_t pc) {
  const uint32_t move = 0xD2801168, call = 0xD4000001; /* mov x8, #SYS_rt_sigreturn; svc #0 */
  uint32_t instruction = instruction_at(pc);
  return (instruction == move && instruction_at(pc + 4) == call) ||
         (instruction == call && instruction_at(pc - 4) == move);
}

static uintptr_t sign_extended(uintptr_t value, int bits) {
  uintptr_t sign = (uintptr_t)1 << (bits - 1);
  return ((value & (2 * sign - 1)) ^ sign) - sign;
}

static uintptr_t branch_target(uintptr_t address, uint32_t instruction) {
  return address + 4 * sign_extended(instruction, 26);
}

bool rg_follows_call(uintptr_t address, uintptr_t *target) {
  uint32_t instruction = instruction_at(address - 4);
  bool is_bl = instruction >> 26 == 0x25;
  bool is_blr = (instruction & 0xFFFFFC1F) == 0xD63F0000;
  bool is_authenticating_blr = (instruction & 0xFEFFF800) == 0xD63F0800;
  *target = is_bl ? branch_target(address - 4, instruction) : 0;
  return is_bl || is_blr || is_authenticating_blr;
}

static uintptr_t page_target(uintptr_t address, uint32_t adrp) {
  return ((address >> 12) + sign_extended((adrp >> 5) << 2 | (adrp >> 29 & 3), 21)) * 4096;
}

uintptr_t rg_skip_stub(uintptr_t address) {
  /* [bti c] adrp x16, page; ldr x17, [x16, #offset] */
  uintptr_t start = instruction_at(address) == 0xD503245F ? address + 4 : address;
  uint32_t adrp = instruction_at(start), load = instruction_at(start + 4);
  if ((adrp & 0x9F00001F) != 0x90000010 || (load & 0xFFC003FF) != 0xF9400211) {
    return address;
  }
  uintptr_t slot = page_target(start, adrp) + 8 * (load >> 10 & 0xFFF), target;
  return rg_read(slot, &target, sizeof target) ? target : address;
}

bool rg_jumps_to(uintptr_t address, uintptr_t function) {
  uint32_t code[64];
  size_t count = rg_read_some(address, code, sizeof code) / 4;
  for (size_t i = 0; i < count; i++) {
    uintptr_t target = branch_target(address + 4 * i, code[i]);
    if (code[i] >> 26 == 0x05 && (target == function || rg_skip_stub(target) == function)) {
      return true;
    }
  }
  return false;
}

size_t rg_local_bytes(uintptr_t function, uintptr_t pc) {
  uint32_t code[16];
  size_t size =
      rg_read_some(function, code, pc - function < sizeof code ? pc - function : sizeof code);
  bool has_frame_pointer = false;
  size_t bytes = 0;
  for (size_t i = 0; i < size / 4; i++) {
    /* add x29, sp, #offset; then any sub sp, sp, #bytes[, lsl #12] */
    has_frame_pointer |= (code[i] & 0xFFC003FF) == 0x910003FD;
    if (has_frame_pointer && (code[i] & 0xFF8003FF) == 0xD10003FF) {
      bytes += (size_t)(code[i] >> 10 & 0xFFF) << (code[i] >> 22 & 1 ? 12 : 0);
    }
  }
  return bytes;
}

uintptr_t rg_main_of(uintptr_t entry) {
  for (uintptr_t at = entry; at < entry + 48; at += 4) {
    uint32_t adrp = instruction_at(at), next = instruction_at(at + 4);
    uintptr_t page = page_target(at, adrp), offset = next >> 10 & 0xFFF, found;
    if ((adrp & 0x9F00001F) != 0x90000000) {
      continue;
    }
    if ((next & 0xFFC003FF) == 0xF9400000) { /* adrp x0, page; ldr x0, [x0, #offset] */
      return rg_read(page + 8 * offset, &found, sizeof found) ? found : 0;
    }
    /* add x0, x0, #offset, which gives main or a stub of a hint and a branch. */
    uint32_t branch = instruction_at(page + offset + 4);
    return branch >> 26 == 0x05 ? branch_target(page + offset + 4, branch) : page + offset;
  }
  return 0;
}

/* Frames that hold SVE vectors are measured in VG, the number of 8-byte units in a vector. */
uint64_t rg_constant_register(uint64_t number, uintptr_t pc) {
  enum { DWARF_PC = 32, DWARF_VG = 46, GET_VECTOR_LENGTH = 51, LENGTH_MASK = 0xFFFF };
  if (number != DWARF_VG) {
    return number == DWARF_PC ? pc : 0;
  }
  int former_errno = errno, length = prctl(GET_VECTOR_LENGTH, 0L, 0L, 0L, 0L);
  errno = former_errno;
  return length < 0 ? 0 : (uint64_t)(length & LENGTH_MASK) / 8;
}
#endif
