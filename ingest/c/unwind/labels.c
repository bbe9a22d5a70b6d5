#include "labels.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "demangling.h"

#define OPENMP " (OpenMP)"

static const char fortran_letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";

/* Fortran's compilers write every name in lower case, and it starts with a letter. */
static bool is_fortran_name(const char *start, const char *end) {
  return start < end && *start >= 'a' && *start <= 'z' &&
         start + strspn(start, fortran_letters) >= end;
}

static bool write_module_procedure(const char *symbol, char *out, size_t capacity) {
  static const struct {
    const char *before, *between, *after;
  } spellings[] = {
      {"__", "_MOD_", ""}, /* gfortran */
      {"", "_mp_", "_"},   /* Intel */
      {"_QM", "P", ""},    /* LLVM's flang */
  };
  for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
    size_t before = strlen(spellings[i].before), after = strlen(spellings[i].after);
    const char *middle = strstr(symbol, spellings[i].between);
    if (!middle || strncmp(symbol, spellings[i].before, before) != 0) {
      continue;
    }
    const char *name = middle + strlen(spellings[i].between), *end = strchr(name, '\0') - after;
    if (is_fortran_name(symbol + before, middle) && name < end &&
        strcmp(end, spellings[i].after) == 0) {
      snprintf(out, capacity, "%.*s::%.*s", (int)(middle - symbol - (ptrdiff_t)before),
               symbol + before, (int)(end - name), name);
      return true;
    }
  }
  return false;
}

/* Compilers name what they split off a function by suffixes, as in solve._omp_fn.0.cold. */
static bool cut_suffixes(char *symbol) {
  bool is_openmp = strstr(symbol, "._omp_fn") || strstr(symbol, ".omp_outlined");
  symbol[strcspn(symbol, ".")] = '\0';
  return is_openmp;
}

void rg_label_of_symbol(char *symbol, char label[RG_LABEL_BYTES]) {
  const size_t capacity = RG_LABEL_BYTES - strlen(OPENMP);
  if (symbol[0] == '.') {
    bool is_openmp = strncmp(symbol, ".omp_", 5) == 0; /* Older Clang omits the function. */
    snprintf(label, capacity, "%s", is_openmp ? &OPENMP[1] : symbol);
    return;
  }
  bool is_openmp = cut_suffixes(symbol);
  size_t size = strlen(symbol);
  if (strncmp(symbol, "_Z", 2) == 0) {
    rg_demangle(symbol, label, capacity);
  } else if (strcmp(symbol, "MAIN__") == 0 || strcmp(symbol, "_QQmain") == 0) {
    strcpy(label, "MAIN");
  } else if (!write_module_procedure(symbol, label, capacity)) {
    bool is_external = is_fortran_name(symbol, symbol + size) && symbol[size - 1] == '_' &&
                       symbol[size - 2] != '_';
    snprintf(label, capacity, "%.*s", (int)(size - is_external), symbol);
  }
  if (is_openmp) {
    strcat(label, OPENMP);
  }
}
