#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "expectations.h"
#include "unwind/labels.h"
#include "unwind/modules.h"
#include "unwind/symbols.h"

static const char *label_of(const char *symbol) {
  static char copy[4096], label[RG_LABEL_BYTES];
  rg_label_of_symbol(strcpy(copy, symbol), label);
  return label;
}

/* Outer<Inner<int, int, ...>>::run */
static const char *label_with_arguments(size_t count) {
  char symbol[4096] = "_ZN5OuterI5InnerI";
  strcpy((char *)memset(strchr(symbol, '\0'), 'i', count) + count, "EE3runEv");
  return label_of(symbol);
}

static void labels_of_every_language(void) {
  static const char *const cases[][2] = {
      {"solve", "solve"},
      {"MPI_Send", "MPI_Send"},
      {"solve.isra.0", "solve"},
      {"solve.constprop.3.part.0.cold", "solve"},
      {"solve._omp_fn.12", "solve (OpenMP)"},
      {"solve.omp_outlined_debug__.3", "solve (OpenMP)"},
      {".omp_outlined..7", "(OpenMP)"},
      {"__solver_MOD_sweep", "solver::sweep"},
      {"__solver_MOD_sweep._omp_fn.0", "solver::sweep (OpenMP)"},
      {"heat_solver_mp_sweep_", "heat_solver::sweep"},
      {"_QMsolverPsweep", "solver::sweep"},
      {"legacy_", "legacy"},
      {"MAIN__", "MAIN"},
      {"MAIN__._omp_fn.1", "MAIN (OpenMP)"},
      {"inner.0", "inner"},
      {"_", "_"},
      {"__init__", "__init__"},
      {"sort_mp_keys", "sort_mp_keys"},
      {"_Z9", "_Z9"},
      {"_Z5solvePdi", "solve"},
      {"_ZL5solvePdi.cold", "solve"},
      {"_ZN9LAMMPS_NS9PairLJCut7computeEii", "LAMMPS_NS::PairLJCut::compute"},
      {"_ZNK4Mesh4sizeEv._omp_fn.0", "Mesh::size (OpenMP)"},
      {"_ZN4MeshC2Ei", "Mesh::Mesh"},
      {"_ZN4MeshD0Ev", "Mesh::~Mesh"},
      {"_ZN12_GLOBAL__N_14stepEv", "(anonymous namespace)::step"},
      {"_ZN4Mesh4nameB5cxx11Ev", "Mesh::name"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    CHECK_TEXT(label_of(cases[i][0]), cases[i][1]);
  }
  CHECK_TEXT(label_with_arguments(2000), "Outer<...>");
}

static void labels_from_a_demangler(void) {
  static const char *const cases[][2] = {
      {"_Z3maxIdET_S0_S0_", "max<double>"},
      {"_Z4pickIiEPFviET_", "pick<int>"},
      {"_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector<int, std::allocator<int> >::push_back"},
      {"_ZNK6KernelclEi", "Kernel::operator()"},
      {"_ZlsRSoRK4Mesh", "operator<<"},
      {"_ZNK4MeshcvbEv", "Mesh::operator bool"},
      {"_ZZ5solvePdiENKUliE_clEi", "solve::{lambda#1}::operator()"},
      {"_ZZNK6KernelclEiENKUlvE0_clEv", "Kernel::operator()::{lambda#2}::operator()"},
      {"_Z3runIZ4mainEUliE_EvT_", "run<main::{lambda#1}>"},
      {"_ZNSt8functionIFviEE4swapERS1_", "std::function<void (int)>::swap"},
      {"_ZThn8_N4Mesh4drawEv", "non-virtual thunk to Mesh::draw"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    CHECK_TEXT(label_of(cases[i][0]), cases[i][1]);
  }
  CHECK_TEXT(label_with_arguments(2), "Outer<Inner<int, int> >::run");
  CHECK_TEXT(label_with_arguments(100), "Outer<Inner<...> >::run");
}

static rg_stack stack = NEW_STACK(64);

static void look(void) {
  rg_unwind_refresh();
  rg_unwind_here(__builtin_return_address(0), &stack);
}

#define INNER (stack.frames[0].function)
#define ENTER (stack.frames[1].function)

/* It stays loaded. */
static void enter_copy(const char *from, const char *to) {
  copy_file(from, to);
  open_plugin(to).enter(look);
}

static void check_nameless(const char *module, uintptr_t address) {
  char expected[128];
  snprintf(expected, sizeof expected, "%s+0x%" PRIxPTR, module, address);
  CHECK_TEXT(rg_function_name(INNER), expected);
  CHECK_TEXT(rg_function_name(ENTER), "plugin_enter");
}

/* As the file's symbol table has it. */
static uintptr_t address_of_inner(void) {
  size_t size;
  unsigned char *file = read_file("libone.so", &size);
  const Elf64_Ehdr *header = (const void *)file;
  const Elf64_Shdr *sections = (const void *)(file + header->e_shoff), *table = sections;
  while (table->sh_type != SHT_SYMTAB) {
    table++;
  }
  const Elf64_Sym *symbol = (const void *)(file + table->sh_offset);
  while (strcmp((char *)file + sections[table->sh_link].sh_offset + symbol->st_name, "in_one")) {
    symbol++;
  }
  uintptr_t address = symbol->st_value;
  free(file);
  return address;
}

static void debug_links(uintptr_t inner) {
  enter_copy("../one.stripped", "./bare.so");
  check_nameless("bare.so", inner);

  copy_file("../libtwo.so", "one.debug");
  enter_copy("../one.stripped", "./mismatched.so");
  check_nameless("mismatched.so", inner);
  copy_file("../libtwo_without_id.so", "one_without_id.debug");
  enter_copy("../one_without_id.stripped", "./wrong_checksum.so");
  CHECK(strncmp(rg_function_name(INNER), "wrong_checksum.so+0x", 20) == 0);

  copy_file("../one.debug", "one.debug");
  enter_copy("../one.stripped", "./linked.so");
  CHECK_TEXT(rg_function_name(INNER), "in_one");
  const char *first = rg_function_name(INNER);

  CHECK(mkdir(".debug", 0700) == 0);
  copy_file("../one_without_id.debug", ".debug/one_without_id.debug");
  enter_copy("../one_without_id.stripped", "./checksummed.so");
  CHECK(rg_function_name(INNER) == first);
  CHECK(unlink("one.debug") == 0);
}

static void debug_file_by_build_id(uintptr_t inner) {
  enter_copy("../one.stripped", "./installed.so");
  size_t size;
  unsigned char *file = read_file("installed.so", &size);
  const unsigned char *id = memmem(file, size, "\x14\0\0\0\3\0\0\0GNU", 12);
  CHECK(id && mkdir(".build-id", 0700) == 0);
  char path[128], name[64];
  int length = sprintf(path, ".build-id/%02x/", id[12]);
  CHECK(mkdir(path, 0700) == 0);
  for (int i = 1; i < 20; i++) {
    length += sprintf(path + length, "%02x", id[12 + i]);
  }
  copy_file("../one.debug", strcat(path, ".debug"));
  rg_symbols *symbols = rg_symbols_read(rg_module_number(INNER), ".");
  CHECK(rg_symbols_find(symbols, inner, name, sizeof name));
  CHECK_TEXT(name, "in_one");
  rg_symbols_free(symbols);
  free(file);
}

static void files_that_change_while_loaded(uintptr_t inner) {
  enter_copy("../libone.so", "./deleted.so");
  CHECK(unlink("deleted.so") == 0);
  check_nameless("deleted.so", inner);

  enter_copy("../libone.so", "./rebuilt.so");
  copy_file("../libtwo.so", "rebuilt.so");
  check_nameless("rebuilt.so", inner);

  copy_file("../libone.so", "cut.so");
  plugin cut = open_plugin("./cut.so");
  cut.enter(look);
  CHECK_TEXT(rg_function_name(ENTER), "plugin_enter");
  CHECK(dlclose(cut.handle) == 0 && truncate("cut.so", 0) == 0);
  check_nameless("cut.so", inner);

  enter_copy("../libtwo.so", "./relative.so");
  CHECK(chdir("/") == 0);
  CHECK_TEXT(rg_function_name(INNER), "in_two");
}

static void aliases(void) {
  rg_unwind_blocked((uintptr_t)dlsym(RTLD_NEXT, "getpid"), 8, NULL, 0, &stack);
  CHECK_TEXT(rg_function_name(INNER), "getpid");
  CHECK_TEXT(rg_function_module(INNER), "libc.so.6");
}

int main(void) {
  char directory[] = "names-XXXXXX";
  bool had_libstdcxx = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
  rg_unwind_start();
  labels_of_every_language();
  CHECK(had_libstdcxx || !dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD));
  /* Without a demangler of its own, the library takes that of a C++ program. */
  if (HAS_STATIC_DEMANGLER || dlopen("libstdc++.so.6", RTLD_LAZY)) {
    labels_from_a_demangler();
  }
  aliases();
  uintptr_t inner = address_of_inner();
  CHECK(mkdtemp(directory) && chdir(directory) == 0);
  debug_links(inner);
  debug_file_by_build_id(inner);
  files_that_change_while_loaded(inner);
  return 0;
}
