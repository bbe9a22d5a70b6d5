#include "dwarf.h"

#include <string.h>

uint64_t rg_dwarf_unsigned(rg_dwarf *in, size_t size) {
  uint64_t value = 0; /* Both processors are little-endian. */
  if (!rg_dwarf_has_more(in) || size > in->end - in->at) {
    in->failed = true;
  } else if (in->at >= in->mapped_start && in->at + size <= in->mapped_end) {
    memcpy(&value, (const void *)in->at, size);
  } else if (!rg_window_read(&in->window, in->at, &value, size)) {
    in->failed = in->unreadable = true;
  }
  in->at += size;
  return in->failed ? 0 : value;
}

static uint64_t sign_extended(uint64_t value, size_t bits) {
  return bits < 64 && value >> (bits - 1) & 1 ? value | UINT64_MAX << bits : value;
}

uint64_t rg_dwarf_signed(rg_dwarf *in, size_t size) {
  return sign_extended(rg_dwarf_unsigned(in, size), 8 * size);
}

static uint64_t read_leb(rg_dwarf *in, bool is_signed) {
  uint64_t value = 0;
  for (size_t bits = 0; bits < 64; bits += 7) {
    uint64_t byte = rg_dwarf_unsigned(in, 1);
    value |= (byte & 0x7F) << bits;
    if (byte < 0x80) {
      return is_signed ? sign_extended(value, bits + 7) : value;
    }
  }
  in->failed = true;
  return 0;
}

uint64_t rg_dwarf_uleb(rg_dwarf *in) {
  return read_leb(in, false);
}

uint64_t rg_dwarf_sleb(rg_dwarf *in) {
  return read_leb(in, true);
}

uint64_t rg_dwarf_pointer(rg_dwarf *in, unsigned encoding) {
  enum { NATIVE, LEB, LONGEST = 4, IS_SIGNED = 8 };
  unsigned width = encoding & 7, relative = encoding & RG_PE_RELATIVE;
  if (width > LONGEST || (relative != 0 && relative != RG_PE_PC_RELATIVE)) {
    in->failed = true;
    return 0;
  }
  uint64_t base = relative ? in->at : 0;
  if (width == LEB) {
    return base + read_leb(in, encoding & IS_SIGNED);
  }
  size_t size = width == NATIVE ? sizeof(uintptr_t) : (size_t)1 << (width - 1);
  return base + (encoding & IS_SIGNED ? rg_dwarf_signed(in, size) : rg_dwarf_unsigned(in, size));
}

uintptr_t rg_dwarf_block(rg_dwarf *in) {
  uint64_t size = rg_dwarf_uleb(in);
  in->failed = in->failed || size > in->end - in->at;
  return in->failed ? in->end : in->at + size;
}
