/* An ELF file that may be damaged, or be cut short while it is in use. It holds no descriptor. */
#ifndef RG_ELF_FILE_H
#define RG_ELF_FILE_H

#include "module.h"

/* Mapped, and read only through memory.h. Zeros are no file. */
typedef struct {
  uintptr_t image;
  size_t size;
  size_t section_count, section_headers, section_names;
} rg_elf;

typedef ElfW(Shdr) rg_section;

bool rg_elf_open(const char *path, rg_elf *out);
void rg_elf_close(rg_elf *file);

/* False unless the section's content lies within the file. */
bool rg_elf_section(const rg_elf *file, size_t index, rg_section *out);

/* The first of a type, and of a name unless that is NULL. */
bool rg_elf_find_section(const rg_elf *file, unsigned type, const char *name, rg_section *out);

/* Opens the file that a module was loaded from, unless that is gone or has been replaced. */
bool rg_elf_open_module(unsigned number, rg_elf *out, char *path, size_t path_capacity);

/* Opens the separate debug file of the file at path, from the places where GDB looks. */
bool rg_elf_open_debug_file(const rg_elf *file, const char *path, const char *debug_root,
                            rg_elf *out);

#endif
