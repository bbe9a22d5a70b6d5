/* Keeps "rankgrove run" from breaking a launch under Open MPI 4.
 *
 * To get its variables to other nodes, run names them in a list of mpirun's that may stand beside
 * -x. But mpirun refuses to start if it gets mca_base_env_list as well, which a script may set
 * where run cannot see it. So this joins the two lists in mpirun itself, before it reads them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"

/* Only glibc gives a constructor the arguments of main. */
#ifdef __GLIBC__

#define USERS_LIST "mca_base_env_list"
#define OUR_LIST "OMPI_MCA_" USERS_LIST "_internal"

static int is_launcher(const char *program) {
  return strncmp(program, "mpirun", 6) == 0 || strncmp(program, "mpiexec", 7) == 0 ||
         strcmp(program, "orterun") == 0 || strcmp(program, "oshrun") == 0;
}

/* The place of the value in "--mca NAME VALUE", or null. */
static char **find_argument(int count, char **arguments, const char *name) {
  for (int at = 1; at + 2 < count; at++) {
    if (arguments[at][0] == '-' && strstr(arguments[at], "mca") &&
        strcmp(arguments[at + 1], name) == 0) {
      return &arguments[at + 2];
    }
  }
  return NULL;
}

/* Given the name of a variable whose value has an equals sign, mpirun passes that value on as
 * NAME=VALUE. So run lists carriers for such variables, which a script may have changed since. */
static void refresh_carriers(void) {
  static const char *const names[] = {"RANKGROVE_SPOOL", "RANKGROVE_METADATA", "RANKGROVE_PARAMS",
                                      "RANKGROVE_RANGES", "ASAN_OPTIONS"};
  for (size_t at = 0; at < sizeof names / sizeof *names; at++) {
    char carrier[64], *assignment;
    snprintf(carrier, sizeof carrier, "RANKGROVE_PASSED_%s", names[at]);
    const char *value = getenv(names[at]);
    if (getenv(carrier) && asprintf(&assignment, "%s=%s", names[at], value ? value : "") >= 0) {
      setenv(carrier, assignment, 1);
      free(assignment);
    }
  }
}

/* Ours come first, so that a value in the user's list wins. */
static char *join(const char *ours, const char *users, char delimiter) {
  char *joined;
  if (asprintf(&joined, "%s;%s", ours, users) < 0) {
    return NULL;
  }
  for (size_t at = 0, end = strlen(ours); at <= end; at++) {
    joined[at] = joined[at] == ';' ? delimiter : joined[at];
  }
  return joined;
}

__attribute__((constructor)) static void join_lists(int count, char **arguments) {
  if (!rg_program_has_glibc() || !is_launcher(program_invocation_short_name)) {
    return;
  }
  refresh_carriers();
  const char *ours = getenv(OUR_LIST);
  if (!ours || !strstr(ours, "RANKGROVE_SPOOL")) {
    return;
  }
  char **typed = find_argument(count, arguments, USERS_LIST);
  const char *users = typed ? *typed : getenv("OMPI_MCA_" USERS_LIST);
  if (!users) {
    return;
  }
  char **typed_delimiter = find_argument(count, arguments, USERS_LIST "_delimiter");
  const char *delimiter =
      typed_delimiter ? *typed_delimiter : getenv("OMPI_MCA_" USERS_LIST "_delimiter");
  char *joined = join(ours, users, delimiter && *delimiter ? *delimiter : ';');
  unsetenv(OUR_LIST);
  if (joined && typed) {
    *typed = joined;
  } else if (joined) {
    setenv("OMPI_MCA_" USERS_LIST, joined, 1);
    free(joined);
  }
}

#endif
