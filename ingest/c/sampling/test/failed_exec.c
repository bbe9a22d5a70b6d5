/* A rank whose execs fail goes on, and then crashes. The region makes it record at once. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "program.h"

static void fail_to_run(const char *text, int error) {
  int file = open("script", O_WRONLY | O_CREAT | O_TRUNC, 0700);
  CHECK(write(file, text, strlen(text)) > 0 && close(file) == 0);
  CHECK(execl("./script", "script", (char *)NULL) == -1 && errno == error);
}

KEPT static void go_on(void) {
  burn(40);
}

int main(void) {
  ((void (*)(const char *))dlsym(RTLD_DEFAULT, "rankgrove_push"))("region");
  static char huge[4 << 20];
  memset(huge, 'x', sizeof huge - 1);
  CHECK(execl("/bin/sh", "sh", huge, (char *)NULL) == -1 && errno == E2BIG);
  CHECK(execl("/", "directory", (char *)NULL) == -1 && errno == EACCES);
  fail_to_run("no format", ENOEXEC);
  fail_to_run("#!/no/such/interpreter\n", ENOENT);
  go_on();
  /* This failure is not foreseen. */
  fail_to_run("\177ELF, but cut off", ENOEXEC);
  abort();
}
