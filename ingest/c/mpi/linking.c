#include "linking.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

/* Asks for the loaded object that holds an address or, if that is 0, for the one after a number. */
typedef struct {
  uintptr_t address;
  int to_skip;
  char path[PATH_MAX];
  uintptr_t segment_start, segment_size;
} object_search;

static int match_object(struct dl_phdr_info *object, size_t size, void *argument) {
  (void)size;
  object_search *search = argument;
  bool matches = !search->address && search->to_skip-- == 0;
  for (int i = 0; search->address && !matches && i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) {
      search->segment_start = start;
      search->segment_size = segment->p_memsz;
      matches = true;
    }
  }
  if (matches) {
    snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
  }
  return matches;
}

static bool find_object(object_search *search) {
  return dl_iterate_phdr(match_object, search) != 0;
}

static void *open_loaded(const object_search *found) {
  return found->path[0] ? dlopen(found->path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

/* The handle is never closed, so that the address stays valid. */
static void *keep_object_of(const void *address) {
  object_search search = {.address = (uintptr_t)address};
  return address && find_object(&search) ? open_loaded(&search) : NULL;
}

void *rg_linked_library(void) {
  void *library = keep_object_of(dlsym(RTLD_NEXT, "PMPI_Comm_rank"));
  dlerror();
  return library;
}

static bool is_our_own(const void *function) {
  object_search search = {.address = (uintptr_t)match_object};
  return find_object(&search) && (uintptr_t)function - search.segment_start < search.segment_size;
}

static bool look_in_scope(void *scope, const char *name, rg_target *target) {
  void *real = dlsym(scope, name);
  if (!real || is_our_own(real)) {
    return false;
  }
  keep_object_of(real);
  target->real = (rg_real_function *)real;
  target->library = keep_object_of(dlsym(scope, "PMPI_Comm_rank"));
  return true;
}

/* Searches the object and the libraries that it needs. */
static bool look_in_object(const object_search *found, const char *name, rg_target *target) {
  void *scope = open_loaded(found);
  bool has_it = scope && look_in_scope(scope, name, target);
  if (scope) {
    dlclose(scope);
  }
  return has_it;
}

static void look_for_caller(const char *name, uintptr_t caller, rg_target *target) {
  object_search search = {.address = caller, .segment_start = caller, .segment_size = 1};
  bool found = find_object(&search) && look_in_object(&search, name, target);
  target->callers_start = search.segment_start;
  target->callers_size = search.segment_size;
  /* The caller may be generated code, have left by a tail call, or rely on who loaded it. */
  for (int number = 0; !found; number++) {
    search = (object_search){.to_skip = number};
    if (!find_object(&search)) {
      return;
    }
    found = look_in_object(&search, name, target);
  }
}

rg_target rg_find_target(rg_symbol *symbol, uintptr_t caller) {
  rg_target target = {.callers_size = UINTPTR_MAX};
  if (!look_in_scope(RTLD_NEXT, symbol->name, &target)) {
    look_for_caller(symbol->name, caller, &target);
  }
  dlerror();
  rg_target *kept = target.real ? malloc(sizeof *kept) : NULL;
  if (kept) {
    *kept = target;
    while (!atomic_compare_exchange_weak(&symbol->targets, &kept->next, kept)) {
    }
  }
  return target;
}
