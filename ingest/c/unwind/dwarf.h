/* Reads the numbers of DWARF from memory that may be damaged or unmapped. */
#ifndef RG_DWARF_H
#define RG_DWARF_H

#include "memory.h"

/* After a failure, all reads give 0. Arithmetic on what is read is unsigned, and so wraps. */
typedef struct {
  uintptr_t at, end;
  bool failed;
  bool unreadable;                    /* The failure may pass, since it is not in the content. */
  uintptr_t mapped_start, mapped_end; /* What lies between these is read directly. */
  rg_window window;
} rg_dwarf;

static inline bool rg_dwarf_has_more(const rg_dwarf *in) {
  return !in->failed && in->at < in->end;
}

/* Of 1, 2, 4 or 8 bytes. */
uint64_t rg_dwarf_unsigned(rg_dwarf *in, size_t size);
uint64_t rg_dwarf_signed(rg_dwarf *in, size_t size);

uint64_t rg_dwarf_uleb(rg_dwarf *in);
uint64_t rg_dwarf_sleb(rg_dwarf *in);

/* The parts of a pointer's encoding, DW_EH_PE_*. */
enum {
  RG_PE_FORMAT = 0x0F,
  RG_PE_SIGNED_4 = 0x0B,
  RG_PE_RELATIVE = 0x70,
  RG_PE_PC_RELATIVE = 0x10,
  RG_PE_DATA_RELATIVE = 0x30,
};

uint64_t rg_dwarf_pointer(rg_dwarf *in, unsigned encoding);

/* Reads the length of a block, and returns where that ends. */
uintptr_t rg_dwarf_block(rg_dwarf *in);

#endif
