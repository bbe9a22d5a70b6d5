#include "exec_check.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text.h"

enum { MAX_STRING_PAGES = 32, FIRST_LINE_BYTES = 256 };

static bool is_executable_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* The functions that search the path give a file of no known format to the shell. */
static bool can_run(const char *path, bool has_shell) {
  if (!is_executable_file(path)) {
    return false;
  }
  char start[FIRST_LINE_BYTES + 1] = "";
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return true;
  }
  bool is_read = read(descriptor, start, FIRST_LINE_BYTES) >= 0;
  close(descriptor);
  if (strncmp(start, "#!", 2) == 0) {
    char *interpreter = start + 2 + strspn(start + 2, " \t");
    interpreter[strcspn(interpreter, " \t\n")] = '\0';
    return is_executable_file(interpreter);
  }
  return !is_read || has_shell || strncmp(start, "\177ELF", 4) == 0;
}

static bool is_on_path(const char *file) {
  const char *directories = getenv("PATH");
  for (rg_text rest = rg_text_of(directories ? directories : "/bin:/usr/bin"); rest.size > 0;) {
    rg_text directory = rg_text_take(&rest, ':');
    char path[PATH_MAX];
    if (directory.size + strlen(file) + 2 <= sizeof path) {
      char *end = mempcpy(path, directory.bytes, directory.size);
      strcpy(stpcpy(end, directory.size > 0 ? "/" : ""), file);
      if (can_run(path, true)) {
        return true;
      }
    }
  }
  return false;
}

static bool fit(char *const strings[], long *room) {
  for (; strings && *strings; strings++) {
    long bytes = (long)strlen(*strings) + 1;
    *room -= bytes + (long)sizeof *strings;
    if (bytes > MAX_STRING_PAGES * getpagesize() || *room < 0) {
      return false;
    }
  }
  return true;
}

bool rg_exec_will_work(const char *file, bool searches_path, char *const arguments[],
                       char *const variables[]) {
  long room = sysconf(_SC_ARG_MAX);
  if (!fit(arguments, &room) || !fit(variables, &room)) {
    return false;
  }
  return !file ||
         (searches_path && !strchr(file, '/') ? is_on_path(file) : can_run(file, searches_path));
}
