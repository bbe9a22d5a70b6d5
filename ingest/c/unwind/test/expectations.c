#include "expectations.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static bool is_runtime(rg_function function) {
  static const char *const prefixes[] = {"libc.so", "libpthread.so", "libasan.so", "libtsan.so"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
    if (strncmp(rg_function_module(function), prefixes[i], strlen(prefixes[i])) == 0) {
      return true;
    }
  }
  return false;
}

const char *path_of(rg_stack stack) {
  static _Thread_local char text[8192];
  size_t size = (size_t)snprintf(text, sizeof text, "%s", stack.complete ? "" : "?");
  rg_stack_drop_startup(&stack);
  for (size_t i = stack.count; i-- > 0 && size < sizeof text;) {
    rg_function function = stack.frames[i].function;
    if (!is_runtime(function)) {
      size += (size_t)snprintf(text + size, sizeof text - size, "%s%s", size ? " > " : "",
                               rg_function_name(function));
    }
  }
  return text;
}

void check_text(const char *actual, const char *expected, const char *file, int line) {
  if (strcmp(actual, expected) != 0) {
    fprintf(stderr, "%s:%d:\n  expected %s\n   but got %s\n", file, line, expected, actual);
    _exit(1);
  }
}

uint32_t random_below(uint32_t limit) {
  static unsigned short state[3] = {1, 2, 3};
  return (uint32_t)nrand48(state) % limit;
}

unsigned char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  CHECK(file && fseek(file, 0, SEEK_END) == 0);
  *size = (size_t)ftell(file);
  rewind(file);
  unsigned char *bytes = malloc(*size);
  CHECK(bytes && fread(bytes, 1, *size, file) == *size && fclose(file) == 0);
  return bytes;
}

void write_file(const char *path, const void *bytes, size_t size) {
  unlink(path);
  FILE *file = fopen(path, "wb");
  CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void copy_file(const char *from, const char *to) {
  size_t size;
  unsigned char *bytes = read_file(from, &size);
  write_file(to, bytes, size);
  free(bytes);
}

plugin open_plugin(const char *path) {
  plugin opened = {.handle = dlopen(path, RTLD_NOW)};
  CHECK(opened.handle && (opened.enter = dlsym(opened.handle, "plugin_enter")));
  return opened;
}
