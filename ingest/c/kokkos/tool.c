/*
 * The functions that Kokkos looks up in the library that KOKKOS_TOOLS_LIBS names, or in Kokkos 3
 * KOKKOS_PROFILE_LIBRARY. By default it fences around each kernel for a tool, so a kernel's time is
 * that of its work on the device.
 */
#include <stdint.h>
#include <stdio.h>

#include "hooks.h"

/* Kokkos decides the parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef struct {
  char name[64];
} memory_space;

RANKGROVE_API void kokkosp_init_library(int position, uint64_t version, uint32_t device_count,
                                        void *devices) {
  rankgrove_internal_hold_root();
}

RANKGROVE_API void kokkosp_finalize_library(void) {
  rankgrove_internal_release_root();
}

RANKGROVE_API void kokkosp_push_profile_region(const char *label) {
  rankgrove_push(label);
}

RANKGROVE_API void kokkosp_pop_profile_region(void) {
  rankgrove_pop();
}

#define KERNEL(kind)                                                                          \
  RANKGROVE_API void kokkosp_begin_##kind(const char *label, uint32_t device, uint64_t *id) { \
    *id = 0;                                                                                  \
    rankgrove_push(label);                                                                    \
  }                                                                                           \
  RANKGROVE_API void kokkosp_end_##kind(uint64_t id) {                                        \
    rankgrove_pop();                                                                          \
  }

KERNEL(parallel_for)
KERNEL(parallel_reduce)
KERNEL(parallel_scan)

RANKGROVE_API void kokkosp_begin_deep_copy(memory_space to, const char *to_label,
                                           const void *to_data, memory_space from,
                                           const char *from_label, const void *from_data,
                                           uint64_t bytes) {
  char label[160];
  snprintf(label, sizeof label, "Kokkos::deep_copy %.64s to %.64s", from.name, to.name);
  rankgrove_push(label);
}

RANKGROVE_API void kokkosp_end_deep_copy(void) {
  rankgrove_pop();
}

RANKGROVE_API void kokkosp_declare_metadata(const char *name, const char *value) {
  rankgrove_set_metadata(name, value);
}
