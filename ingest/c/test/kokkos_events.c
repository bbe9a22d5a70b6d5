/* Loads the tool that its argument names and calls it as Kokkos does, without needing Kokkos. */
#include <dlfcn.h>
#include <stdint.h>

#include "check.h"

typedef struct {
  char name[64];
} space;

static void *tool;

static void *hook(const char *name) {
  void *function = dlsym(tool, name);
  CHECK(function);
  return function;
}

#define CALL(name, types, ...) ((void(*) types)hook("kokkosp_" #name))(__VA_ARGS__)

#define KERNEL(kind, label)                                                \
  CALL(begin_##kind, (const char *, uint32_t, uint64_t *), label, 0, &id); \
  CALL(end_##kind, (uint64_t), id)

int main(int argc, char **argv) {
  uint64_t id;
  CHECK(argc == 2 && (tool = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL)));
  CALL(init_library, (int, uint64_t, uint32_t, void *), 0, 20240906, 0, NULL);
  CALL(declare_metadata, (const char *, const char *), "mesh", "fine");
  CALL(push_profile_region, (const char *), "solve");
  KERNEL(parallel_for, "axpy");
  KERNEL(parallel_reduce, "dot");
  KERNEL(parallel_scan, "offsets");
  CALL(pop_profile_region, (void), );
  CALL(begin_deep_copy, (space, const char *, void *, space, const char *, void *, uint64_t),
       (space){"Host"}, "mirror", NULL, (space){"Cuda"}, "x", NULL, 8);
  CALL(end_deep_copy, (void), );
  CALL(finalize_library, (void), );
  return dlclose(tool);
}
