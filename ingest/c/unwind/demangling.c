#include "demangling.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef char *demangler(const char *symbol, char *buffer, size_t *size, int *status);

#ifdef RG_HAS_STATIC_DEMANGLER
demangler __cxa_demangle;

static demangler *find_demangler(void) {
  return __cxa_demangle;
}
#else
/* It never loads one, since that would take the place of a newer one that the program needs. */
static demangler *find_demangler(void) {
  static const char *const libraries[] = {"libstdc++.so.6", "libc++abi.so.1"};
  static demangler *found;
  for (size_t i = 0; !found && i < sizeof libraries / sizeof *libraries; i++) {
    void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
    found = library ? (demangler *)dlsym(library, "__cxa_demangle") : NULL;
  }
  return found;
}
#endif

/* GCC's demangler refuses more, for the sake of its stack. */
enum { MAX_MANGLED_BYTES = 1024, MAX_KEPT_LEVELS = 4 };

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/*
 * The types of result and parameters follow the name, and a name alone is a valid symbol. So the
 * name is the shortest start that can be demangled, unless template arguments or a tag follow.
 */
static char *demangle_name(char *symbol) {
  demangler *demangle = find_demangler();
  bool is_nested = symbol[2] == 'N';
  char *name = NULL;
  for (size_t size = 3; demangle && !name && size <= MAX_MANGLED_BYTES && symbol[size - 1];
       size++) {
    char next = symbol[size];
    if (is_nested ? symbol[size - 1] == 'E' : next != 'I' && next != 'B') {
      int status;
      symbol[size] = '\0';
      name = demangle(symbol, NULL, NULL, &status);
      symbol[size] = next;
    }
  }
  return name;
}

/* Without a demangler, or for a symbol that it refuses: the plain names at the start. */
static bool read_leading_names(const char *symbol, char *out, size_t capacity) {
  const char *at = symbol + 2 + strspn(symbol + 2, "ZNLrVKRO"), *last = "";
  bool is_nested = memchr(symbol, 'N', (size_t)(at - symbol));
  size_t size = 0;
  int last_size = 0;
  if (starts_with(at, "St")) {
    size = (size_t)snprintf(out, capacity, "std");
    at += 2;
  }
  while (size < capacity && (is_nested || !last_size)) {
    char *end;
    at += *at == 'L';
    unsigned long length = *at > '0' && *at <= '9' ? strtoul(at, &end, 10) : 0;
    if (length == 0 || length > strlen(end)) {
      break;
    }
    last = starts_with(end, "_GLOBAL__N") ? "(anonymous namespace)" : end;
    last_size = (int)(last == end ? length : strlen(last));
    size +=
        (size_t)snprintf(out + size, capacity - size, "%s%.*s", size ? "::" : "", last_size, last);
    at = end + length;
  }
  if (size >= capacity || !last_size) {
    return last_size;
  }
  if (is_nested && (*at == 'C' || *at == 'D')) {
    snprintf(out + size, capacity - size, "::%s%.*s", *at == 'D' ? "~" : "", last_size, last);
  } else if (*at == 'I' || (is_nested && *at != 'E' && *at != 'B')) {
    snprintf(out + size, capacity - size, *at == 'I' ? "<...>" : "::...");
  }
  return true;
}

/* Past the parenthesis that closes the one at text, or NULL. */
static const char *past_parentheses(const char *text) {
  for (int depth = 0; *text; text++) {
    depth += (*text == '(') - (*text == ')');
    if (depth == 0) {
      return text + 1;
    }
  }
  return NULL;
}

static const char *past_qualifiers(const char *text) {
  static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
  for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++) {
    text += starts_with(text, qualifiers[i]) ? strlen(qualifiers[i]) : 0;
  }
  return text;
}

/* Removes ABI tags, a method's qualifiers, and the parameters of lambdas and of the functions that
 * hold them. */
static void drop_signatures(char *name) {
  char *kept = name;
  for (const char *at = name; *past_qualifiers(at);) {
    const char *end = *at == '(' && !starts_with(at, "(anonymous") ? past_parentheses(at) : NULL;
    if (end && (*end == '#' || starts_with(past_qualifiers(end), "::"))) {
      at = past_qualifiers(end);
    } else if (starts_with(at, "[abi:") && strchr(at, ']')) {
      at = strchr(at, ']') + 1;
    } else {
      *kept++ = *at++;
    }
  }
  *kept = '\0';
}

/* Returns whether it fits. */
static bool write_levels(const char *name, int levels, char *out, size_t capacity) {
  size_t size = 0;
  for (int depth = 0; *name && size < capacity;) {
    int length = starts_with(name, "operator") ? 8 + (int)strspn(name + 8, "<>=-") : 1;
    depth -= *name == '>' && depth > 0;
    if (depth <= levels) {
      size += (size_t)snprintf(out + size, capacity - size, "%.*s%s", length, name,
                               *name == '<' && depth == levels ? "..." : "");
    }
    depth += *name == '<';
    name += length;
  }
  return size < capacity;
}

void rg_demangle(char *symbol, char *out, size_t capacity) {
  char *name = demangle_name(symbol);
  if (!name) {
    if (!read_leading_names(symbol, out, capacity)) {
      snprintf(out, capacity, "%s", symbol);
    }
    return;
  }
  drop_signatures(name);
  bool fits = (size_t)snprintf(out, capacity, "%s", name) < capacity;
  for (int levels = MAX_KEPT_LEVELS; !fits && levels >= 0; levels--) {
    fits = write_levels(name, levels, out, capacity);
  }
  free(name);
}
