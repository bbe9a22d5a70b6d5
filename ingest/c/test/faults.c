/* What a job may do to the library, or suffer. CRecorderFaultsIT checks the results. */
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "scenario.h"

static void leave_by_pthread_exit(void) {
  laps("step", 3);
  pthread_exit(NULL);
}

static void forks(void) {
  rankgrove_set_rank(0, 2);
  rankgrove_push("main");
  for (int child = 0, status; child < 20; child++) {
    laps("parent", 5);
    if (fork() == 0) {
      rankgrove_pop();
      if (child == 0) {
        rankgrove_set_rank(1, 2);
      }
      laps("child", 7);
      exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0);
  }
  rankgrove_pop();
}

/* SIGUSR1 would end the process if the background thread took it. */
static void signals(void) {
  laps("main", 1);
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  CHECK(rankgrove_flush());
  kill(getpid(), SIGUSR1);
  CHECK(rankgrove_flush());
  CHECK(sigwaitinfo(&set, NULL) == SIGUSR1);
}

static void close_descriptors(void) {
  laps("step", 1);
  CHECK(rankgrove_flush());
  int own = open("own", O_WRONLY | O_CREAT, 0666);
  for (int descriptor = 3; descriptor < 1024; descriptor++) {
    if (fcntl(descriptor, F_GETFD) >= 0) {
      dup2(own, descriptor);
    }
  }
  laps("step", 1);
  CHECK(rankgrove_flush());
  CHECK(lseek(own, 0, SEEK_END) == 0);
}

static void close_standard_output(void) {
  close(STDOUT_FILENO);
  laps("step", 1);
  CHECK(rankgrove_flush());
  CHECK(write(STDOUT_FILENO, "text", 4) < 0);
  laps("step", 1);
}

/* The bad pointer is read under the library's lock, which the background thread then lacks. */
static void crash_in_library(void) {
  laps("step", 1);
  CHECK(rankgrove_flush());
  CHECK(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
  rankgrove_set_metadata("name", (const char *)8);
}

static void hang(void) {
  rankgrove_push("main");
  laps("step", 100);
  rankgrove_push("stuck");
  for (;;) {
    pause();
  }
}

/* Past this, the kernel cuts writes short, fails them, and raises SIGXFSZ. */
static void limit_files_to(rlim_t bytes) {
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
  CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

static void full_disk(void) {
  laps("step", 100);
  CHECK(rankgrove_flush());
  glob_t segments;
  struct stat segment;
  CHECK(glob("rankgrove-spool/*", 0, NULL, &segments) == 0);
  CHECK(stat(segments.gl_pathv[0], &segment) == 0);
  globfree(&segments);
  limit_files_to((rlim_t)segment.st_size + 20);
  laps("step", 100);
  CHECK(!rankgrove_flush());
  for (rlim_t room = 0; room < 100; room += 5) {
    limit_files_to(room);
    laps("step", 10);
    CHECK(!rankgrove_flush());
  }
  limit_files_to(RLIM_INFINITY);
}

static void full_until_exit(void) {
  limit_files_to(0);
  laps("step", 1);
}

int main(int argc, char **argv) {
  static const scenario all[] = {SCENARIO(leave_by_pthread_exit),
                                 SCENARIO(forks),
                                 SCENARIO(signals),
                                 SCENARIO(close_descriptors),
                                 SCENARIO(close_standard_output),
                                 SCENARIO(crash_in_library),
                                 SCENARIO(hang),
                                 SCENARIO(full_disk),
                                 SCENARIO(full_until_exit),
                                 {0}};
  return run_scenario(all, argc == 2 ? argv[1] : "");
}
