/* Records one region, and takes all its settings from the environment. */
#include <rankgrove.h>
#include <string.h>
#include <sys/wait.h>

#include "check.h"

int main(int argc, char **argv) {
  rankgrove_push("solve");
  rankgrove_pop();
  if (argc > 1 && strcmp(argv[1], "fork") == 0) {
    if (fork() == 0) {
      rankgrove_set_rank(1, 2);
    } else {
      CHECK(wait(NULL) > 0);
    }
  }
  return 0;
}
