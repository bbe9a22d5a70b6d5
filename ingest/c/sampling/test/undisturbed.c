/* Each scenario checks what a program sees without a sampler. SamplingIsHarmlessIT runs them. */
#define _GNU_SOURCE
#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>

#include "program.h"

enum { PAGE = 4096 };

static volatile sig_atomic_t received[NSIG];

static void count(int number) {
  received[number]++;
}

static void handle(int number, void (*handler)(int), int flags) {
  sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void short_sleeps(void) {
  int poller = epoll_create1(0);
  FOR_CPU_MS(60) {
    sleep_us(1);
    CHECK(select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = 1}) == 0);
    CHECK(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 1000}, NULL) == 0);
    spin(20000);
  }
  CHECK(poll(NULL, 0, 15) == 0);
  CHECK(epoll_wait(poller, &(struct epoll_event){0}, 1, 15) == 0);
}

static void handles_every_signal(void) {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction former = {.sa_handler = SIG_DFL};
    sigaction(number, NULL, &former);
    CHECK(former.sa_handler == SIG_DFL || former.sa_handler == SIG_IGN);
    handle(number, count, 0);
  }
  int raised = 0;
  FOR_CPU_MS(40) {
    raised += raise(SIGURG) == 0;
  }
  for (int number = 1; number < NSIG; number++) {
    CHECK(received[number] == (number == SIGURG ? raised : 0));
  }
}

static void resets_every_signal(void) {
  for (int number = 1; number < NSIG; number++) {
    signal(number, SIG_IGN);
    signal(number, SIG_DFL);
  }
  burn(40);
}

static void masks_every_signal(void) {
  sigset_t all, none, pending;
  sigfillset(&all);
  sigemptyset(&none);
  CHECK(pthread_sigmask(SIG_SETMASK, &all, NULL) == 0);
  burn(40);
  CHECK(sigpending(&pending) == 0 && memcmp(&pending, &none, NSIG / 8) == 0);
  CHECK(sigtimedwait(&all, NULL, &(struct timespec){0}) == -1 && errno == EAGAIN);
  CHECK(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 1000}, &none) == 0);
}

static void own_profiler(void) {
  handle(SIGPROF, count, 0);
  struct itimerval every_ms = {{0, 1000}, {0, 1000}}, former;
  CHECK(setitimer(ITIMER_PROF, &every_ms, &former) == 0 && !timerisset(&former.it_value));
  while (received[SIGPROF] < 10) {
    burn(60);
  }
  CHECK(setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL) == 0);
}

/* Each wait must run the handler, also if a sample falls due in it. */
static void waits_under_a_mask(void) {
  sigset_t blocked, none;
  sigemptyset(&none);
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  handle(SIGUSR1, count, 0);
  int poller = epoll_create1(0), sent = 0;
  FOR_CPU_MS(200) {
    kill(getpid(), SIGUSR1);
    CHECK(sigsuspend(&none) == -1 && received[SIGUSR1] == ++sent);
    kill(getpid(), SIGUSR1);
    CHECK(ppoll(NULL, 0, NULL, &none) == -1 && received[SIGUSR1] == ++sent);
    kill(getpid(), SIGUSR1);
    CHECK(pselect(0, NULL, NULL, NULL, NULL, &none) == -1 && received[SIGUSR1] == ++sent);
    kill(getpid(), SIGUSR1);
    CHECK(epoll_pwait(poller, &(struct epoll_event){0}, 1, -1, &none) == -1);
    CHECK(received[SIGUSR1] == ++sent && errno == EINTR);
  }
}

static void keeps_errno(void) {
  FOR_CPU_MS(40) {
    errno = EDOM;
    spin(50000);
    CHECK(*(volatile int *)&errno == EDOM);
  }
}

static char *guarded_stack(size_t bytes) {
  char *memory = mmap(NULL, PAGE + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(memory + PAGE, bytes, PROT_READ | PROT_WRITE) == 0);
  return memory + PAGE;
}

static void burn_briefly(void) {
  burn(30);
}

/* No signal's frame fits into what is left of the stack. */
static void full_stack(void) {
  ucontext_t caller, coroutine;
  cpu_ms();
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = guarded_stack(PAGE), .ss_size = 768};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, burn_briefly, 0);
  CHECK(swapcontext(&caller, &coroutine) == 0);
}

static jmp_buf recovery;

static void jump_out(int number) {
  stack_t present;
  CHECK(sigaltstack(NULL, &present) == 0 && present.ss_flags == SS_ONSTACK);
  burn(60);
  longjmp(recovery, number);
}

static void *set_user(void *unused) {
  CHECK(setuid(getuid()) == 0);
  return unused;
}

/* A program may reuse the memory of a signal stack on which it expects no more signals. */
static void own_signal_stack(void) {
  static char memory[8 * PAGE], zeros[sizeof memory];
  stack_t own = {.ss_sp = memory, .ss_size = sizeof memory}, former, present;
  CHECK(sigaltstack(&own, &former) == 0 && former.ss_flags == SS_DISABLE);
  burn(30);
  CHECK(memcmp(memory, zeros, sizeof memory) == 0);
  CHECK(sigaltstack(NULL, &present) == 0 && present.ss_flags == 0);
  CHECK(present.ss_sp == memory && present.ss_size == sizeof memory);

  handle(SIGHUP, jump_out, SA_ONSTACK);
  if (setjmp(recovery) == 0) {
    raise(SIGHUP);
  }
  join(start_thread(set_user));

  CHECK(sigaltstack(&former, NULL) == 0);
  full_stack();
  CHECK(sigaltstack(NULL, &former) == 0 && former.ss_flags == SS_DISABLE);
}

static char *volatile handlers_frame;

static void use_two_mebibytes(int number) {
  handlers_frame = memset(alloca(2 << 20), number, 2 << 20);
}

static void large_signal_stack(void) {
  stack_t own = {.ss_sp = guarded_stack(3 << 20), .ss_size = 3 << 20};
  CHECK(sigaltstack(&own, NULL) == 0);
  handle(SIGHUP, use_two_mebibytes, SA_ONSTACK);
  raise(SIGHUP);
  burn(30);

  /* As a library does that makes coroutines so. */
  handle(SIGUSR2, use_two_mebibytes, SA_ONSTACK);
  CHECK(sigaltstack(&own, NULL) == 0);
  raise(SIGUSR2);
  CHECK((uintptr_t)handlers_frame - (uintptr_t)own.ss_sp < own.ss_size);
}

static void await_success(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void *burn_in_thread(void *unused) {
  burn(60);
  return unused;
}

static void starts_children(void) {
  burn(60);
  pid_t child = fork();
  if (child == 0) {
    join(start_thread(burn_in_thread));
    pthread_exit(NULL);
  }
  await_success(child);
  if ((child = vfork()) == 0) {
    _exit(0);
  }
  await_success(child);
  CHECK(posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0);
  await_success(child);
  CHECK(system("exit 3") == 3 << 8);
  CHECK(wait(NULL) == -1 && errno == ECHILD);
}

static pthread_t main_thread;

static void *outlive_main(void *unused) {
  join(main_thread);
  burn(60);
  printf("done\n");
  return unused;
}

/* The last thread to end must flush the stream. */
static void main_leaves_first(void) {
  main_thread = pthread_self();
  start_thread(outlive_main);
  pthread_exit(NULL);
}

static void *burn_for_ever(void *unused) {
  burn(1e9);
  return unused;
}

static void *burn_until_cancelled(void *unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  return burn_for_ever(unused);
}

static void exits_while_threads_run(void) {
  start_thread(burn_for_ever);
  start_thread(burn_for_ever);
  burn(60);
}

static void cancels_a_thread(void) {
  pthread_t thread = start_thread(burn_until_cancelled);
  burn(60);
  CHECK(pthread_cancel(thread) == 0);
  join(thread);
}

/* glibc waits until its own handler of the sampling signal has run on every thread. */
static void sets_its_user(void) {
  start_thread(burn_for_ever);
  CHECK(setuid(getuid()) == 0);
  burn(60);
  CHECK(setuid(getuid()) == 0);
}

static void not_dumpable(void) {
  CHECK(prctl(PR_SET_DUMPABLE, 0) == 0);
  burn(60);
  sleep_us(30000);
}

static void reuses_descriptors(void) {
  for (int descriptor = 3; descriptor < 1024; descriptor++) {
    close(descriptor);
  }
  burn(60);
  for (int i = 0; i < 100; i++) {
    CHECK(close(STDIN_FILENO) == 0);
    for (int tries = 0; tries < 10; tries++) {
      sleep_us(1);
      CHECK(fcntl(STDIN_FILENO, F_GETFD) == -1);
    }
    CHECK(open("/dev/null", O_RDONLY) == STDIN_FILENO);
  }
}

/* It needs a single thread as CLONE_NEWUSER does, but no permission. A container may forbid both.
 */
static void unshares(void) {
  CHECK(unshare(CLONE_THREAD) == 0 || errno == EPERM);
  burn(130);
  sleep_us(100000);
  CHECK(unshare(CLONE_THREAD) == 0 || errno == EPERM);
  burn(60);
}

int main(int argc, char **argv) {
  static const scenario all[] = {SCENARIO(short_sleeps),
                                 SCENARIO(handles_every_signal),
                                 SCENARIO(resets_every_signal),
                                 SCENARIO(masks_every_signal),
                                 SCENARIO(own_profiler),
                                 SCENARIO(waits_under_a_mask),
                                 SCENARIO(keeps_errno),
                                 SCENARIO(full_stack),
                                 SCENARIO(own_signal_stack),
                                 SCENARIO(large_signal_stack),
                                 SCENARIO(starts_children),
                                 SCENARIO(main_leaves_first),
                                 SCENARIO(exits_while_threads_run),
                                 SCENARIO(cancels_a_thread),
                                 SCENARIO(sets_its_user),
                                 SCENARIO(not_dumpable),
                                 SCENARIO(reuses_descriptors),
                                 SCENARIO(unshares),
                                 {0}};
  find_scenario(all, argc, argv)->run();
  printf("done\n");
  return 0;
}
