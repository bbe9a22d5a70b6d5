#include "program.h"

#include <link.h>
#include <string.h>

/* Every MPI has it, and our MPI library does not stand in for it. */
__attribute__((weak)) int PMPI_Get_version(int *version, int *subversion);

bool rg_program_has_mpi(void) {
  return PMPI_Get_version != NULL;
}

/* Looks at the first module only, which is the executable. */
static int find_naming(struct dl_phdr_info *module, size_t size, void *found) {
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
  const void *table = (const void *)(names < module->dlpi_addr ? module->dlpi_addr + names : names);
  *(bool *)found = names && (memmem(table, names_size, "rankgrove_set_job", 17) ||
                             memmem(table, names_size, "rankgrove_set_rank", 18));
  return 1;
}

bool rg_program_names_itself(void) {
  bool found = false;
  dl_iterate_phdr(find_naming, &found);
  return found;
}
