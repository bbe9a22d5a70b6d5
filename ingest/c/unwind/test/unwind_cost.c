/* Prints the CPU time of a stack. With a library's path, it also names functions all over that. */
#include <dlfcn.h>
#include <time.h>

#include "expectations.h"
#include "unwind/call_sites.h"
#include "unwind/rules.h"

static rg_call_sites *sites;
static rg_stack stack = NEW_STACK(RG_STACK_FRAMES);

static double cpu_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#define MEASURE(what, calls, statement)            \
  do {                                             \
    double best = 1e18;                            \
    for (int loop = 0; loop < 7; loop++) {         \
      double start = cpu_ns();                     \
      for (int call = 0; call < (calls); call++) { \
        statement;                                 \
      }                                            \
      double mean = (cpu_ns() - start) / (calls);  \
      best = mean < best ? mean : best;            \
    }                                              \
    printf("%8.0f ns  %s\n", best, what);          \
  } while (0)

FRAME static void measure(void) {
  rg_unwind_here(NULL, &stack);
  printf("%zu frames\n", stack.count);
  MEASURE("call site", 100000, rg_call_site(sites, NULL, UINTPTR_MAX, NULL));
  MEASURE("call site with its frames", 100000, rg_call_site(sites, NULL, UINTPTR_MAX, &stack));
  MEASURE("walk", 2000, rg_unwind_here(NULL, &stack));
  MEASURE("refresh", 2000, rg_unwind_refresh());
  MEASURE("known name", 100000, rg_function_name(stack.frames[0].function));
}

#define LEVEL(name, next)                               \
  FRAME static void name(void) {                        \
    char variables[100];                                \
    next();                                             \
    __asm__ volatile("" : : "r"(variables) : "memory"); \
  }

LEVEL(g, measure)
LEVEL(f, g)
LEVEL(e, f)
LEVEL(d, e)
LEVEL(c, d)
LEVEL(b, c)
LEVEL(a, b)

static long resident_kib(void) {
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file && fscanf(file, "%*d %ld", &pages) == 1 && fclose(file) == 0);
  return pages * (getpagesize() / 1024);
}

static void name_functions(const char *path) {
  enum { FUNCTIONS = 2000 };
  struct link_map *link;
  void *library = dlopen(path, RTLD_LAZY);
  CHECK(library && dlinfo(library, RTLD_DI_LINKMAP, &link) == 0);
  rg_module module;
  CHECK(rg_module_describe(link, 0, 0, &module));
  static rg_function functions[FUNCTIONS];
  rg_module_view view = {0};
  double start = cpu_ns();
  for (size_t i = 0; i < FUNCTIONS; i++) {
    uintptr_t pc = module.code_start + (module.code_end - module.code_start) / FUNCTIONS * i;
    functions[i] = rg_rule_at(&view, link->l_addr + pc, true).function;
  }
  printf("%8.0f ns  new rule\n", (cpu_ns() - start) / FUNCTIONS);
  long before_kib = resident_kib();
  start = cpu_ns();
  rg_function_name(functions[0]);
  printf("%8.1f ms  first name\n", (cpu_ns() - start) / 1e6);
  start = cpu_ns();
  for (size_t i = 1; i < FUNCTIONS; i++) {
    rg_function_name(functions[i]);
  }
  printf("%8.0f ns  new name\n", (cpu_ns() - start) / FUNCTIONS);
  printf("%8ld KiB for %d names\n", resident_kib() - before_kib, FUNCTIONS);
}

FRAME int main(int argc, char **argv) {
  rg_unwind_start();
  CHECK((sites = rg_call_sites_new()));
  a();
  if (argc > 1) {
    name_functions(argv[1]);
  }
  return 0;
}
