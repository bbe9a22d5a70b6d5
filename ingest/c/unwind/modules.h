/*
 * Which module is at an address. It follows the loader's list of link maps without the loader's
 * lock, as a debugger does, and so works in a signal handler and on any version of the C library.
 */
#ifndef RG_MODULES_H
#define RG_MODULES_H

#include <stdatomic.h>

#include "module.h"
#include "stack.h"

/* Of different modules in the life of a process. The code of further ones is unknown. */
enum { RG_MAX_MODULES = 8192 };

/*
 * An rg_function is
 *
 *   | module's number, from 1: 16 bits | RG_INSIDE_FUNCTION | the linker's address: 47 bits |
 *
 * The address is the function's start. Code without an unwind table has the flag and any address.
 */
#define RG_INSIDE_FUNCTION (UINT64_C(1) << 47)

static inline rg_function rg_function_in(unsigned module_number, uintptr_t address) {
  return (uint64_t)module_number << 48 | (address & (RG_INSIDE_FUNCTION - 1));
}

static inline unsigned rg_module_number(rg_function function) {
  return (unsigned)(function >> 48);
}

static inline uintptr_t rg_function_address(rg_function function) {
  return (uintptr_t)(function & (RG_INSIDE_FUNCTION - 1));
}

/* Once, and not in a signal handler. */
void rg_modules_start(void);

/* NULL if there is none. A module's record never changes, and outlasts a dlclose. */
const rg_module *rg_module_numbered(unsigned number);

typedef struct {
  const rg_module *module;
  unsigned number;
  uintptr_t bias;
} rg_mapping;

enum { RG_CHECKED_MAPPINGS = 8 };

/* Lets one walk check each module once, and the loader's list once. Starts as zeros. */
typedef struct {
  uint64_t checked[RG_CHECKED_MAPPINGS];
  unsigned checked_count;
  bool refreshed;
  bool outdated; /* Another thread is reading the list, so a module may be missing. */
} rg_module_view;

/* Finds the module that has code at the address now. */
bool rg_find_mapping(rg_module_view *view, uintptr_t address, rg_mapping *out);

/*
 * For code that rg_find_mapping missed. That looks only at the end of the loader's list, which is
 * the same again if the last library has been reloaded behind a new one. This reads the whole list,
 * once for each megabyte of a JIT compiler's code.
 */
bool rg_find_overlooked_mapping(rg_module_view *view, uintptr_t address, rg_mapping *out);

/* Whether it came with the program, and so cannot be unloaded. */
bool rg_is_permanent(const rg_mapping *mapping);

bool rg_is_still_mapped(const rg_mapping *mapping);

/* Where a module is loaded now, if it is. */
bool rg_find_bias(unsigned number, uintptr_t *bias);

/* Grows when a module is found to have come or gone. */
extern _Atomic unsigned rg_modules_version;

#endif
