#include "chains.h"

#include <string.h>

/* The variables are never written, and so keep the return addresses of earlier calls. */
#define CALL_NEXT_WITH(variables) \
  self[1].function(self + 1);     \
  __asm__ volatile("" : : "r"(variables) : "memory")

volatile size_t variable_bytes = 100;

FRAME void plain(const chain_link *self) {
  char variables[40];
  CALL_NEXT_WITH(variables);
}

FRAME void plain_twin(const chain_link *self) {
  char variables[40];
  CALL_NEXT_WITH(variables);
}

FRAME void large(const chain_link *self) {
  char variables[70000];
  CALL_NEXT_WITH(variables);
}

FRAME void variable(const chain_link *self) {
  char variables[variable_bytes];
  CALL_NEXT_WITH(variables);
}

FRAME void realigned(const chain_link *self) {
  _Alignas(128) char variables[300];
  CALL_NEXT_WITH(variables);
}

/* On x86-64, GCC describes this frame with DWARF expressions. */
FRAME void realigned_variable(const chain_link *self) {
  _Alignas(128) char aligned[64];
  char variables[variable_bytes];
  __asm__ volatile("" : : "r"(aligned));
  CALL_NEXT_WITH(variables);
}

__attribute__((cold, noinline)) static void rarely(void) {
  __asm__ volatile("");
}

FRAME void from_cold_part(const chain_link *self) {
  char variables[24];
  if (variable_bytes > 0) {
    rarely();
    CALL_NEXT_WITH(variables);
  }
  __asm__ volatile("");
}

void make_chain(chain_link chain[MAX_LINKS + 1], void (*last)(const chain_link *), char *path) {
#define KIND(function) \
  { {function}, " > " #function }
  static const struct {
    chain_link link;
    const char *name;
  } kinds[] = {KIND(plain),     KIND(plain_twin),         KIND(large),         KIND(variable),
               KIND(realigned), KIND(realigned_variable), KIND(from_cold_part)};
  size_t count = 1 + random_below(MAX_LINKS);
  path[0] = '\0';
  for (size_t i = 0; i < count; i++) {
    size_t kind = random_below(sizeof kinds / sizeof *kinds);
    chain[i] = kinds[kind].link;
    strcat(path, kinds[kind].name);
  }
  chain[count].function = last;
  variable_bytes = 1 + random_below(3000);
}
