/*
 * The function symbols of a module. A symbol takes 12 bytes, and its name stays in the file until
 * it is asked for. One thread at a time may use them.
 */
#ifndef RG_SYMBOLS_H
#define RG_SYMBOLS_H

#include "elf_file.h"

enum { RG_MAX_SYMBOLS = 2 << 20 };

typedef struct rg_symbols rg_symbols;

/*
 * From .symtab, else from that of a debug file, else from .dynsym. If the file is gone, they come
 * from the loaded module. NULL if memory has run out.
 */
rg_symbols *rg_symbols_read(unsigned module_number, const char *debug_root);
void rg_symbols_free(rg_symbols *symbols);

size_t rg_symbols_count(const rg_symbols *symbols);

/* False once the file has been overwritten, or the module unloaded if they came from there. */
bool rg_symbols_are_intact(const rg_symbols *symbols);

/* Gets the name, cut to fit, of the function that holds an address of the linker's. */
bool rg_symbols_find(const rg_symbols *symbols, uintptr_t address, char *name, size_t capacity);

/* Whether the address is in a procedure linkage table. */
bool rg_symbols_is_stub(const rg_symbols *symbols, uintptr_t address);

#endif
