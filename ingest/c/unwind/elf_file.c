#include "elf_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crc32.h"
#include "memory.h"
#include "modules.h"

bool rg_elf_open(const char *path, rg_elf *out) {
  *out = (rg_elf){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) {
    return false;
  }
  struct stat status;
  void *image = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)
                    ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                    : MAP_FAILED;
  close(descriptor);
  if (image == MAP_FAILED) {
    return false;
  }
  *out = (rg_elf){.image = (uintptr_t)image, .size = (size_t)status.st_size};
  ElfW(Ehdr) header;
  if (!rg_read(out->image, &header, sizeof header) ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    rg_elf_close(out);
    return false;
  }
  if (header.e_shoff <= out->size &&
      header.e_shnum <= (out->size - header.e_shoff) / sizeof(rg_section)) {
    out->section_count = header.e_shnum;
    out->section_headers = header.e_shoff;
    out->section_names = header.e_shstrndx;
  }
  return true;
}

void rg_elf_close(rg_elf *file) {
  if (file->image) {
    munmap((void *)file->image, file->size);
  }
  *file = (rg_elf){0};
}

bool rg_elf_section(const rg_elf *file, size_t index, rg_section *out) {
  return index < file->section_count &&
         rg_read(file->image + file->section_headers + index * sizeof *out, out, sizeof *out) &&
         out->sh_type != SHT_NOBITS && out->sh_offset <= file->size &&
         out->sh_size <= file->size - out->sh_offset;
}

static bool is_named(const rg_elf *file, const rg_section *section, const char *name) {
  rg_section names;
  char found[32];
  return rg_elf_section(file, file->section_names, &names) && section->sh_name < names.sh_size &&
         rg_read_string(file->image + names.sh_offset + section->sh_name, found, sizeof found) &&
         strcmp(found, name) == 0;
}

bool rg_elf_find_section(const rg_elf *file, unsigned type, const char *name, rg_section *out) {
  for (size_t index = 0; index < file->section_count; index++) {
    if (rg_elf_section(file, index, out) && out->sh_type == type &&
        (!name || is_named(file, out, name))) {
      return true;
    }
  }
  return false;
}

static bool open_if_of_module(const char *path, const rg_module *module, rg_elf *out) {
  if (rg_elf_open(path, out) && !rg_module_is_file(module, out->image)) {
    rg_elf_close(out);
  }
  return out->image;
}

/* The kernel's name for a file holds after a chdir, which the loader's may not. */
static bool find_mapped_path(uintptr_t address, char *path, size_t capacity) {
  FILE *maps = fopen("/proc/self/maps", "re");
  char *line = NULL;
  size_t size = 0;
  bool found = false;
  while (maps && !found && getline(&line, &size, maps) > 0) {
    const char *name = strchr(line, '/');
    found = name && strtoumax(line, NULL, 16) == address;
    if (found) {
      snprintf(path, capacity, "%.*s", (int)strcspn(name, "\n"), name);
    }
  }
  free(line);
  if (maps) {
    fclose(maps);
  }
  return found;
}

bool rg_elf_open_module(unsigned number, rg_elf *out, char *path, size_t path_capacity) {
  const rg_module *module = rg_module_numbered(number);
  uintptr_t bias;
  *out = (rg_elf){0};
  snprintf(path, path_capacity, "%s", module->path);
  return (module->is_program && open_if_of_module("/proc/self/exe", module, out)) ||
         open_if_of_module(path, module, out) ||
         (rg_find_bias(number, &bias) &&
          find_mapped_path(bias + module->start, path, path_capacity) &&
          open_if_of_module(path, module, out));
}

enum { MAX_BUILD_ID_BYTES = 64 };

/* In hexadecimal. It is empty if there is none. */
typedef struct {
  char digits[2 * MAX_BUILD_ID_BYTES + 1];
} build_id;

static build_id build_id_of(const rg_elf *file) {
  build_id id = {{0}};
  rg_section notes;
  for (size_t index = 0; index < file->section_count && !id.digits[0]; index++) {
    if (rg_elf_section(file, index, &notes) && notes.sh_type == SHT_NOTE) {
      rg_extent found =
          rg_find_build_id(file->image + notes.sh_offset, notes.sh_size, notes.sh_addralign);
      unsigned char bytes[MAX_BUILD_ID_BYTES];
      size_t size = found.size <= sizeof bytes ? rg_read_some(found.address, bytes, found.size) : 0;
      for (size_t at = 0; at < size; at++) {
        snprintf(id.digits + 2 * at, 3, "%02x", bytes[at]);
      }
    }
  }
  return id;
}

static uint32_t crc32_of(const rg_elf *file) {
  uint32_t crc = 0;
  unsigned char page[RG_PAGE_BYTES];
  for (size_t at = 0; at < file->size; at += sizeof page) {
    size_t left = file->size - at;
    size_t size = rg_read_some(file->image + at, page, left < sizeof page ? left : sizeof page);
    crc = rg_crc32(crc, page, size);
  }
  return crc;
}

/* The checksum reads all of a file, and so counts only where there is no build id. */
static bool open_if_matching(const char *path, const build_id *id, uint32_t crc, rg_elf *out) {
  rg_section symbols;
  if (rg_elf_open(path, out) &&
      (!rg_elf_find_section(out, SHT_SYMTAB, NULL, &symbols) ||
       (id->digits[0] ? strcmp(build_id_of(out).digits, id->digits) != 0 : crc32_of(out) != crc))) {
    rg_elf_close(out);
  }
  return out->image;
}

static bool read_debug_link(const rg_elf *file, char name[NAME_MAX + 1], uint32_t *crc) {
  rg_section link;
  return rg_elf_find_section(file, SHT_PROGBITS, ".gnu_debuglink", &link) &&
         link.sh_size > sizeof *crc &&
         rg_read_string(file->image + link.sh_offset, name, NAME_MAX + 1) && !strchr(name, '/') &&
         rg_read(file->image + link.sh_offset + link.sh_size - sizeof *crc, crc, sizeof *crc);
}

bool rg_elf_open_debug_file(const rg_elf *file, const char *path, const char *debug_root,
                            rg_elf *out) {
  char place[2 * PATH_MAX], directory[PATH_MAX], name[NAME_MAX + 1];
  build_id id = build_id_of(file);
  uint32_t crc;
  *out = (rg_elf){0};
  snprintf(place, sizeof place, "%s/.build-id/%.2s/%s.debug", debug_root, id.digits, id.digits + 2);
  if (id.digits[0] && open_if_matching(place, &id, 0, out)) {
    return true;
  }
  if (!read_debug_link(file, name, &crc) || !realpath(path, directory)) {
    return false;
  }
  *strrchr(directory, '/') = '\0';
  const char *const around[][2] = {{"", ""}, {"", "/.debug"}, {debug_root, ""}};
  for (size_t i = 0; i < sizeof around / sizeof *around && !out->image; i++) {
    snprintf(place, sizeof place, "%s%s%s/%s", around[i][0], directory, around[i][1], name);
    open_if_matching(place, &id, crc, out);
  }
  return out->image;
}
