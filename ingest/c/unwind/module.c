#include "module.h"

#include <string.h>

#include "hashing.h"
#include "memory.h"

enum { MAX_SEGMENTS = 256, MAX_NOTE_BYTES = 4096, MAX_DYNAMIC_ENTRIES = 1024 };

static size_t at_most(size_t size, size_t limit) {
  return size < limit ? size : limit;
}

rg_extent rg_find_build_id(uintptr_t notes, size_t size, size_t alignment) {
  size_t padding = alignment == 8 ? 7 : 3;
  struct {
    ElfW(Nhdr) header;
    char owner[4];
  } note;
  size = at_most(size, MAX_NOTE_BYTES);
  for (size_t at = 0; at + sizeof note <= size && rg_read(notes + at, &note, sizeof note);) {
    size_t content = (at + sizeof note.header + note.header.n_namesz + padding) & ~padding;
    size_t bytes = note.header.n_descsz;
    if (note.header.n_type == NT_GNU_BUILD_ID && memcmp(note.owner, "GNU", 4) == 0 &&
        content + bytes <= size && bytes <= RG_MAX_MARK_BYTES) {
      return (rg_extent){notes + content, content, bytes};
    }
    at = (content + bytes + padding) & ~padding;
  }
  return (rg_extent){0};
}

uintptr_t rg_dynamic_address(uintptr_t dynamic, uintptr_t bias, long tag) {
  ElfW(Dyn) entry;
  for (size_t i = 0; i < MAX_DYNAMIC_ENTRIES; i++) {
    if (!rg_read(dynamic + i * sizeof entry, &entry, sizeof entry) || entry.d_tag == DT_NULL) {
      break;
    }
    if (entry.d_tag == tag) {
      /* glibc adds the bias in place, unless the section is read-only. */
      return entry.d_un.d_ptr < bias && (intptr_t)bias > 0 ? entry.d_un.d_ptr + bias
                                                           : entry.d_un.d_ptr;
    }
  }
  return 0;
}

static bool read_fingerprint(const rg_module *module, uintptr_t base, bool in_file, uint64_t *out) {
  unsigned char bytes[RG_MAX_MARK_BYTES];
  *out = 0;
  for (const rg_extent *mark = module->marks; mark < module->marks + 2 && mark->size; mark++) {
    if (!rg_read(base + (in_file ? mark->file_offset : mark->address), bytes, mark->size)) {
      return false;
    }
    *out = rg_hash_bytes(*out, bytes, mark->size);
  }
  return true;
}

bool rg_module_is_at(const rg_module *module, uintptr_t bias) {
  uint64_t found;
  return read_fingerprint(module, bias, false, &found) && found == module->fingerprint;
}

bool rg_module_is_file(const rg_module *module, uintptr_t image) {
  uint64_t found;
  return read_fingerprint(module, image, true, &found) && found == module->fingerprint;
}

static bool read_elf_header(uintptr_t address, uintptr_t *headers, size_t *count) {
  ElfW(Ehdr) header;
  if (!rg_read(address, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    return false;
  }
  *headers = address + header.e_phoff;
  *count = header.e_phnum;
  return true;
}

/* A library that was linked for an address other than 0 has its hash table on its first page. */
static bool find_headers(const struct link_map *link, uintptr_t *headers, size_t *count) {
  if (read_elf_header(link->l_addr, headers, count)) {
    return true;
  }
  uintptr_t table = rg_dynamic_address((uintptr_t)link->l_ld, link->l_addr, DT_GNU_HASH);
  return read_elf_header(table - table % RG_PAGE_BYTES, headers, count);
}

static void add_segment(rg_module *module, const ElfW(Phdr) * segment, uintptr_t bias) {
  rg_extent extent = {segment->p_vaddr, segment->p_offset, segment->p_memsz};
  if (segment->p_type == PT_LOAD) {
    module->start = at_most(module->start, extent.address - extent.address % RG_PAGE_BYTES);
    if (segment->p_flags & PF_X) {
      module->code_start = at_most(module->code_start, extent.address);
      module->code_end = extent.address + extent.size; /* Segments are in the order of address. */
    }
  } else if (segment->p_type == PT_DYNAMIC) {
    module->dynamic = extent;
  } else if (segment->p_type == PT_GNU_EH_FRAME) {
    module->frame_index = extent;
  } else if (segment->p_type == PT_NOTE && !module->has_build_id) {
    rg_extent id = rg_find_build_id(bias + extent.address, extent.size, segment->p_align);
    module->marks[0] = (rg_extent){id.address - bias, extent.file_offset + id.file_offset, id.size};
    module->has_build_id = id.size > 0;
  }
}

bool rg_module_describe(const struct link_map *link, uintptr_t headers, size_t header_count,
                        rg_module *out) {
  uintptr_t bias = link->l_addr;
  if ((!headers && !find_headers(link, &headers, &header_count)) || header_count > MAX_SEGMENTS) {
    return false;
  }
  *out = (rg_module){.start = UINTPTR_MAX, .code_start = UINTPTR_MAX};
  rg_window window;
  rg_window_clear(&window);
  ElfW(Phdr) segment;
  for (size_t i = 0; i < header_count; i++) {
    if (!rg_window_read(&window, headers + i * sizeof segment, &segment, sizeof segment)) {
      return false;
    }
    add_segment(out, &segment, bias);
  }
  for (size_t i = 0; i < header_count; i++) {
    if (rg_window_read(&window, headers + i * sizeof segment, &segment, sizeof segment) &&
        segment.p_type == PT_LOAD && segment.p_flags & PF_R &&
        out->frame_index.address - segment.p_vaddr < segment.p_filesz) {
      out->frame_segment = (rg_extent){segment.p_vaddr, segment.p_offset, segment.p_filesz};
    }
  }
  if (!out->has_build_id) {
    out->marks[0] = (rg_extent){headers - bias, headers - bias - out->start,
                                at_most(header_count * sizeof segment, RG_MAX_MARK_BYTES)};
    out->marks[1] = out->frame_index;
    out->marks[1].size = at_most(out->frame_index.size, RG_MAX_MARK_BYTES);
  }
  bool matches_link = !link->l_ld || bias + out->dynamic.address == (uintptr_t)link->l_ld;
  return matches_link && out->start != UINTPTR_MAX &&
         read_fingerprint(out, bias, false, &out->fingerprint);
}

const char *rg_module_name(const rg_module *module) {
  const char *slash = strrchr(module->path, '/');
  return slash ? slash + 1 : module->path;
}
