#include "absent.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  ElfW(Sym) * symbols;
  const char *names;
  const uint32_t *hash_table;
  const ElfW(Rela) * relocations;
  size_t relocation_count;
} dynamic_tables;

/* This library, as the loader describes it. */
static struct dl_phdr_info own;

static const ElfW(Phdr) * segment_at(const struct dl_phdr_info *object, uintptr_t address) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      return segment;
    }
  }
  return NULL;
}

static dynamic_tables tables_of(const struct dl_phdr_info *object) {
  dynamic_tables tables = {0};
  const ElfW(Dyn) *entry = NULL;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type == PT_DYNAMIC) {
      entry = (const ElfW(Dyn) *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    }
  }
  for (; entry && entry->d_tag != DT_NULL; entry++) {
    /* Some loaders have added the object's address already. */
    uintptr_t value = entry->d_un.d_ptr;
    void *address = (void *)(segment_at(object, value) ? value : object->dlpi_addr + value);
    if (entry->d_tag == DT_SYMTAB) {
      tables.symbols = address;
    } else if (entry->d_tag == DT_STRTAB) {
      tables.names = address;
    } else if (entry->d_tag == DT_HASH) {
      tables.hash_table = address;
    } else if (entry->d_tag == DT_RELA) {
      tables.relocations = address;
    } else if (entry->d_tag == DT_RELASZ) {
      tables.relocation_count = value / sizeof(ElfW(Rela));
    }
  }
  return tables;
}

static int protection_of(const struct dl_phdr_info *object, uintptr_t address,
                         uintptr_t page_mask) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_GNU_RELRO && address >= (start & page_mask) &&
        address < ((start + segment->p_memsz) & page_mask)) {
      return PROT_READ;
    }
  }
  ElfW(Word) flags = segment_at(object, address)->p_flags;
  return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

/* Where the system forbids the write, the wrapper stays, and reports an error if it is called. */
static void clear(const struct dl_phdr_info *object, ElfW(Addr) * word) {
  uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
  void *page = (void *)((uintptr_t)word & -page_size);
  int protection = protection_of(object, (uintptr_t)word, -page_size);
  if (mprotect(page, page_size, protection | PROT_WRITE) == 0) {
    *word = 0;
    mprotect(page, page_size, protection);
  }
}

static bool is_mpi_name(const char *name) {
  return strncmp(name + (name[0] == 'P'), "MPI", 3) == 0;
}

static int find_own(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  own = (struct dl_phdr_info){.dlpi_addr = object->dlpi_addr,
                              .dlpi_phdr = object->dlpi_phdr,
                              .dlpi_phnum = object->dlpi_phnum};
  return segment_at(object, (uintptr_t)&own) != NULL;
}

/* The library is linked with a System V hash table, whose second word counts the symbols. */
static size_t symbol_count(const dynamic_tables *tables) {
  return tables->hash_table ? tables->hash_table[1] : 0;
}

static bool is_withdrawn(const dynamic_tables *exports, const char *name) {
  for (size_t i = 0; i < symbol_count(exports); i++) {
    if (strcmp(exports->names + exports->symbols[i].st_name, name) == 0) {
      return exports->symbols[i].st_value == 0;
    }
  }
  return false;
}

static int clear_weak_references(struct dl_phdr_info *object, size_t size, void *exports) {
  (void)size;
  dynamic_tables tables = tables_of(object);
  for (size_t i = 0; tables.relocations && i < tables.relocation_count; i++) {
    const ElfW(Sym) *symbol = &tables.symbols[ELF64_R_SYM(tables.relocations[i].r_info)];
    const char *name = tables.names + symbol->st_name;
    ElfW(Addr) *slot = (ElfW(Addr) *)(object->dlpi_addr + tables.relocations[i].r_offset);
    if (ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF &&
        is_mpi_name(name) && segment_at(&own, *slot) && is_withdrawn(exports, name)) {
      clear(object, slot);
    }
  }
  return 0;
}

void rg_withdraw_absent_functions(void *library) {
  dl_iterate_phdr(find_own, NULL);
  dynamic_tables exports = tables_of(&own);
  for (size_t i = 0; i < symbol_count(&exports); i++) {
    ElfW(Sym) *symbol = &exports.symbols[i];
    const char *name = exports.names + symbol->st_name;
    if (is_mpi_name(name) && !dlsym(library, name) && !dlsym(RTLD_NEXT, name)) {
      /* The loader passes over a symbol without a value, for all that is looked up from now on. */
      clear(&own, &symbol->st_value);
    }
  }
  dlerror();
  dl_iterate_phdr(clear_weak_references, &exports);
}
