/* Ways to die, and to survive a signal. CEndingsIT runs each with and without the library. */
#define _GNU_SOURCE
#undef NDEBUG
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "scenario.h"

#ifdef UNRECORDED
void rankgrove_push(const char *label) {
  (void)label;
}
void rankgrove_pop(void) {}
void rankgrove_finish(void) {}
#endif

static sigjmp_buf recovery;

static void say(int number) {
  (void)number;
  CHECK(write(STDOUT_FILENO, "handled\n", 8) == 8);
}

static void say_and_raise(int number) {
  say(number);
  signal(number, SIG_DFL);
  raise(number);
}

static void say_and_leave(int number) {
  say(number);
  _exit(number == SIGTERM ? 0 : 9);
}

static void recover(int number) {
  say(number);
  siglongjmp(recovery, 1);
}

static void handle(int number, void (*handler)(int), int flags) {
  CHECK(sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL) ==
        0);
}

static void exit_code(void) {
  exit(259);
}

static void immediate_exit(void) {
  _exit(4);
}

static void immediate_success(void) {
  _exit(0);
}

static void exit_after_finish(void) {
  rankgrove_finish();
  exit(5);
}

static void segv(void) {
  int *volatile nowhere = NULL;
  *nowhere = 1;
}

static void bus(void) {
  volatile char *past_end = mmap(NULL, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
  CHECK(*past_end == 1);
}

static void fpe(void) {
  raise(SIGFPE);
}

static void interrupt(void) {
  handle(SIGINT, SIG_DFL, 0);
  kill(getpid(), SIGINT);
}

static int descend(volatile char *above) {
  volatile char frame[1024] = {*above};
  return frame[0] == 1 ? 0 : descend(frame) + frame[1];
}

static void overflow(void) {
  CHECK(setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20}) == 0);
  descend(&(char){0});
}

/* The handler has no stack of its own, so it cannot run. */
static void overflow_with_handler(void) {
  handle(SIGSEGV, say_and_leave, 0);
  overflow();
}

static void *overflow_in_region(void *unused) {
  rankgrove_push("worker");
  overflow();
  return unused;
}

static void overflow_in_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, overflow_in_region, NULL);
  pthread_join(thread, NULL);
}

static void double_free(void) {
  void (*volatile release)(void *) = free;
  void *block = malloc(5000);
  void *volatile neighbour = malloc(5000);
  release(block);
  release(block);
  release(neighbour);
}

static void failed_assertion_with_handler(void) {
  handle(SIGABRT, say, 0);
  assert(getpid() == 0);
}

static void handler_raises_again(void) {
  signal(SIGTERM, say_and_raise);
  raise(SIGTERM);
}

static void one_shot_handler(void) {
  handle(SIGSEGV, say, SA_RESETHAND | SA_NODEFER);
  segv();
}

static void handler_exits(void) {
  handle(SIGSEGV, say_and_leave, 0);
  segv();
}

static void signal_in_ppoll(void) {
  sigset_t blocked, none;
  sigemptyset(&none);
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTERM);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  raise(SIGTERM);
  ppoll(NULL, 0, NULL, &none);
}

static void graceful_termination(void) {
  handle(SIGTERM, say_and_leave, 0);
  raise(SIGTERM);
}

static void survives(void) {
  CHECK(signal(SIGHUP, SIG_IGN) == SIG_IGN);
  raise(SIGHUP);
  CHECK(signal(SIGTERM, say) == SIG_DFL);
  raise(SIGTERM);
  CHECK(signal(SIGABRT, say) == SIG_DFL);
  raise(SIGABRT);
  handle(SIGSEGV, recover, 0);
  if (sigsetjmp(recovery, 1) == 0) {
    segv();
  }
  struct sigaction present;
  CHECK(sigaction(SIGSEGV, NULL, &present) == 0);
  CHECK(present.sa_handler == recover && !(present.sa_flags & (SA_ONSTACK | SA_SIGINFO)));
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static void older_interfaces(void) {
  CHECK(sigset(SIGUSR1, say) == SIG_DFL);
  CHECK(sysv_signal(SIGTERM, say) == SIG_DFL);
  raise(SIGTERM);
  raise(SIGTERM);
}

static void children_die(void) {
  int status;
  if (fork() == 0) {
    segv();
  }
  CHECK(wait(&status) > 0 && WTERMSIG(status) == SIGSEGV);
  if (vfork() == 0) {
    _exit(7);
  }
  CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 7);
}

int main(int argc, char **argv) {
  static const scenario all[] = {SCENARIO(exit_code),
                                 SCENARIO(immediate_exit),
                                 SCENARIO(immediate_success),
                                 SCENARIO(exit_after_finish),
                                 SCENARIO(segv),
                                 SCENARIO(bus),
                                 SCENARIO(fpe),
                                 SCENARIO(interrupt),
                                 SCENARIO(abort),
                                 SCENARIO(overflow),
                                 SCENARIO(overflow_with_handler),
                                 SCENARIO(overflow_in_thread),
                                 SCENARIO(double_free),
                                 SCENARIO(failed_assertion_with_handler),
                                 SCENARIO(handler_raises_again),
                                 SCENARIO(one_shot_handler),
                                 SCENARIO(handler_exits),
                                 SCENARIO(signal_in_ppoll),
                                 SCENARIO(graceful_termination),
                                 SCENARIO(survives),
                                 SCENARIO(older_interfaces),
                                 SCENARIO(children_die),
                                 {0}};
  CHECK(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
  signal(SIGHUP, SIG_IGN);
  laps("step", 3);
  return run_scenario(all, argc == 2 ? argv[1] : "");
}
