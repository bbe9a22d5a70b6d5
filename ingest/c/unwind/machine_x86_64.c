#include "machine.h"

#ifdef __x86_64__
#include <string.h>
#include <ucontext.h>

#include "memory.h"

enum { CALL = 0xE8, JUMP = 0xE9, SHORT_JUMP = 0xEB, INDIRECT = 0xFF, DWARF_RIP = 16 };

bool rg_read_context(uintptr_t context, bool trusted, rg_registers *out) {
  static const unsigned char places[RG_REGISTERS] = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
      REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  uintptr_t saved[REG_RIP + 1];
  uintptr_t address = context + offsetof(ucontext_t, uc_mcontext.gregs);
  if (trusted) {
    memcpy(saved, (const void *)address, sizeof saved);
  } else if (!rg_read(address, saved, sizeof saved)) {
    return false;
  }
  rg_set_position(out, saved[REG_RIP], saved[REG_RSP], true);
  for (unsigned number = 0; number < RG_REGISTERS; number++) {
    rg_set_register(out, number, saved[places[number]]);
  }
  return true;
}

uintptr_t rg_signal_context(uintptr_t sp) {
  return sp;
}

bool rg_is_signal_return(uintptr_t pc) {
  /* mov $SYS_rt_sigreturn, %rax; syscall */
  static const unsigned char expected[] = {0x48, 0xC7, 0xC0, 0x0F, 0, 0, 0, 0x0F, 0x05};
  enum { MOVE_BYTES = 7 };
  unsigned char code[sizeof expected];
  if (!rg_read(pc, code, sizeof code)) {
    return false;
  }
  if (memcmp(code, expected + MOVE_BYTES, sizeof code - MOVE_BYTES) == 0 &&
      !rg_read(pc - MOVE_BYTES, code, sizeof code)) {
    return false;
  }
  return memcmp(code, expected, sizeof code) == 0;
}

static uintptr_t displacement(const unsigned char *code) {
  int32_t value;
  memcpy(&value, code, sizeof value);
  return (uintptr_t)value;
}

/* Of an opcode of one byte, with the operand that its ModRM and SIB bytes describe. */
static size_t instruction_bytes(unsigned modrm, unsigned sib) {
  unsigned mode = modrm >> 6, base = modrm & 7;
  if (mode == 3) {
    return 2;
  }
  bool has_sib = base == 4, has_no_base = mode == 0 && (has_sib ? sib & 7 : base) == 5;
  return 2 + has_sib + (mode == 2 || has_no_base ? 4 : mode);
}

bool rg_follows_call(uintptr_t address, uintptr_t *target) {
  enum { LONGEST = 7, THROUGH_RIP = 0x15 };
  unsigned char code[LONGEST + 1] = {0};
  const unsigned char *end = code + LONGEST;
  *target = 0;
  if (!rg_read(address - LONGEST, code, LONGEST)) {
    return false;
  }
  if (end[-6] == INDIRECT && end[-5] == THROUGH_RIP) {
    rg_read(address + displacement(end - 4), target, sizeof *target);
    return true;
  }
  /* The bytes may be a call of both kinds. The last of a direct one is then a sign extension. */
  bool indirect = false;
  for (size_t size = 2; size <= LONGEST; size++) {
    const unsigned char *start = end - size;
    indirect |= start[0] == INDIRECT && (start[1] >> 3 & 7) == 2 &&
                instruction_bytes(start[1], start[2]) == size;
  }
  if (end[-5] == CALL && (!indirect || end[-1] == 0 || end[-1] == 0xFF)) {
    *target = address + displacement(end - 4);
    return true;
  }
  return indirect;
}

uintptr_t rg_skip_stub(uintptr_t address) {
  /* [endbr64] [bnd] jmp *slot(%rip) */
  unsigned char code[11];
  if (!rg_read(address, code, sizeof code)) {
    return address;
  }
  size_t at = memcmp(code, "\xF3\x0F\x1E\xFA", 4) == 0 ? 4 : 0;
  at += code[at] == 0xF2;
  uintptr_t target;
  return code[at] == INDIRECT && code[at + 1] == 0x25 &&
                 rg_read(address + at + 6 + displacement(code + at + 2), &target, sizeof target)
             ? target
             : address;
}

bool rg_jumps_to(uintptr_t address, uintptr_t function) {
  unsigned char code[256];
  size_t size = rg_read_some(address, code, sizeof code);
  for (size_t at = 0; at + 5 <= size; at++) {
    uintptr_t far = address + at + 5 + displacement(code + at + 1);
    uintptr_t near = address + at + 2 + (uintptr_t)(int8_t)code[at + 1];
    if ((code[at] == JUMP && (far == function || rg_skip_stub(far) == function)) ||
        (code[at] == SHORT_JUMP && near == function)) {
      return true;
    }
  }
  return false;
}

size_t rg_local_bytes(uintptr_t function, uintptr_t pc) {
  unsigned char code[80];
  size_t size =
      rg_read_some(function, code, pc - function < sizeof code ? pc - function : sizeof code);
  for (size_t at = 0; at + 4 <= size; at++) {
    /* sub $bytes, %rsp, in its short and its long form. */
    if (memcmp(code + at, "\x48\x83\xEC", 3) == 0) {
      return code[at + 3] < 0x80 ? code[at + 3] : 0;
    }
    if (at + 7 <= size && memcmp(code + at, "\x48\x81\xEC", 3) == 0) {
      return code[at + 6] < 0x80 ? displacement(code + at + 3) : 0;
    }
  }
  return 0;
}

uintptr_t rg_main_of(uintptr_t entry) {
  unsigned char code[48];
  size_t size = rg_read_some(entry, code, sizeof code);
  for (size_t at = 0; at + 7 <= size; at++) {
    uintptr_t operand = displacement(code + at + 3);
    if (memcmp(code + at, "\x48\x8D\x3D", 3) == 0) { /* lea main(%rip), %rdi */
      return entry + at + 7 + operand;
    }
    if (memcmp(code + at, "\x48\xC7\xC7", 3) == 0) { /* mov $main, %rdi */
      return operand;
    }
  }
  return 0;
}

uint64_t rg_constant_register(uint64_t number, uintptr_t pc) {
  return number == DWARF_RIP ? pc : 0;
}
#endif
