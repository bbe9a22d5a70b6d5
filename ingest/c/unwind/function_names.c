#include "function_names.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "hashing.h"
#include "labels.h"
#include "machine.h"
#include "modules.h"
#include "symbols.h"

/* Past the first, functions are looked up each time. Past the second, they get a module's name. */
enum { MAX_REMEMBERED_FUNCTIONS = 200000, MAX_LABEL_BYTES = 16 << 20 };

enum { MAX_SYMBOL_BYTES = 2048, BUCKET_BITS = 14 };

typedef struct label {
  struct label *next;
  char text[];
} label;

typedef struct named_function {
  struct named_function *next;
  rg_function function;
  const char *text;
} named_function;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
  label *labels[1 << BUCKET_BITS];
  named_function *functions[1 << BUCKET_BITS];
  rg_symbols *symbols[RG_MAX_MODULES + 1];
  size_t label_bytes, function_count, symbol_count;
} names;

/* A fork does not wait for the lock. If another thread held it, the child starts afresh. */
static void after_fork_in_child(void) {
  if (pthread_mutex_trylock(&lock) != 0) {
    memset(&names, 0, sizeof names);
  }
  pthread_mutex_init(&lock, NULL);
}

static void watch_forks(void) {
  pthread_atfork(NULL, NULL, after_fork_in_child);
}

static void forget_symbols(unsigned number) {
  if (names.symbols[number]) {
    names.symbol_count -= rg_symbols_count(names.symbols[number]);
    rg_symbols_free(names.symbols[number]);
    names.symbols[number] = NULL;
  }
}

static const rg_symbols *symbols_of(unsigned number) {
  if (names.symbols[number] && rg_symbols_are_intact(names.symbols[number])) {
    return names.symbols[number];
  }
  forget_symbols(number);
  for (unsigned other = 1; other <= RG_MAX_MODULES && names.symbol_count > RG_MAX_SYMBOLS;
       other++) {
    forget_symbols(other);
  }
  names.symbols[number] = rg_symbols_read(number, "/usr/lib/debug");
  names.symbol_count += names.symbols[number] ? rg_symbols_count(names.symbols[number]) : 0;
  return names.symbols[number];
}

/* A stripped program has no symbol for it. */
static bool is_main(rg_function function) {
  unsigned number = rg_module_number(function);
  uintptr_t bias;
  return rg_module_numbered(number)->is_program && rg_find_bias(number, &bias) &&
         bias + rg_function_address(function) == rg_main_of(getauxval(AT_ENTRY));
}

static void write_label(rg_function function, char text[RG_LABEL_BYTES]) {
  const rg_symbols *symbols = symbols_of(rg_module_number(function));
  const char *module = rg_function_module(function);
  uintptr_t address = rg_function_address(function);
  char symbol[MAX_SYMBOL_BYTES];
  if (symbols && rg_symbols_find(symbols, address, symbol, sizeof symbol)) {
    rg_label_of_symbol(symbol, text);
  } else if (is_main(function)) {
    strcpy(text, "main");
  } else if (symbols && rg_symbols_is_stub(symbols, address)) {
    snprintf(text, RG_LABEL_BYTES, "%.200s@plt", module);
  } else if (function & RG_INSIDE_FUNCTION) {
    snprintf(text, RG_LABEL_BYTES, "%.200s", module);
  } else {
    snprintf(text, RG_LABEL_BYTES, "%.200s+0x%" PRIxPTR, module, address);
  }
}

static const char *intern(const char *text) {
  size_t size = strlen(text) + 1;
  label **bucket = &names.labels[rg_hash_bytes(0, text, size) >> (64 - BUCKET_BITS)];
  for (const label *at = *bucket; at; at = at->next) {
    if (strcmp(at->text, text) == 0) {
      return at->text;
    }
  }
  label *made = names.label_bytes < MAX_LABEL_BYTES ? malloc(sizeof *made + size) : NULL;
  if (!made) {
    return NULL;
  }
  names.label_bytes += sizeof *made + size;
  made->next = *bucket;
  *bucket = made;
  return memcpy(made->text, text, size);
}

static const char *find_name(rg_function function) {
  named_function **bucket = &names.functions[rg_hash_word(0, function) >> (64 - BUCKET_BITS)];
  for (const named_function *at = *bucket; at; at = at->next) {
    if (at->function == function) {
      return at->text;
    }
  }
  char text[RG_LABEL_BYTES];
  int former_errno = errno, cancellation;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
  write_label(function, text);
  pthread_setcancelstate(cancellation, NULL);
  const char *name = intern(text);
  name = name ? name : rg_function_module(function);
  named_function *made =
      names.function_count < MAX_REMEMBERED_FUNCTIONS ? malloc(sizeof *made) : NULL;
  if (made) {
    *made = (named_function){*bucket, function, name};
    *bucket = made;
    names.function_count++;
  }
  errno = former_errno;
  return name;
}

const char *rg_function_name(rg_function function) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!rg_module_numbered(rg_module_number(function))) {
    return "(unknown code)";
  }
  pthread_once(&once, watch_forks);
  pthread_mutex_lock(&lock);
  const char *name = find_name(function);
  pthread_mutex_unlock(&lock);
  return name;
}

const char *rg_function_module(rg_function function) {
  const rg_module *module = rg_module_numbered(rg_module_number(function));
  return module ? rg_module_name(module) : "";
}
