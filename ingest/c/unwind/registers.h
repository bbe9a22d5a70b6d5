/* The registers of a frame, by their DWARF numbers. */
#ifndef RG_REGISTERS_H
#define RG_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Beyond the innermost frame only three are followed: the stack pointer, the frame pointer, and the
 * base pointer that the dynamic loader and Intel's compilers use in a realigned frame.
 */
#if defined(__x86_64__)
enum { RG_BP = 3, RG_FP = 6, RG_SP = 7, RG_REGISTERS = 16 };
#elif defined(__aarch64__)
enum { RG_BP = 19, RG_FP = 29, RG_LR = 30, RG_SP = 31, RG_REGISTERS = 32 };
#else
/* Elsewhere the library still builds, and every stack is empty. */
#define RG_NO_UNWINDER 1
enum { RG_BP, RG_FP, RG_SP, RG_REGISTERS };
#endif

typedef struct {
  uintptr_t pc;
  bool interrupted; /* Else pc is a return address, and may lie past the end of its function. */
  uint32_t known;
  uintptr_t values[RG_REGISTERS];
} rg_registers;

static inline bool rg_is_known(const rg_registers *registers, unsigned number) {
  return number < RG_REGISTERS && registers->known >> number & 1;
}

static inline void rg_set_register(rg_registers *registers, unsigned number, uintptr_t value) {
  registers->values[number] = value;
  registers->known |= UINT32_C(1) << number;
}

/* Forgets all others. */
static inline void rg_set_position(rg_registers *registers, uintptr_t pc, uintptr_t sp,
                                   bool interrupted) {
  registers->pc = pc;
  registers->interrupted = interrupted;
  registers->known = 0;
  rg_set_register(registers, RG_SP, sp);
}

/* Removes the signature of AArch64's pointer authentication. */
static inline uintptr_t rg_plain_address(uintptr_t return_address) {
#ifdef __aarch64__
  register uintptr_t link __asm__("x30") = return_address;
  __asm__("hint 7" : "+r"(link)); /* xpaclri, which older processors skip. */
  return link;
#else
  return return_address;
#endif
}

typedef struct {
  uintptr_t pc, sp, fp, bp;
} rg_position;

/* If an output takes the place of fp or bp, the function has saved it, and its table says where. */
__attribute__((always_inline)) static inline rg_position rg_this_position(void) {
  rg_position here = {0};
#if defined(__x86_64__)
  __asm__ volatile("mov %%rbp, %2; mov %%rbx, %3; mov %%rsp, %1; lea 0(%%rip), %0"
                   : "=a"(here.pc), "=r"(here.sp), "=r"(here.fp), "=r"(here.bp));
#elif defined(__aarch64__)
  __asm__ volatile("mov %2, x29; mov %3, x19; mov %1, sp; adr %0, ."
                   : "=r"(here.pc), "=r"(here.sp), "=r"(here.fp), "=r"(here.bp)
                   :
                   : "x30");
#endif
  return here;
}

static inline void rg_registers_at(rg_position position, bool interrupted, rg_registers *out) {
  rg_set_position(out, position.pc, position.sp, interrupted);
  rg_set_register(out, RG_FP, position.fp);
  rg_set_register(out, RG_BP, position.bp);
}

#endif
