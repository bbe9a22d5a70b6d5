/* Libraries that come and go. */
#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "expectations.h"
#include "unwind/call_sites.h"

enum { SKIPPED = 77 };

static rg_call_sites *sites;
static rg_stack stack = NEW_STACK(64), site_stack = NEW_STACK(64);
static uintptr_t inner_pc;

FRAME static void look(void) {
  inner_pc = (uintptr_t)__builtin_return_address(0);
  rg_unwind_here(NULL, &stack);
  rg_call_site(sites, NULL, UINTPTR_MAX, &site_stack);
}

/* Nobody announces it, and the names are asked for when it is gone. Returns its page. */
FRAME static uintptr_t visit(const char *path, const char *inner) {
  plugin library = open_plugin(path);
  library.enter(look);
  CHECK(dlclose(library.handle) == 0);
  char expected[256];
  snprintf(expected, sizeof expected, "main > visit > plugin_enter > %s > look", inner);
  CHECK_PATH(stack, expected);
  CHECK_PATH(site_stack, expected);
  CHECK(!stack.scanned);
  return inner_pc / 4096;
}

/* The end of the loader's list is as it was, but another library now comes before it. */
FRAME static void new_library_before_the_same_last_one(void) {
  const char *const paths[] = {"./libone_without_id.so", "./libtwo_without_id.so"};
  const char *const inners[] = {"in_one", "in_two"};
  /* The loader's allocations repeat only every few loads, so not every load is looked at. */
  for (int round = 0; round < 200; round++) {
    size_t which = random_below(2);
    plugin first = open_plugin(paths[which]), last = open_plugin("./libplaced.so");
    if (random_below(3) == 0) {
      first.enter(look);
      CHECK_TEXT(rg_function_name(stack.frames[1].function), inners[which]);
    }
    CHECK(dlclose(last.handle) == 0 && dlclose(first.handle) == 0);
  }
}

static _Atomic bool stopping;
static _Atomic long visits, complete_samples;
static _Atomic uintptr_t recent_pc;

static void sample(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  rg_stack sampled = NEW_STACK(64);
  rg_unwind_context(context, &sampled);
  complete_samples += sampled.complete;
}

static _Thread_local const char *expected_inner;

static void check_caller(void) {
  rg_stack here = NEW_STACK(64);
  recent_pc = (uintptr_t)__builtin_return_address(0);
  rg_unwind_here(__builtin_return_address(0), &here);
  if (here.count > 0) {
    CHECK_TEXT(rg_function_name(here.frames[0].function), expected_inner);
  }
  visits += here.complete;
}

static void *load_and_unload(void *inner) {
  expected_inner = inner;
  while (!stopping) {
    plugin library = open_plugin(strcmp(inner, "in_one") == 0 ? "./libone.so" : "./libtwo.so");
    library.enter(check_caller);
    CHECK(dlclose(library.handle) == 0);
  }
  return NULL;
}

FRAME __attribute__((unused)) static void in_child(void) {
  rg_unwind_here(NULL, &stack);
  CHECK_TEXT(rg_function_name(stack.frames[0].function), "in_child");
  _exit(!stack.complete);
}

static void sample_while_threads_load_and_unload(void) {
  struct sigaction action = {.sa_sigaction = sample, .sa_flags = SA_SIGINFO | SA_RESTART};
  pthread_t threads[2];
  CHECK(sigaction(SIGURG, &action, NULL) == 0);
  CHECK(pthread_create(&threads[0], NULL, load_and_unload, "in_one") == 0);
  CHECK(pthread_create(&threads[1], NULL, load_and_unload, "in_two") == 0);
  for (int round = 0; visits < 100 || complete_samples < 200; round++) {
    CHECK(pthread_kill(threads[round % 2], SIGURG) == 0);
    usleep(50);
    rg_unwind_refresh();
    const uintptr_t stale[] = {recent_pc, recent_pc, recent_pc, recent_pc};
    rg_unwind_blocked(recent_pc - random_below(16), (uintptr_t)stale, NULL, 0, &stack);
#ifndef __SANITIZE_ADDRESS__ /* Its allocator may be locked in the child. */
    if (round % 100 == 0) {
      int status;
      pid_t child = fork();
      if (child == 0) {
        in_child();
      }
      CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
#endif
  }
  stopping = true;
  CHECK(pthread_join(threads[0], NULL) == 0 && pthread_join(threads[1], NULL) == 0);
}

/* As some containers do. */
static void refuse_process_vm_readv(void) {
  struct sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
      prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program) != 0) {
    _exit(SKIPPED);
  }
}

FRAME int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "refused") == 0) {
    refuse_process_vm_readv();
  }
  rg_unwind_start();
  CHECK((sites = rg_call_sites_new()));
  int replaced = 0;
  for (int round = 0; round < 5; round++) {
    uintptr_t first = visit("./libone.so", "in_one");
    replaced += visit("./libtwo.so", "in_two") == first;
    visit("./libone_without_id.so", "in_one");
    visit("./libtwo_without_id.so", "in_two");
  }
#ifndef EMULATED /* QEMU does not use an address again so soon. */
  CHECK(replaced > 0);
#endif
  new_library_before_the_same_last_one();
  sample_while_threads_load_and_unload();
  rg_call_sites_free(sites);
  return 0;
}
