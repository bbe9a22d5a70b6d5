/* Loads its arguments as Python does extensions, each with its own scope, and takes turns. */
#include <dlfcn.h>

#include "../../test/check.h"

int main(int argc, char **argv) {
  const char *steps[] = {"start", "call", "stop"};
  for (int step = 0; step < 3; step++) {
    for (int i = 1; i < argc; i++) {
      void *plugin = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
      CHECK(plugin);
      ((void (*)(void))dlsym(plugin, steps[step]))();
    }
  }
  return 0;
}
