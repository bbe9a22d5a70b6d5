#include "modules.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "hashing.h"
#include "memory.h"
#include "registers.h"

enum { PATH_POOL_BYTES = 2 << 20, NUMBER_BITS = 16 };

/*
 *   | page of the ELF header: 48 bits | module's number: 16 bits |
 *
 * One word, so that a reader never sees half of one. 0 is none.
 */
typedef uint64_t placement;

typedef struct {
  _Atomic size_t count;
  _Atomic placement sorted[RG_MAX_MODULES];
} placements;

static rg_module modules[RG_MAX_MODULES];
static _Atomic unsigned module_count;

/* The modules up to this number came with the program, and cannot be unloaded. */
static _Atomic unsigned permanent_count;

/* Readers use the one that the version's lowest bit names, and the next is made in the other. */
static placements tables[2];
_Atomic unsigned rg_modules_version;

/* Guards the list below. Nobody waits for it: its holder may be the interrupted thread. */
static atomic_flag refreshing = ATOMIC_FLAG_INIT;
static struct link_map *_Atomic program_link;

static struct {
  char paths[PATH_POOL_BYTES], path[PATH_MAX], path_again[PATH_MAX], program_path[PATH_MAX];
  size_t path_bytes;
  unsigned failures;
  bool settled;
  /* The loader only appends, so a module that comes is at first the last one. */
  struct link_map *last, last_content;
  placement last_placement;
} list;

const rg_module *rg_module_numbered(unsigned number) {
  return number >= 1 && number <= module_count ? &modules[number - 1] : NULL;
}

static unsigned number_of(placement place) {
  return place & ((1 << NUMBER_BITS) - 1);
}

static uintptr_t start_of(placement place) {
  return (uintptr_t)(place >> NUMBER_BITS) * RG_PAGE_BYTES;
}

static rg_mapping mapping_of(placement place) {
  const rg_module *module = &modules[number_of(place) - 1];
  return (rg_mapping){module, number_of(place), start_of(place) - module->start};
}

static bool is_c_library(const char *name) {
  static const char *const prefixes[] = {"libc.so", "libpthread.so", "ld-linux", "ld-musl"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
      return true;
    }
  }
  return false;
}

/* A library that is loaded again keeps its number, and with it its rules and names. */
static unsigned number_module(rg_module module) {
  unsigned count = module_count;
  for (unsigned i = 0; i < count; i++) {
    if (modules[i].fingerprint == module.fingerprint && strcmp(modules[i].path, module.path) == 0) {
      return i + 1;
    }
  }
  size_t size = strlen(module.path) + 1;
  if (count == RG_MAX_MODULES || size > PATH_POOL_BYTES - list.path_bytes) {
    return 0;
  }
  module.path = memcpy(list.paths + list.path_bytes, module.path, size);
  module.is_c_library = is_c_library(rg_module_name(&module));
  module.is_vdso = strncmp(module.path, "linux-vdso", 10) == 0;
  list.path_bytes += size;
  modules[count] = module;
  return module_count = count + 1;
}

static bool has_path(const struct link_map *content) {
  return rg_read_string((uintptr_t)content->l_name, list.path_again, sizeof list.path_again) &&
         strcmp(list.path, list.path_again) == 0;
}

/* The link map may be freed and used again meanwhile, so all of it is read twice. */
static placement place_module(const struct link_map *link, const struct link_map *content) {
  bool is_program = link == program_link;
  rg_module module;
  struct link_map again;
  if (!rg_module_describe(content, is_program ? getauxval(AT_PHDR) : 0,
                          is_program ? getauxval(AT_PHNUM) : 0, &module) ||
      !rg_read_string((uintptr_t)content->l_name, list.path, sizeof list.path) ||
      !rg_read((uintptr_t)link, &again, sizeof again) || again.l_addr != content->l_addr ||
      again.l_name != content->l_name || !rg_module_is_at(&module, content->l_addr) ||
      !has_path(content)) {
    return 0;
  }
  /* An old glibc gives the vDSO no name either. */
  module.path = is_program ? list.program_path : list.path[0] ? list.path : "linux-vdso.so.1";
  module.is_program = is_program;
  unsigned number = number_module(module);
  uint64_t page = (content->l_addr + module.start) / RG_PAGE_BYTES;
  return number ? page << NUMBER_BITS | number : 0;
}

static placement load(const placements *table, size_t index) {
  return atomic_load_explicit(&table->sorted[index], memory_order_acquire);
}

static void store(placements *table, size_t index, placement place) {
  atomic_store_explicit(&table->sorted[index], place, memory_order_release);
}

/* From the highest address down, since that is nearly the order of loading. */
static void insert(placements *table, size_t count, placement place) {
  for (; count > 0 && load(table, count - 1) < place; count--) {
    store(table, count, load(table, count - 1));
  }
  store(table, count, place);
}

static bool are_equal(const placements *a, const placements *b) {
  size_t same = 0;
  while (same < a->count && load(a, same) == load(b, same)) {
    same++;
  }
  return same == a->count && same == b->count;
}

static void read_list(void) {
  unsigned version = rg_modules_version, failures = 0;
  placements *next = &tables[(version + 1) % 2];
  size_t count = 0;
  struct link_map *link = program_link, content;
  list.last = NULL;
  while (link && count + failures < RG_MAX_MODULES &&
         rg_read((uintptr_t)link, &content, sizeof content) && content.l_prev == list.last) {
    list.last = link;
    list.last_content = content;
    list.last_placement = place_module(link, &content);
    if (list.last_placement) {
      insert(next, count++, list.last_placement);
    } else {
      failures++;
    }
    link = content.l_next;
  }
  /* A failure that does not repeat was a dlclose under way. */
  list.settled = !link && (failures == 0 || failures == list.failures);
  list.failures = failures;
  next->count = count;
  if (!are_equal(next, &tables[version % 2])) {
    rg_modules_version = version + 1;
  }
}

static bool is_list_unchanged(void) {
  struct link_map last, before;
  return list.settled && rg_read((uintptr_t)list.last, &last, sizeof last) &&
         memcmp(&last, &list.last_content, sizeof last) == 0 &&
         (!last.l_prev || (rg_read((uintptr_t)last.l_prev, &before, sizeof before) &&
                           before.l_next == list.last)) &&
         place_module(list.last, &last) == list.last_placement;
}

/* Returns whether the table is now as good as it gets. */
static bool refresh(bool known_to_differ) {
  if (!program_link) {
    return true;
  }
  if (atomic_flag_test_and_set(&refreshing)) {
    return false;
  }
  if (known_to_differ || !is_list_unchanged()) {
    read_list();
  }
  bool settled = list.settled;
  atomic_flag_clear(&refreshing);
  return settled;
}

void rg_unwind_refresh(void) {
  refresh(false);
}

/* The thread that was refreshing does not exist in the child. */
static void after_fork_in_child(void) {
  if (atomic_flag_test_and_set(&refreshing)) {
    list.settled = false;
  }
  atomic_flag_clear(&refreshing);
}

void rg_modules_start(void) {
#ifdef RG_NO_UNWINDER
  return;
#endif
  struct link_map *link;
  void *program = dlopen(NULL, RTLD_LAZY);
  if (!program || dlinfo(program, RTLD_DI_LINKMAP, &link) != 0) {
    return;
  }
  if (readlink("/proc/self/exe", list.program_path, sizeof list.program_path - 1) < 0) {
    strcpy(list.program_path, "executable");
  }
  pthread_atfork(NULL, NULL, after_fork_in_child);
  program_link = link;
  refresh(true);
  /* Modules are numbered in the list's order, in which the loader precedes all that dlopen adds. */
  const placements *table = &tables[rg_modules_version % 2];
  for (size_t i = 0; i < table->count; i++) {
    if (start_of(load(table, i)) == getauxval(AT_BASE)) {
      permanent_count = number_of(load(table, i));
    }
  }
}

/* A table that is rewritten meanwhile is searched again. */
static placement placement_at(uintptr_t address) {
  placement found;
  unsigned version;
  do {
    version = rg_modules_version;
    const placements *table = &tables[version % 2];
    size_t count = table->count, low = 0, high = count;
    while (low < high) {
      size_t middle = (low + high) / 2;
      if (start_of(load(table, middle)) > address) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    found = low < count ? load(table, low) : 0;
  } while (version != rg_modules_version);
  if (!found) {
    return 0;
  }
  rg_mapping mapping = mapping_of(found);
  uintptr_t linked = address - mapping.bias;
  return linked >= mapping.module->code_start && linked < mapping.module->code_end ? found : 0;
}

bool rg_is_permanent(const rg_mapping *mapping) {
  return mapping->number <= permanent_count;
}

bool rg_is_still_mapped(const rg_mapping *mapping) {
  return rg_is_permanent(mapping) || rg_module_is_at(mapping->module, mapping->bias);
}

static bool check(rg_module_view *view, placement place, rg_mapping *out) {
  *out = mapping_of(place);
  if (rg_is_permanent(out)) {
    return true;
  }
  for (size_t i = 0; i < RG_CHECKED_MAPPINGS; i++) {
    if (view->checked[i] == place) {
      return true;
    }
  }
  if (!rg_is_still_mapped(out)) {
    return false;
  }
  view->checked[view->checked_count++ % RG_CHECKED_MAPPINGS] = place;
  return true;
}

bool rg_find_mapping(rg_module_view *view, uintptr_t address, rg_mapping *out) {
  placement place = placement_at(address);
  if (place && check(view, place, out)) {
    return true;
  }
  if (view->refreshed) {
    return false;
  }
  view->refreshed = true;
  view->outdated = !refresh(place != 0);
  place = placement_at(address);
  return place && check(view, place, out);
}

bool rg_find_overlooked_mapping(rg_module_view *view, uintptr_t address, rg_mapping *out) {
  enum { REGION_BITS = 20, SLOT_BITS = 8 };
  static _Atomic uintptr_t regions_without_module[1 << SLOT_BITS];
  uintptr_t region = (address >> REGION_BITS) + 1;
  _Atomic uintptr_t *slot = &regions_without_module[rg_hash_word(0, region) >> (64 - SLOT_BITS)];
  if (view->outdated || *slot == region) {
    return false;
  }
  view->outdated = !refresh(true);
  if (rg_find_mapping(view, address, out)) {
    return true;
  }
  if (!view->outdated) {
    *slot = region;
  }
  return false;
}

bool rg_find_bias(unsigned number, uintptr_t *bias) {
  const placements *table = &tables[rg_modules_version % 2];
  for (size_t i = 0; i < table->count; i++) {
    placement place = load(table, i);
    if (number_of(place) == number) {
      rg_mapping mapping = mapping_of(place);
      *bias = mapping.bias;
      return rg_is_still_mapped(&mapping);
    }
  }
  return false;
}
