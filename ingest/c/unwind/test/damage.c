/* Seeded damage to the tables that the loader does not read. An argument multiplies the rounds. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "expectations.h"
#include "unwind/call_sites.h"
#include "unwind/eh_frame.h"
#include "unwind/elf_file.h"
#include "unwind/labels.h"
#include "unwind/modules.h"

static void damage(unsigned char *bytes, size_t size) {
  static const unsigned char telling[] = {0, 1, 0x0A, 0x0B, 0x0F, 0x10, 0x16, 0x7F, 0x80, 0xFF};
  for (uint32_t count = 1 + random_below(4); count > 0; count--) {
    size_t at = random_below((uint32_t)size), run = random_below(4) ? 1 : 1 + random_below(12);
    int value = random_below(2) ? telling[random_below(sizeof telling)] : (int)random_below(256);
    memset(bytes + at, value, run < size - at ? run : size - at);
  }
}

static rg_extent section_of(const char *path, const char *name) {
  rg_elf file;
  rg_section section;
  CHECK(rg_elf_open(path, &file));
  rg_extent found = {0, file.section_headers, file.section_count * sizeof section};
  if (name) {
    enum { X86_64_UNWIND = SHT_LOPROC + 1 }; /* Old headers have no name for it. */
    const unsigned types[] = {SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, X86_64_UNWIND};
    for (size_t i = 0; !rg_elf_find_section(&file, types[i], name, &section);) {
      CHECK(++i < sizeof types / sizeof *types);
    }
    found = (rg_extent){section.sh_addr, section.sh_offset, section.sh_size};
  }
  rg_elf_close(&file);
  return found;
}

static rg_call_sites *sites;
static rg_stack stack = NEW_STACK(64), site_stack = NEW_STACK(64);

FRAME static void look(void) {
  rg_unwind_refresh();
  rg_unwind_here(NULL, &stack);
  rg_call_site(sites, NULL, UINTPTR_MAX, &site_stack);
}

/* Returns whether the stack is still right. Each path is a module of its own. */
FRAME static bool call_through(const unsigned char *bytes, size_t size) {
  static int copies;
  char path[64];
  snprintf(path, sizeof path, "./damaged-%d.so", copies++);
  write_file(path, bytes, size);
  plugin library = open_plugin(path);
  library.enter(look);
  CHECK_TEXT(rg_function_name(stack.frames[0].function), "look");
  CHECK_TEXT(rg_function_name(site_stack.frames[0].function), "look");
  const char *expected = "main > damage_library > call_through > plugin_enter > in_one > look";
  bool is_right = strcmp(path_of(stack), expected) == 0 && !stack.scanned;
  is_right &= strcmp(path_of(site_stack), expected) == 0;
  CHECK(dlclose(library.handle) == 0 && unlink(path) == 0);
  return is_right;
}

/* With no name, the section headers. */
FRAME static void damage_library(const char *path, const char *name, int rounds) {
  rg_extent section = section_of(path, name);
  int wrong = 0;
  for (int round = 0; round <= rounds; round++) {
    size_t size;
    unsigned char *bytes = read_file(path, &size);
    if (round < rounds) {
      damage(bytes + section.file_offset, section.size);
      wrong += !call_through(bytes, size);
    } else {
      CHECK(call_through(bytes, size));
    }
    free(bytes);
  }
  CHECK(wrong > 0);
}

/* Real tables have all that compilers and people write. This damages the entries of one function.
 */
static void damage_c_library_tables(int rounds) {
  rg_module_view view = {0};
  rg_mapping libc;
  CHECK(rg_find_mapping(&view, (uintptr_t)dlsym(RTLD_NEXT, "getpid"), &libc));
  rg_extent index = libc.module->frame_index, frames = section_of(libc.module->path, ".eh_frame");
  CHECK(index.address < frames.address);
  size_t size = frames.address + frames.size - index.address;
  const unsigned char *original = (const void *)(libc.bias + index.address);
  unsigned char *copy = memcpy(malloc(size), original, size);
  const int32_t *pairs = (const void *)(original + 12);
  int changed = 0;
  for (int round = 0; round < rounds; round++) {
    const int32_t *pair = pairs + 2 * random_below((uint32_t)(index.size - 12) / 8);
    size_t fde = (size_t)pair[1], cie = fde + 4 - *(const uint32_t *)(original + fde + 4);
    size_t entry = random_below(4) ? fde : cie, bytes = 4 + *(const uint32_t *)(original + entry);
    uintptr_t base = (uintptr_t)copy, first = base + (uintptr_t)pair[0], start;
    uintptr_t pc = first + random_below(*(const uint32_t *)(original + fde + 12));
    rg_eh_frame tables = {base, index.size, base, round % 2 ? base + size : 0};
    rg_rule right = {0}, rule = {0};
    CHECK(rg_read_eh_frame(&tables, pc, &right, &start) == RG_FOUND && start == first);
    CHECK(right.cfa.base != RG_UNSUPPORTED);
    damage(copy + entry, bytes);
    changed += rg_read_eh_frame(&tables, pc, &rule, &start) != RG_FOUND ||
               rule.cfa.offset != right.cfa.offset;
    memcpy(copy + entry, original + entry, bytes);
  }
  CHECK(changed > rounds / 10);
  free(copy);
}

static void damage_symbols(int rounds) {
  static const char *const symbols[] = {
      "_ZZNK6KernelclEiENKUlvE0_clEv", "_ZN12_GLOBAL__N_14MeshC2B5cxx11Ev._omp_fn.0",
      "_ZNSt6vectorIiSaIiEE9push_backERKi", "__solver_MOD_sweep", "heat_mp_sweep_"};
  for (int round = 0; round < rounds; round++) {
    char *symbol = strdup(symbols[random_below(sizeof symbols / sizeof *symbols)]);
    char label[RG_LABEL_BYTES];
    memset(label, 'x', sizeof label);
    damage((unsigned char *)symbol, strlen(symbol));
    rg_label_of_symbol(symbol, label);
    CHECK(memchr(label, '\0', sizeof label));
    free(symbol);
  }
}

FRAME int main(int argc, char **argv) {
  int scale = argc > 1 ? atoi(argv[1]) : 1;
  rg_unwind_start();
  CHECK((sites = rg_call_sites_new()));
  const char *const sections[] = {".eh_frame", ".eh_frame_hdr", ".symtab", ".strtab", NULL};
  for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
    damage_library("libone.so", sections[i], 60 * scale);
  }
  damage_c_library_tables(2000 * scale);
  damage_symbols(2000 * scale);
  rg_call_sites_free(sites);
  return 0;
}
