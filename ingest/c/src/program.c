#include "program.h"

#include <link.h>
#include <stdint.h>

#include "text.h"

__attribute__((weak)) const char *gnu_get_libc_version(void);

bool rg_program_has_glibc(void) {
  return gnu_get_libc_version != NULL;
}

/* Every MPI has it, and our MPI library does not stand in for it. */
__attribute__((weak)) int PMPI_Get_version(int *version, int *subversion);

bool rg_program_has_mpi(void) {
  return PMPI_Get_version != NULL;
}

/* Looks at the first module only, which is the executable. */
static int find_symbol_names(struct dl_phdr_info *module, size_t size, void *found) {
  (void)size;
  uintptr_t names = 0;
  size_t names_size = 0;
  for (int i = 0; i < module->dlpi_phnum; i++) {
    if (module->dlpi_phdr[i].p_type != PT_DYNAMIC) {
      continue;
    }
    const ElfW(Dyn) *entry = (const void *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++) {
      names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names;
      names_size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : names_size;
    }
  }
  /* Some loaders leave the address as it is in the file. */
  uintptr_t table = names < module->dlpi_addr ? module->dlpi_addr + names : names;
  *(rg_text *)found = names ? (rg_text){(const char *)table, names_size} : rg_text_of(NULL);
  return 1;
}

bool rg_program_refers_to(const char *symbol) {
  rg_text names = rg_text_of(NULL);
  dl_iterate_phdr(find_symbol_names, &names);
  return memmem(names.bytes, names.size, symbol, strlen(symbol)) != NULL;
}
