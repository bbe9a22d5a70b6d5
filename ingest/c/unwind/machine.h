/* What the unwinder knows of a processor's instructions and signal frames. Signal-safe. */
#ifndef RG_MACHINE_H
#define RG_MACHINE_H

#include <stddef.h>

#include "registers.h"

/* Reads a ucontext_t. One that is not trusted may be unmapped. */
bool rg_read_context(uintptr_t context, bool trusted, rg_registers *out);

/* Where that is, given the stack pointer with which a signal handler returns. */
uintptr_t rg_signal_context(uintptr_t sp);

/* Whether this is in the code to which signal handlers return. Often it has no unwind table. */
bool rg_is_signal_return(uintptr_t pc);

/* Whether a call ends at this address. Its target is 0 if that came from a register. */
bool rg_follows_call(uintptr_t address, uintptr_t *target);

/* Where a stub of the procedure linkage table jumps to. Any other address is returned as it is. */
uintptr_t rg_skip_stub(uintptr_t address);

/* Whether the first instructions at an address have a tail call of the function. */
bool rg_jumps_to(uintptr_t address, uintptr_t function);

/*
 * At least so many bytes lie between the stack pointer and the return address of a function with a
 * frame pointer, to judge by its instructions before pc.
 */
size_t rg_local_bytes(uintptr_t function, uintptr_t pc);

/* The main function that a program's entry point passes to the C library, or 0. */
uintptr_t rg_main_of(uintptr_t entry);

/* DWARF's pseudo-registers that are constant, or 0. */
uint64_t rg_constant_register(uint64_t number, uintptr_t pc);

#endif
