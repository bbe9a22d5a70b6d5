/* What is kept of an executable or a shared library. All of this is safe in a signal handler. */
#ifndef RG_MODULE_H
#define RG_MODULE_H

#include <link.h>
#include <stdbool.h>

typedef struct {
  uintptr_t address, file_offset;
  size_t size;
} rg_extent;

enum { RG_MAX_MARK_BYTES = 512 };

/* Its addresses are the linker's. A loaded copy is at these plus its bias. */
typedef struct {
  const char *path;
  uintptr_t start; /* Of the ELF header. */
  uintptr_t code_start, code_end;
  rg_extent dynamic;
  rg_extent frame_index;   /* .eh_frame_hdr */
  rg_extent frame_segment; /* The readable segment that holds it, and mostly .eh_frame too. */

  /* The bytes that tell it from others: its build id, or else its segments and first functions. */
  rg_extent marks[2];
  uint64_t fingerprint;
  bool has_build_id;

  bool is_program, is_c_library, is_vdso;
} rg_module;

/* Describes a loaded module, but for its path. With headers 0, they are found from the link map. */
bool rg_module_describe(const struct link_map *link, uintptr_t headers, size_t header_count,
                        rg_module *out);

bool rg_module_is_at(const rg_module *module, uintptr_t bias);

/* Whether the file that is mapped here is the module's. */
bool rg_module_is_file(const rg_module *module, uintptr_t image);

/* The place of the build id among the notes at an address. Its size is 0 if there is none. */
rg_extent rg_find_build_id(uintptr_t notes, size_t size, size_t alignment);

/* An address in a loaded module's dynamic section, or 0. */
uintptr_t rg_dynamic_address(uintptr_t dynamic, uintptr_t bias, long tag);

const char *rg_module_name(const rg_module *module);

#endif
