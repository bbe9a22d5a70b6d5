/* wrapper exec|fork MS COMMAND...: works for so long, and then runs the command. */
#include <stdlib.h>
#include <sys/wait.h>

#include "program.h"

int main(int argc, char **argv) {
  CHECK(argc > 3);
  burn(atof(argv[2]));
  CHECK(execlp("no-such-program", "no-such-program", (char *)NULL) == -1);
  if (strcmp(argv[1], "exec") == 0 || fork() == 0) {
    CHECK(execvp(argv[3], argv + 3) == 0);
  }
  int status;
  CHECK(wait(&status) > 0);
  return WEXITSTATUS(status);
}
