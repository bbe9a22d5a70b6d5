#include "symbols.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "memory.h"
#include "modules.h"

typedef struct {
  uint32_t start; /* From the start of the module's code. */
  uint32_t size : 31, is_local : 1;
  uint32_t name;
} symbol;

enum { STUB_SECTIONS = 3, BATCH = 512, MAX_ALIASES = 64, ALIAS_BYTES = 256 };

struct rg_symbols {
  rg_mapping mapping; /* Its bias is known only if there is no file. */
  rg_elf file;
  bool is_debug_file;
  uintptr_t names;
  size_t names_size;
  rg_extent stubs[STUB_SECTIONS];
  symbol *sorted;
  size_t count;
};

/* Assembly often leaves the type out. Without a size too, a symbol is a label within a function. */
static bool is_function(const rg_symbols *symbols, const ElfW(Sym) * entry) {
  const rg_module *module = symbols->mapping.module;
  unsigned type = ELF64_ST_TYPE(entry->st_info);
  return (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && entry->st_size)) &&
         entry->st_shndx != SHN_UNDEF && entry->st_name && entry->st_name < symbols->names_size &&
         entry->st_value >= module->code_start && entry->st_value < module->code_end &&
         entry->st_value - module->code_start <= UINT32_MAX && entry->st_size <= INT32_MAX;
}

static int compare_starts(const void *a, const void *b) {
  const symbol *left = a, *right = b;
  return (left->start > right->start) - (left->start < right->start);
}

/* The pages of the file were read once, and need not count as the process's memory. */
static void release_pages(const rg_symbols *symbols) {
  if (symbols->file.image) {
    madvise((void *)symbols->file.image, symbols->file.size, MADV_DONTNEED);
  }
}

static void read_entries(rg_symbols *symbols, uintptr_t entries, size_t count) {
  ElfW(Sym) batch[BATCH];
  size_t capacity = count < RG_MAX_SYMBOLS ? count : RG_MAX_SYMBOLS;
  if (capacity == 0 || !(symbols->sorted = malloc(capacity * sizeof(symbol)))) {
    return;
  }
  for (size_t first = 0; first < count && symbols->count < capacity; first += BATCH) {
    size_t size = count - first < BATCH ? count - first : BATCH;
    if (!rg_read(entries + first * sizeof *batch, batch, size * sizeof *batch)) {
      break;
    }
    for (const ElfW(Sym) *at = batch; at < batch + size && symbols->count < capacity; at++) {
      if (is_function(symbols, at)) {
        symbols->sorted[symbols->count++] =
            (symbol){(uint32_t)(at->st_value - symbols->mapping.module->code_start),
                     (uint32_t)at->st_size, ELF64_ST_BIND(at->st_info) == STB_LOCAL, at->st_name};
      }
    }
  }
  release_pages(symbols);
  qsort(symbols->sorted, symbols->count, sizeof(symbol), compare_starts);
}

static bool read_section(rg_symbols *symbols, unsigned type) {
  rg_section entries, names;
  if (!rg_elf_find_section(&symbols->file, type, NULL, &entries) ||
      !rg_elf_section(&symbols->file, entries.sh_link, &names)) {
    return false;
  }
  symbols->names = symbols->file.image + names.sh_offset;
  symbols->names_size = names.sh_size;
  read_entries(symbols, symbols->file.image + entries.sh_offset,
               entries.sh_size / sizeof(ElfW(Sym)));
  return true;
}

static bool read_file(rg_symbols *symbols, const char *debug_root) {
  static const char *const stub_sections[STUB_SECTIONS] = {".plt", ".plt.sec", ".plt.got"};
  char path[PATH_MAX];
  if (!rg_elf_open_module(symbols->mapping.number, &symbols->file, path, sizeof path)) {
    return false;
  }
  for (size_t i = 0; i < STUB_SECTIONS; i++) {
    rg_section section;
    if (rg_elf_find_section(&symbols->file, SHT_PROGBITS, stub_sections[i], &section)) {
      symbols->stubs[i] = (rg_extent){section.sh_addr, section.sh_offset, section.sh_size};
    }
  }
  if (read_section(symbols, SHT_SYMTAB)) {
    return true;
  }
  rg_elf debug_file;
  if (!rg_elf_open_debug_file(&symbols->file, path, debug_root, &debug_file)) {
    return read_section(symbols, SHT_DYNSYM);
  }
  rg_elf_close(&symbols->file);
  symbols->file = debug_file;
  symbols->is_debug_file = true;
  return read_section(symbols, SHT_SYMTAB);
}

/* Nothing says how many there are, but linkers put another table behind them, mostly the names. */
static void read_loaded_module(rg_symbols *symbols) {
  static const long followers[] = {DT_STRTAB, DT_VERSYM, DT_GNU_HASH, DT_HASH};
  if (!rg_find_bias(symbols->mapping.number, &symbols->mapping.bias)) {
    return;
  }
  uintptr_t bias = symbols->mapping.bias, dynamic = bias + symbols->mapping.module->dynamic.address;
  uintptr_t entries = rg_dynamic_address(dynamic, bias, DT_SYMTAB), end = UINTPTR_MAX;
  for (size_t i = 0; i < sizeof followers / sizeof *followers; i++) {
    uintptr_t table = rg_dynamic_address(dynamic, bias, followers[i]);
    end = table > entries && table < end ? table : end;
  }
  symbols->names = rg_dynamic_address(dynamic, bias, DT_STRTAB);
  symbols->names_size = rg_dynamic_address(dynamic, 0, DT_STRSZ);
  if (entries && end != UINTPTR_MAX) {
    read_entries(symbols, entries, (end - entries) / sizeof(ElfW(Sym)));
  }
}

rg_symbols *rg_symbols_read(unsigned module_number, const char *debug_root) {
  rg_symbols *symbols = calloc(1, sizeof *symbols);
  if (symbols) {
    symbols->mapping = (rg_mapping){rg_module_numbered(module_number), module_number, 0};
    if (!read_file(symbols, debug_root)) {
      rg_elf_close(&symbols->file);
      read_loaded_module(symbols);
    }
  }
  return symbols;
}

void rg_symbols_free(rg_symbols *symbols) {
  if (symbols) {
    rg_elf_close(&symbols->file);
    free(symbols->sorted);
    free(symbols);
  }
}

size_t rg_symbols_count(const rg_symbols *symbols) {
  return symbols->count;
}

/* Without the version, as in memcpy@@GLIBC_2.14. */
static void read_name(const rg_symbols *symbols, const symbol *entry, char *out, size_t capacity) {
  size_t left = symbols->names_size - entry->name;
  rg_read_string(symbols->names + entry->name, out, left < capacity - 1 ? left + 1 : capacity);
  out[strcspn(out, "@")] = '\0';
}

/* Of several names for a function, the one that programs use: read, not __read or __GI_read. */
static bool is_better_alias(const rg_symbols *symbols, const symbol *a, const symbol *b) {
  char left[ALIAS_BYTES], right[ALIAS_BYTES];
  read_name(symbols, a, left, sizeof left);
  read_name(symbols, b, right, sizeof right);
  if (a->is_local != b->is_local) {
    return b->is_local;
  }
  if (strspn(left, "_") != strspn(right, "_")) {
    return strspn(left, "_") < strspn(right, "_");
  }
  return strlen(left) != strlen(right) ? strlen(left) < strlen(right) : strcmp(left, right) < 0;
}

bool rg_symbols_are_intact(const rg_symbols *symbols) {
  if (!symbols->file.image) {
    return rg_is_still_mapped(&symbols->mapping);
  }
  return symbols->is_debug_file || rg_module_is_file(symbols->mapping.module, symbols->file.image);
}

bool rg_symbols_find(const rg_symbols *symbols, uintptr_t address, char *name, size_t capacity) {
  uintptr_t offset = address - symbols->mapping.module->code_start;
  size_t low = 0, high = symbols->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (symbols->sorted[middle].start <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const symbol *best = NULL;
  for (size_t index = low; index > 0 && low - index < MAX_ALIASES; index--) {
    const symbol *entry = &symbols->sorted[index - 1];
    if (entry->start != symbols->sorted[low - 1].start) {
      break;
    }
    if ((entry->start == offset || offset - entry->start < entry->size) &&
        (!best || is_better_alias(symbols, entry, best))) {
      best = entry;
    }
  }
  if (!best) {
    return false;
  }
  read_name(symbols, best, name, capacity);
  release_pages(symbols);
  return name[0] && rg_symbols_are_intact(symbols);
}

bool rg_symbols_is_stub(const rg_symbols *symbols, uintptr_t address) {
  for (size_t i = 0; i < STUB_SECTIONS; i++) {
    if (address - symbols->stubs[i].address < symbols->stubs[i].size) {
      return true;
    }
  }
  return false;
}
