#include "task_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TEXT_BYTES = 256 };

/* A sanitizer needs standard error on every thread, and follows descriptors by their numbers. */
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
void rg_leave_shared_descriptors(void) {}
#else
void rg_leave_shared_descriptors(void) {
  /* From Linux 5.9 on, whose headers may be missing. */
  enum { CLOSE_RANGE_CALL = 436, UNSHARE_FIRST = 2 };
  if (syscall(CLOSE_RANGE_CALL, 0, ~0U, UNSHARE_FIRST) == 0) {
    return;
  }
  DIR *copies = access("/proc/thread-self/fd", R_OK) == 0 && syscall(SYS_unshare, CLONE_FILES) == 0
                    ? opendir("/proc/thread-self/fd")
                    : NULL;
  if (copies) {
    for (struct dirent *entry; (entry = readdir(copies));) {
      if (entry->d_name[0] != '.' && atoi(entry->d_name) != dirfd(copies)) {
        syscall(SYS_close, atoi(entry->d_name));
      }
    }
    closedir(copies);
  }
}
#endif

/* By system calls, since a tool that wraps the program's I/O knows only the shared descriptors. */
static bool read_file(pid_t thread_id, const char *name, char text[TEXT_BYTES]) {
  char path[64];
  snprintf(path, sizeof path, "/proc/self/task/%d/%s", (int)thread_id, name);
  long descriptor = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return false;
  }
  long size = syscall(SYS_read, descriptor, text, TEXT_BYTES - 1);
  syscall(SYS_close, descriptor);
  text[size > 0 ? size : 0] = '\0';
  return size > 0;
}

/* The state follows the thread's name, which may hold any character. */
static bool is_asleep(pid_t thread_id) {
  char text[TEXT_BYTES];
  const char *name_end = read_file(thread_id, "stat", text) ? strrchr(text, ')') : NULL;
  return name_end && name_end[1] && (name_end[2] == 'S' || name_end[2] == 'D');
}

/* The file has "running", or a system call's number and arguments and then sp and pc. */
bool rg_task_is_blocked(pid_t thread_id, rg_blocked_at *place) {
  char text[TEXT_BYTES];
  *place = (rg_blocked_at){0};
  if (!read_file(thread_id, "syscall", text)) {
    return is_asleep(thread_id);
  }
  char *pc = strrchr(text, ' ');
  char *sp = pc ? memrchr(text, ' ', (size_t)(pc - text)) : NULL;
  if (sp) {
    *place = (rg_blocked_at){.pc = strtoumax(pc, NULL, 16), .sp = strtoumax(sp, NULL, 16)};
  }
  return place->sp != 0;
}

/* The file has the CPU time, this time and the number of turns; all 0 if they are not counted. */
int64_t rg_task_queued_ns(pid_t thread_id) {
  char text[TEXT_BYTES];
  int64_t queued_ns, turns;
  return read_file(thread_id, "schedstat", text) &&
                 sscanf(text, "%*s %" SCNd64 " %" SCNd64, &queued_ns, &turns) == 2 && turns > 0
             ? queued_ns
             : -1;
}
